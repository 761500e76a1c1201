/** Where the window's page comes from, and all that it may not do. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { app, session, type Session } from 'electron';
import { ORIGIN, SCHEME } from '../app-id.ts';
import { builtFile } from '../built-files.ts';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string | undefined> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** The URL parser has resolved every `..`, and escapes are left undecoded, so no path leads out of the folder. */
async function serve({ url }: Request): Promise<Response> {
  const { pathname } = new URL(url);
  const type = TYPES[path.extname(pathname)];
  const bytes = type && (await readFile(builtFile('renderer', pathname)).catch(() => undefined));
  if (!bytes) return new Response(null, { status: 404 });
  const headers = { 'content-type': type, 'content-security-policy': POLICY, 'x-content-type-options': 'nosniff' };
  return new Response(bytes, { headers });
}

let made: Session | undefined;

/** Held in memory only, and made with the first window, because a session starts Chromium's network service. */
export function pageSession(): Session {
  if (made) return made;
  made = session.fromPartition('window', { cache: false });
  made.protocol.handle(SCHEME, serve);
  made.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !url.startsWith(`${ORIGIN}/`) }));
  made.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  made.setPermissionCheckHandler(() => false);
  made.on('will-download', (event) => event.preventDefault());
  // With a language set, Chromium downloads its dictionary.
  made.setSpellCheckerLanguages([]);
  made.setSpellCheckerEnabled(false);

  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
  return made;
}
