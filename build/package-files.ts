/** What the installed tray app uses on one system, out of all that is built. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import {
  menuIconFile,
  notificationIconFile,
  trayIconFile,
  WINDOW_ICON_FILE,
} from '../electron/desktop/tray/icon-files.ts';
import { GLYPHS } from '../shared/glyphs.ts';
import type { IconState } from '../shared/window.ts';
import { OUTPUT } from './bundles.ts';

/** node-notifier's helper programs. notifu serves only versions of Windows that Electron does not run on. */
const HELPERS: Record<string, NodeJS.Platform | undefined> = {
  'mac.noindex': 'darwin',
  'terminal-notifier-LICENSE': 'darwin',
  snoreToast: 'win32',
  notifu: undefined,
};

/** The tray app shares its chunks with the CLI. Their names hold a hash, so to mention one is to load it. */
function appScripts(): string[] {
  const chunks = readdirSync(path.join(OUTPUT, 'chunks'));
  const used = new Set(['main.cjs', 'preload.cjs']);
  for (const file of used) {
    const code = readFileSync(path.join(OUTPUT, file), 'utf8');
    for (const chunk of chunks) if (code.includes(chunk)) used.add(`chunks/${chunk}`);
  }
  return [...used];
}

function appIcons(platform: NodeJS.Platform): string[] {
  const names = (Object.keys(GLYPHS) as IconState[]).flatMap((state) => [
    trayIconFile(state, platform),
    menuIconFile(state),
    notificationIconFile(state),
  ]);
  return [...names, WINDOW_ICON_FILE].map((name) => `icons/${name.replace(/\.png$/, '{,@2x}.png')}`);
}

/** Patterns for electron-builder, which adds package.json and the production dependencies. */
export function packagedFiles(platform: NodeJS.Platform): string[] {
  const foreignHelpers = Object.keys(HELPERS).filter((name) => HELPERS[name] !== platform);
  return [
    ...[...appScripts(), ...appIcons(platform), 'renderer/**', 'licenses.md'].map((file) => `dist/${file}`),
    ...foreignHelpers.map((name) => `!node_modules/node-notifier/vendor/${name}{,/**}`),
    '!node_modules/**/*.map',
  ];
}
