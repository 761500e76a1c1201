/** Each way to install on Linux, outside the checkout, on a real desktop and against a real API server. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { electronRuntime } from '../../build/tools/electron.ts';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { WINDOW_ICON_FILE } from '../../electron/desktop/tray/icon-files.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { trayOf } from '../support/desktop-tray.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { folderWith } from '../support/files.ts';
import { startInstalled, startPackaged } from '../support/installed-app.ts';
import { DISK_PRESSURE, liveNode, READY } from '../support/live-objects.ts';
import { freePort, listen } from '../support/ports.ts';

let desktop: Desktop, cluster: ControlPlane;
const worker = liveNode('worker-2');

beforeAll(async () => {
  [desktop, cluster] = await Promise.all([startDesktop(), startControlPlane()]);
  await cluster.create(liveNode('worker-1'), worker);
});
afterAll(() => Promise.all([desktop?.stop(), cluster?.stop()]));

async function expectWorkingTray(start: typeof startInstalled, program: string, env = {}) {
  await desktop.clearNotifications();
  const app = start(program, [], { ...desktop.env, KUBECONFIG: cluster.kubeconfig, ...env });
  onTestFinished(async () => {
    await app.stop();
    await cluster.setStatus(worker, { conditions: [READY] });
  });
  const tray = trayOf(desktop);
  await expect.poll(() => tray.icon()).toBe('healthy');
  await expect.poll(() => tray.labels()).toContain('test (current)');

  await cluster.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });
  await expect
    .poll(() => desktop.notifications)
    .toMatchObject([{ title: 'test is degraded', body: expect.stringContaining('worker-2') }]);
  expect(await tray.icon()).toBe('degraded');
}

describe('the tar.gz', () => {
  const folder = folderWith();
  const archive = path.join(PROJECT_ROOT, `release/masthead-${packageJson.version}-linux-${process.arch}.tar.gz`);
  beforeAll(async () => void (await execa('tar', ['-xzf', archive, '--strip-components=1'], { cwd: folder })));

  test('shows its menu and notifies', () => expectWorkingTray(startPackaged, path.join(folder, 'masthead-tray')));

  test('holds all that node-notifier needs to stand in for a failed notification', async () => {
    const module = pathToFileURL(path.join(folder, 'resources/app.asar/node_modules/node-notifier/dist/index.js'));
    const script = `import('${module}').then(({ notify }) => notify({ title: 'From the archive', message: 'Hello' }))`;
    await execa(electronRuntime().executable, ['-e', script], { env: { ...desktop.env, ELECTRON_RUN_AS_NODE: '1' } });
    await expect.poll(() => desktop.notifications.at(-1)?.title).toBe('From the archive');
  });
});

/** With the contributor's own registry and cache, which moving HOME has hidden. */
function npm(cwd: string, ...words: string[]) {
  const { homedir } = os.userInfo();
  const { npm_config_userconfig = path.join(homedir, '.npmrc'), npm_config_cache = path.join(homedir, '.npm') } =
    process.env;
  const env = { npm_config_userconfig, npm_config_cache, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
  return execa('npm', words, { cwd, env });
}

async function packedTarball() {
  const folder = folderWith();
  await npm(PROJECT_ROOT, 'pack', '--ignore-scripts', '--pack-destination', folder);
  return path.join(folder, readdirSync(folder)[0]);
}

/** A repository of the working tree as it is now, committed or not. */
async function gitUrl() {
  const folder = folderWith();
  const git = (...words: string[]) =>
    execa('git', [`--git-dir=${folder}/.git`, `--work-tree=${PROJECT_ROOT}`, ...words], { cwd: PROJECT_ROOT });
  await execa('git', ['init', folder]);
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=', 'commit', '--message=Snapshot');
  return `git+${pathToFileURL(folder)}`;
}

async function install(source: string) {
  const folder = folderWith();
  await npm(folder, 'install', '--prefix', folder, source);
  const program = path.join(folder, 'node_modules/.bin/masthead');
  const run = (words: string[], env = {}) =>
    execa(program, words, {
      cwd: folder,
      env: { ...desktop.env, ELECTRON_OVERRIDE_DIST_PATH: '', ...env },
      reject: false,
    });
  return { folder, program, run };
}

describe.each([
  ['the npm pack tarball', packedTarball],
  ['a git URL', gitUrl],
])('npm install of %s', (_, source) => {
  let installed: Awaited<ReturnType<typeof install>>;
  beforeAll(async () => void (installed = await install(await source())));

  test('gives the CLI at once, with no download', async () => {
    const { exitCode, stdout } = await installed.run(['check'], { KUBECONFIG: cluster.kubeconfig });
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: expect.stringMatching(/healthy/i) });
    expect(existsSync(path.join(installed.folder, 'node_modules/electron/dist'))).toBe(false);
  });

  test("leaves out the installers' icons", () => {
    const icons = readdirSync(path.join(installed.folder, 'node_modules/masthead/dist/icons'), { recursive: true });
    expect(icons.filter((name) => /^app./.test(name))).toEqual([WINDOW_ICON_FILE]);
  });

  test('gives the tray app with ELECTRON_OVERRIDE_DIST_PATH', () =>
    expectWorkingTray(startInstalled, installed.program, {
      ELECTRON_OVERRIDE_DIST_PATH: path.dirname(electronRuntime().executable),
    }));
});

describe('getting Electron', () => {
  let installed: Awaited<ReturnType<typeof install>>;
  beforeAll(async () => void (installed = await install(await packedTarball())));

  test('a failed download names its cause and the way around it', async () => {
    const { exitCode, stderr } = await installed.run([], { ELECTRON_MIRROR: `http://127.0.0.1:${await freePort()}/` });
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/could not be downloaded \(fetch failed\).*ELECTRON_OVERRIDE_DIST_PATH/);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('an override without Electron in it is named', async () => {
    const empty = folderWith();
    const { exitCode, stderr } = await installed.run([], { ELECTRON_OVERRIDE_DIST_PATH: empty });
    expect({ exitCode, stderr }).toEqual({
      exitCode: 2,
      stderr: expect.stringContaining(`is ${empty}, and there is no`),
    });
  });

  test("Electron's own downloader works on this Node, and runs only once", async () => {
    const contents = folderWith({ electron: '#!/bin/sh\necho "started with $*"\n' });
    await execa('zip', ['runtime.zip', 'electron'], { cwd: contents });
    const zip = readFileSync(path.join(contents, 'runtime.zip'));
    const { version } = JSON.parse(
      readFileSync(path.join(installed.folder, 'node_modules/electron/package.json'), 'utf8'),
    );
    const sums = `${createHash('sha256').update(zip).digest('hex')} *electron-v${version}-linux-${process.arch}.zip\n`;
    const mirror = http.createServer(({ url }, reply) => reply.end(url!.endsWith('.zip') ? zip : sums));
    onTestFinished(() => void mirror.close());
    const env = { ELECTRON_MIRROR: `http://127.0.0.1:${await listen(mirror)}/`, electron_use_remote_checksums: '1' };

    const started = {
      exitCode: 0,
      stdout: expect.stringMatching(/^started with \S+\/node_modules\/masthead .*--demo$/),
    };
    expect(await installed.run(['--demo'], env)).toMatchObject({
      ...started,
      stderr: `Downloading Electron ${version}…`,
    });
    expect(await installed.run(['--demo'], env)).toMatchObject({ ...started, stderr: '' });
  });
});
