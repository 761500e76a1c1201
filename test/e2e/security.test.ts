/** Electron's security checklist, by its numbers. Whatever the page must not reach is a server or file made here. */
import { readFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { launchApp, type App } from '../support/app.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { folderWith } from '../support/files.ts';
import { listen } from '../support/ports.ts';

const PAGE = 'masthead://app/index.html';
const folder = folderWith({ 'outside.html': '<title>outside</title>' });
const outside = path.join(folder, 'outside.html');
const netLog = path.join(folder, 'net-log.json');
let desktop: Desktop, app: App, page: Page, url: string;
let connections = 0;
const server = http.createServer((_, response) => response.end('hello')).on('connection', () => connections++);

const preferences = () =>
  app.electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0].getLastWebPreferences());
const fetchInSession = (address: string) =>
  app.electron.evaluate(
    ({ webContents }, target) =>
      webContents
        .getAllWebContents()[0]
        .session.fetch(target)
        .then(
          (response) => ({ status: response.status, policy: response.headers.get('content-security-policy') }),
          () => 'refused',
        ),
    address,
  );

beforeAll(async () => {
  desktop = await startDesktop();
  url = `http://127.0.0.1:${await listen(server)}/`;
  app = await launchApp(desktop, { demo: true, flags: [`--log-net-log=${netLog}`] });
  page = await app.window();
});

afterAll(async () => {
  await app?.stop();
  await desktop?.stop();
  server.close();
});

test('1, 18: the page comes from the app’s own scheme, which serves nothing outside its folder', async () => {
  expect(page.url()).toBe(PAGE);
  const up = path.relative(path.join(PROJECT_ROOT, 'dist/renderer'), outside);
  for (const way of [up, up.replaceAll('..', '%2e%2e'), encodeURIComponent(up), up.replaceAll('/', '\\')]) {
    expect(await fetchInSession(`masthead://app/${way}`)).toMatchObject({ status: 404 });
  }
  expect(await fetchInSession(url)).toBe('refused');
});

test('2, 3, 4: the page has no Node, and is isolated and sandboxed', async () => {
  expect(await preferences()).toMatchObject({
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    contextIsolation: true,
    sandbox: true,
  });
  expect(
    await page.evaluate(() => ['require', 'process', 'Buffer', 'module'].filter((name) => name in globalThis)),
  ).toEqual([]);
});

test('5: every permission is refused', async () => {
  const answers = await page.evaluate(async () => [
    await Notification.requestPermission(),
    ...(await Promise.all(
      ['geolocation', 'camera', 'clipboard-read'].map(
        async (name) => (await navigator.permissions.query({ name })).state,
      ),
    )),
  ]);
  expect(answers).toEqual(['denied', 'denied', 'denied', 'denied']);
});

test('6, 8, 9, 10: web security is on, and insecure content and experiments are off', async () => {
  const given = await preferences();
  expect(given).toMatchObject({ webSecurity: true, allowRunningInsecureContent: false, experimentalFeatures: false });
  expect(given.enableBlinkFeatures ?? '').toBe('');
});

test('7: the content security policy stops inline script and every connection', async () => {
  expect((await fetchInSession(PAGE)).policy).toMatch(/^default-src 'none'(?!.*unsafe)/);
  const violated = await page.evaluate(async (target) => {
    const directives = new Set();
    const all = new Promise((resolve) =>
      document.addEventListener(
        'securitypolicyviolation',
        ({ effectiveDirective }) => directives.add(effectiveDirective).size === 3 && resolve(0),
      ),
    );
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'globalThis.ran = true' }));
    new Image().src = target;
    await fetch(target).catch(() => undefined);
    await all;
    return { directives: [...directives].sort(), ran: 'ran' in globalThis };
  }, url);
  expect(violated).toEqual({ directives: ['connect-src', 'img-src', 'script-src-elem'], ran: false });
});

test('11, 12: there are no webviews', async () => {
  expect((await preferences()).webviewTag).toBe(false);
  expect(await page.evaluate(() => 'loadURL' in document.createElement('webview'))).toBe(false);
});

test('14, 15: the page opens no window, here or in a browser', async () => {
  expect(await page.evaluate((target) => window.open(target) === null, url)).toBe(true);
  expect(await app.electron.evaluate(({ webContents }) => webContents.getAllWebContents().length)).toBe(1);
});

test('17: a call from another window is refused, even with the same page and preload', async () => {
  const answer = await app.electron.evaluate(
    async ({ BrowserWindow, webContents }, [preload, address]) => {
      const { session } = webContents.getAllWebContents()[0];
      const other = new BrowserWindow({ show: false, webPreferences: { preload, session } });
      await other.loadURL(address);
      const said = await other.webContents.executeJavaScript('masthead.call("open").then(() => "answered", String)');
      other.destroy();
      return said;
    },
    [path.join(PROJECT_ROOT, 'dist/preload.cjs'), PAGE],
  );
  expect(answer).toMatch(/own window/);
});

test('17: unknown calls and wrong payloads are refused', async () => {
  for (const name of ['constructor', '__proto__', 'nothing'])
    await expect(app.call(name)).rejects.toThrow('no such call');
  await expect(app.call('useContext', { context: 7 })).rejects.toThrow('does not take');
  await expect(app.call('snooze', { context: 'staging', length: 'ever' })).rejects.toThrow('does not take');
  await expect(app.call('editSettings', { edits: [{ path: ['intervalSeconds'], value: -1 }] })).rejects.toThrow(
    'whole number',
  );
});

test('20: the page gets two functions, and its listeners no Electron event', async () => {
  const heard = await page.evaluate(async () => {
    const { on, call } = globalThis.masthead;
    const words = new Promise((resolve) => on('overview', (...given) => resolve(given)));
    await call('recheck', {});
    return { bridge: Object.keys(globalThis.masthead), given: (await words).map((each) => each.demo) };
  });
  expect(heard).toEqual({ bridge: ['call', 'on'], given: [true] });
});

test('13: the page cannot navigate', async () => {
  const prevented = app.electron.evaluate(
    ({ webContents }, target) =>
      new Promise((resolve) => {
        const [contents] = webContents.getAllWebContents();
        contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
        void contents.executeJavaScript(`location.href = ${JSON.stringify(target)}`);
      }),
    url,
  );
  expect(await prevented).toBe(true);
  await page.evaluate((target) => void (location.href = target), pathToFileURL(outside).href);
  expect(await page.evaluate(() => location.href)).toBe(PAGE);
});

test('Chromium asked the network for nothing', async () => {
  await app.stop();
  expect(connections).toBe(0);
  const { events } = JSON.parse(readFileSync(netLog, 'utf8'));
  expect(events.flatMap(({ params }) => params?.url ?? params?.host ?? [])).toEqual([]);
});
