import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { HistoryFiles } from '../../electron/history/files.ts';
import { History } from '../../electron/history/history.ts';
import { launchApp, QUICK, type App } from '../support/app.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { folderWith } from '../support/files.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { freePort } from '../support/ports.ts';

let desktop: Desktop, app: App, kubeconfig: string;
const titles = () => desktop.notifications.map(({ title }) => title);
const log = () => readFileSync(path.join(app.home, 'logs/masthead.log'), 'utf8');

/** Newest first, without the moments of connecting. */
async function timelineOf(context: string) {
  const { timeline } = await app.call('show', { context });
  return timeline.map(({ status, reason }) => reason ?? status).filter((state) => state !== 'connecting');
}

beforeAll(async () => {
  desktop = await startDesktop();
  const dead = async () => ({
    cluster: { server: `https://127.0.0.1:${await freePort()}` },
    user: { token: 'unused' },
  });
  kubeconfig = writeKubeconfig({ gone: await dead(), other: await dead() });
});
afterEach(async () => {
  await app?.stop();
  await desktop.clearNotifications();
});
afterAll(() => desktop?.stop());

test('the window opens on the first run and on a second launch, and closing it ends nothing', async () => {
  app = await launchApp(desktop);
  await (await app.window()).getByText(path.join(app.userHome, '.kube/config')).waitFor();
  await app.closeWindow();
  await expect.poll(() => app.tray.labels()).toEqual(expect.arrayContaining(['No clusters found', 'Try the demo']));
  const renderers = () => app.electron.evaluate(({ app }) => app.getAppMetrics().filter(({ type }) => type === 'Tab'));
  await expect.poll(renderers).toEqual([]);

  const quit = once(app.electron.process(), 'exit');
  await app.tray.click('Quit').catch(() => undefined);
  expect(await quit).toEqual([0, null]);

  app = await launchApp(desktop, { home: app.home });
  expect(app.isWindowOpen()).toBe(false);
  expect((await app.launchAgain()).exitCode).toBe(0);
  await app.window();
  expect(log().match(/started/g)).toHaveLength(2);
});

test('snoozes, the pause and history outlast a quit and a kill, with a gap for each', async () => {
  app = await launchApp(desktop, { kubeconfig, settings: QUICK });
  await expect.poll(() => app.tray.icon()).toBe('unknown');
  await expect.poll(titles).toEqual([expect.stringContaining('gone')]);
  await app.tray.click('gone', 'Snooze', 'Until tomorrow');
  await expect.poll(() => app.tray.find('gone (current, snoozed)')).toBeDefined();
  await app.tray.click('Pause notifications');
  await expect.poll(async () => (await app.tray.find('Pause notifications')).checked).toBe(true);
  await app.stop();

  const restart = async () => {
    app = await launchApp(desktop, { kubeconfig, home: app.home });
    await expect.poll(() => app.tray.labels('gone')).toContainEqual(expect.stringMatching(/refused/i));
  };
  await restart();
  const killed = once(app.electron.process(), 'exit');
  app.electron.process().kill('SIGKILL');
  await killed;
  await restart();

  expect(await app.tray.icon()).toBe('none');
  expect((await app.tray.find('Pause notifications')).checked).toBe(true);
  await app.openWindow();
  expect(await timelineOf('gone')).toEqual(['unknown', 'killed', 'unknown', 'quit', 'unknown']);
  expect((await app.call('open')).overview.warnings).toEqual([]);

  await app.tray.click('gone', /^Snoozed until (\w+ )?09:00$/);
  await expect.poll(() => app.tray.icon()).toBe('unknown');
  expect(titles()).toEqual([expect.stringContaining('gone')]);
});

test.each(['SIGTERM', 'SIGINT', 'SIGHUP', 'shutdown'] as const)(
  '%s quits cleanly and saves history, also after the app has saved a file',
  async (request) => {
    app = await launchApp(desktop, { kubeconfig });
    await expect.poll(() => app.tray.icon()).toBe('unknown');
    await app.call('setMonitored', { context: 'other', monitored: false });
    const asked = Date.now();
    const exit = once(app.electron.process(), 'exit');
    if (request === 'shutdown')
      await app.electron.evaluate(({ powerMonitor }) => void setTimeout(() => powerMonitor.emit('shutdown')));
    else app.electron.process().kill(request);
    expect(await exit).toEqual([0, null]);
    expect(log()).toMatch(/Masthead quit\n$/);

    const history = History.open(new HistoryFiles(path.join(app.home, 'history'), expect.fail));
    const [gap, last] = (await history.timeline('gone'))();
    expect([gap, last]).toMatchObject([{ reason: 'quit' }, { status: 'unknown' }]);
    expect(last.to).toBeGreaterThanOrEqual(asked);
  },
);

test('"Start monitoring" brings back `reachability` after a restart, and the timeline shows the stop', async () => {
  app = await launchApp(desktop, { kubeconfig, settings: { contexts: { gone: { monitor: 'reachability' } } } });
  await expect.poll(() => app.tray.icon()).toBe('unknown');
  await app.tray.click('gone', 'Stop monitoring');
  await expect.poll(() => timelineOf('gone')).toEqual(['not-monitored', 'unknown']);
  await app.stop();
  app = await launchApp(desktop, { kubeconfig, home: app.home });
  await app.tray.click('gone', 'Start monitoring');
  await expect.poll(() => readFileSync(app.settingsFile, 'utf8')).toContain('monitor: reachability');
});

test('damaged files and invalid settings are reported and kept, and fixing the settings applies at once', async () => {
  const history = `history/${Date.now() - 1000}.jsonl`;
  const home = folderWith({ 'alerts.json': '{"snoo', [history]: 'not history\n' });
  app = await launchApp(desktop, { kubeconfig, home, settings: 'intervalSeconds: soon\n' });
  const warnings = async () => (await app.call('open')).overview.warnings;
  expect(await warnings()).toEqual([
    expect.stringMatching(/config\.yaml, line 1: intervalSeconds/),
    expect.stringMatching(/\.jsonl is damaged/),
    expect.stringMatching(/alerts\.json is damaged/),
  ]);
  expect((await app.tray.labels(/^⚠/)).join(' ')).toContain('connects to no cluster');
  await app.tray.click('other', 'Start monitoring');
  await expect.poll(titles).toContain('That did not work');
  expect(readFileSync(app.settingsFile, 'utf8')).toBe('intervalSeconds: soon\n');
  expect(readFileSync(path.join(home, history), 'utf8')).toBe('not history\n');

  writeFileSync(app.settingsFile, 'contexts: { other: { alias: Fixed } }\n');
  await expect.poll(() => app.tray.find('Fixed')).toBeDefined();
  expect(await warnings()).toHaveLength(2);
});

test('the demo is labelled, moves the icon, notifies, and touches no file of the user’s', async () => {
  app = await launchApp(desktop, { kubeconfig, demo: true, settings: QUICK });
  const files = () => [kubeconfig, app.settingsFile].map((file) => readFileSync(file, 'utf8'));
  const before = files();
  expect((await app.tray.labels())[0]).toMatch(/^Demo: /);
  expect(await app.tray.tooltip()).toContain('Demo');
  const { overview } = await app.call('open');
  expect(overview.clusters.filter(({ strip }) => strip.length < 2)).toEqual([]);

  await app.tray.click('3 clusters need AWS sign-in', 'Connect');
  await expect.poll(() => app.tray.find('3 clusters need')).toBeUndefined();
  await app.tray.click('kind-dev', 'Use this context');
  await app.tray.click('kind-dev (current)', 'Snooze', 'For an hour');
  await app.tray.click('kind-dev (current, snoozed)', 'Stop monitoring');
  await expect.poll(() => app.tray.find('kind-dev', 'Start monitoring')).toBeDefined();
  await expect.poll(() => app.tray.icon()).not.toBe(overview.icon);
  await expect.poll(titles).toContainEqual(expect.stringMatching(/^Demo: .*shop-prod/));
  expect(files()).toEqual(before);
  expect(readdirSync(app.home).sort()).toEqual(['config.yaml', 'electron', 'logs', 'user']);

  await app.tray.click('Leave the demo');
  await expect.poll(() => app.tray.find('gone (current) — ')).toBeDefined();
  await app.launchAgain('--demo');
  await expect.poll(() => app.tray.find('Demo: ')).toBeDefined();
});

test('a crashed window and an unhandled error are announced, and monitoring goes on', async () => {
  app = await launchApp(desktop, { kubeconfig, settings: { notifications: { enabled: false } } });
  await app.window();
  expect(await app.tray.find('Notifications are off')).toBeDefined();
  const renderer = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getOSProcessId(),
  );
  process.kill(renderer, 'SIGKILL');
  await expect.poll(() => app.tray.find(/The window crashed/)).toBeDefined();
  await expect.poll(titles).toEqual(['Masthead ran into a problem']);

  await app.electron.evaluate(() => {
    setTimeout(() => JSON.parse('{'));
    void Promise.reject(new Error('nobody waited'));
  });
  await expect.poll(() => app.tray.find(/Unexpected error: nobody waited/)).toBeDefined();
  await expect.poll(log).toMatch(/SyntaxError/);

  await app.tray.click('other', 'Use this context');
  await expect.poll(() => app.tray.find('other (current)')).toBeDefined();
  await app.tray.click('Undo switch');
  await (await app.openWindow()).getByText('gone', { exact: true }).first().waitFor();
});

test('launch at login, the global shortcut, and the export line of a context that kubectl cannot see', async () => {
  app = await launchApp(desktop, { settings: { shortcut: 'Control+Alt+K', kubeconfigs: [kubeconfig] } });
  const entry = path.join(app.userHome, '.config/autostart/masthead.desktop');
  await app.call('setLaunchAtLogin', { enabled: true });
  expect(readFileSync(entry, 'utf8')).toContain(`MASTHEAD_HOME=${app.home}`);
  expect((await app.call('open')).preferences).toMatchObject({ launchAtLogin: true, shortcutProblem: undefined });
  await app.call('setLaunchAtLogin', { enabled: false });
  expect(existsSync(entry)).toBe(false);

  await app.tray.click('other', 'Copy the export line');
  await expect.poll(() => app.clipboard()).toBe(`export KUBECONFIG=${kubeconfig}`);
  expect(await app.tray.find('other', 'Use this context')).toBeUndefined();

  await app.closeWindow();
  await desktop.run('xdotool', 'key', 'ctrl+alt+k');
  await app.call('editSettings', { edits: [{ path: ['shortcut'], value: 'Control+Nonsense' }] });
  expect((await app.call('open')).preferences.shortcutProblem).toMatch(/not a shortcut/);
});
