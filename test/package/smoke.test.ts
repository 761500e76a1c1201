/** What `npm run package` left in release/, on any of the three systems. It needs no cluster. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { extractFile, listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { trayIconFile } from '../../electron/desktop/tray/icon-files.ts';
import { startDesktop, until } from '../support/desktop.ts';
import { startPackaged } from '../support/installed-app.ts';
import { freePort } from '../support/ports.ts';

const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
const [folder, program, resources, helpers] = {
  darwin: [
    `mac${arch}/Masthead.app/Contents`,
    'MacOS/Masthead',
    'Resources',
    ['mac.noindex/terminal-notifier.app/Contents/MacOS/terminal-notifier', 'terminal-notifier-LICENSE'],
  ],
  win32: [`win${arch}-unpacked`, 'Masthead.exe', 'resources', ['snoreToast/snoretoast-x64.exe']],
  linux: [`linux${arch}-unpacked`, 'masthead-tray', 'resources', []],
}[process.platform];
const inApp = (...parts: string[]) => path.join(PROJECT_ROOT, 'release', folder, ...parts);
const archive = inApp(resources, 'app.asar');
const archived = listPackage(archive, { isPack: false }).map((file) => file.replaceAll('\\', '/').slice(1));
const archivedText = (file: string) => extractFile(archive, path.normalize(file)).toString();
const namesIn = (parent: string) =>
  archived
    .filter((file) => path.posix.dirname(file) === parent)
    .map((file) => path.posix.basename(file))
    .sort();

test('the fuses are set in the program itself', async () => {
  const wire = await getCurrentFuseWire(inApp(program));
  const wanted = {
    RunAsNode: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    GrantFileProtocolExtraPrivileges: '0',
    EnableEmbeddedAsarIntegrityValidation: '1',
    OnlyLoadAppFromAsar: '1',
  };
  const found = Object.keys(wanted).map((name) => [name, String.fromCharCode(wire[FuseV1Options[name]])]);
  expect(Object.fromEntries(found)).toEqual(wanted);
});

test('it holds the tray app for this system, and nothing else', () => {
  expect(namesIn('.')).toEqual(['dist', 'node_modules', 'package.json']);
  expect(namesIn('dist')).toEqual(['chunks', 'icons', 'licenses.md', 'main.cjs', 'preload.cjs', 'renderer']);
  expect(namesIn('dist/chunks').filter((name) => /^(check|launch|watch|observe-dump)-.{8}\.cjs$/.test(name))).toEqual(
    [],
  );
  expect(namesIn('dist/icons/app')).toEqual(['128x128.png']);
  for (const platform of ['darwin', 'win32', 'linux'] as const) {
    expect(namesIn('dist/icons').includes(trayIconFile('critical', platform))).toBe(platform === process.platform);
  }
  expect(namesIn('node_modules')).toEqual(['growly', 'is-docker', 'is-inside-container', 'is-wsl', 'node-notifier']);
  expect(namesIn('node_modules/node-notifier/vendor')).toEqual(helpers.map((file) => file.split('/')[0]));
  expect(existsSync(inApp(resources, 'default_app.asar'))).toBe(false);
  if (process.platform !== 'darwin') expect(readdirSync(inApp('locales'))).toEqual(['en-US.pak']);
});

test('what other programs must read lies outside the archive', () => {
  const outside = [
    'dist/icons/critical-notification.png',
    ...helpers.map((name) => `node_modules/node-notifier/vendor/${name}`),
  ];
  expect(outside.filter((file) => !existsSync(path.join(`${archive}.unpacked`, file)))).toEqual([]);
});

test('the licences of the bundled libraries ship', () => {
  expect(archivedText('dist/licenses.md')).toMatch(/## zod [^]*Permission is hereby granted/);
  expect(archivedText('dist/renderer/licenses.md')).toMatch(/## svelte [^]*Permission is hereby granted/);
});

test('it starts, and its window shows the demo fleet', async () => {
  const desktop = process.platform === 'linux' ? await startDesktop() : undefined;
  onTestFinished(() => desktop?.stop());
  const port = await freePort();
  const app = startPackaged(inApp(program), ['--demo', `--remote-debugging-port=${port}`], desktop?.env);
  onTestFinished(app.stop);

  const browser = await until('the app', () => chromium.connectOverCDP(`http://127.0.0.1:${port}`));
  const page = await until('the window', () => browser.contexts().flatMap((context) => context.pages())[0]);
  await expect.poll(() => page.locator('body').innerText()).toMatch(/degraded/i);
  await browser.close();
  expect(readFileSync(path.join(app.home, 'logs/masthead.log'), 'utf8')).toMatch(/^.* started as a demo\n$/);
});
