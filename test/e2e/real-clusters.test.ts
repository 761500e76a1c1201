import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import { launchApp, QUICK, type App } from '../support/app.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { DISK_PRESSURE, liveNode, READY } from '../support/live-objects.ts';
import { freePort } from '../support/ports.ts';

let desktop: Desktop, alpha: ControlPlane, beta: ControlPlane, app: App, kubeconfig: string;
const worker = liveNode('beta-worker-2');

const RECOVERED = expect.stringMatching(/beta.*recovered/);

const currentContext = async () =>
  (await execa(kubernetesProgram('kubectl'), ['--kubeconfig', kubeconfig, 'config', 'current-context'])).stdout;
const titles = () => desktop.notifications.map(({ title }) => title);

beforeAll(async () => {
  [desktop, alpha, beta] = await Promise.all([startDesktop(), startControlPlane(), startControlPlane()]);
  await alpha.create(liveNode('alpha-worker-1'));
  await beta.create(liveNode('beta-worker-1'), worker);
  const dead = { cluster: { server: `https://127.0.0.1:${await freePort()}` }, user: { token: 'unused' } };
  kubeconfig = writeKubeconfig({ alpha: alpha.access(), beta: beta.access(), dead });
  app = await launchApp(desktop, {
    kubeconfig,
    settings: { ...QUICK, intervalSeconds: 1, contexts: { alpha: { production: true } } },
  });
});

afterAll(async () => {
  await app?.stop();
  await Promise.all([desktop?.stop(), alpha?.stop(), beta?.stop()]);
});

test('the panel’s menu shows two healthy clusters and the dead address', async () => {
  await expect
    .poll(async () => (await app.tray.labels()).slice(0, 4))
    .toEqual([
      '2 healthy, 1 unknown (not used lately)',
      'alpha (current, production)',
      'beta',
      expect.stringMatching(/^dead — /),
    ]);
  expect((await app.tray.labels('dead')).join(' ')).toMatch(/refused/i);
  expect(await app.tray.icon()).toBe('healthy');
  expect(await app.tray.tooltip()).toBe('Masthead: 2 healthy, 1 unknown (not used lately)');
  expect(titles()).toEqual([]);
});

test('disk pressure changes the icon and notifies, and a click opens the window on that node', async () => {
  await app.closeWindow();
  await beta.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });

  await expect.poll(() => app.tray.icon()).toBe('degraded');
  await expect.poll(titles).toEqual([expect.stringContaining('beta')]);
  expect(JSON.stringify(desktop.notifications[0])).toMatch(/beta-worker-2.*disk/i);
  expect(app.isWindowOpen()).toBe(false);

  await desktop.clickNotification();
  const window = await app.window();
  await window.getByRole('heading', { name: 'beta', exact: true }).waitFor();
  await window.getByText('beta-worker-2', { exact: true }).first().waitFor();
});

test('a failing check in the menu opens the window on it, and looking switches nothing', async () => {
  await app.closeWindow();
  await app.tray.click('beta — ', /: .*beta-worker-2/);
  await (await app.window()).getByText('beta-worker-2', { exact: true }).first().waitFor();
  expect((await app.call('open')).route).toEqual({ view: 'cluster', context: 'beta', check: 'nodes.schedulable' });
  expect(await currentContext()).toBe('alpha');
});

test('the menu switches context, kubectl confirms it, and undo restores every other byte', async () => {
  const before = readFileSync(kubeconfig, 'utf8');
  await app.tray.click('beta', 'Use this context');
  await expect.poll(currentContext).toBe('beta');
  await expect.poll(() => app.tray.find('beta (current)')).toBeDefined();

  await app.tray.click('Undo switch: back to alpha', 'Switch to alpha');
  await expect.poll(currentContext).toBe('alpha');
  expect(readFileSync(kubeconfig, 'utf8').replace('"alpha"', 'alpha')).toBe(before);
});

test('switching to production takes a second, named step', async () => {
  await app.tray.click('beta', 'Use this context');
  await app.tray.click('alpha (production)', 'Use this context', 'Switch to alpha');
  await expect.poll(() => app.tray.find('alpha (current, production)')).toBeDefined();
  expect(await currentContext()).toBe('alpha');
});

test('the recovery is announced', async () => {
  await beta.setStatus(worker, { conditions: [READY] });
  await expect.poll(() => app.tray.icon()).toBe('healthy');
  await expect.poll(titles).toEqual([expect.stringContaining('beta'), RECOVERED]);
});

test('freezing etcd turns that cluster critical, and thawing it turns it healthy again', async () => {
  await desktop.clearNotifications();
  beta.freezeEtcd();
  try {
    await expect.poll(() => app.tray.icon()).toBe('critical');
    await expect.poll(titles).toContainEqual(expect.stringContaining('beta'));
    await expect
      .poll(() => app.tray.labels('beta'))
      .toContainEqual(expect.stringMatching(/^API.*: .*(etcd|not ready)/));
  } finally {
    beta.thawEtcd();
  }
  await expect.poll(() => app.tray.icon()).toBe('healthy');
  await expect.poll(() => titles().at(-1)).toEqual(RECOVERED);
});

test('sleep stops the monitoring and leaves a gap; what broke meanwhile is one message on waking', async () => {
  await desktop.clearNotifications();
  await app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('suspend'));
  await beta.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });
  await alpha.setStatus(liveNode('alpha-worker-1'), { conditions: [READY, DISK_PRESSURE] });
  await app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));

  await expect.poll(titles).toEqual([expect.stringContaining('2 clusters')]);
  const { timeline } = await app.call('show', { context: 'alpha' });
  expect(timeline.filter(({ reason }) => reason !== 'connecting').slice(0, 3)).toMatchObject([
    { status: 'degraded', findings: [{ name: 'alpha-worker-1' }] },
    { reason: 'asleep' },
    { status: 'healthy' },
  ]);
});

test('"Stop monitoring" is written to the settings and takes the cluster off the icon', async () => {
  await app.tray.click('beta', 'Stop monitoring');
  await app.tray.click('alpha', 'Stop monitoring');
  await expect.poll(() => app.tray.icon()).toBe('none');
  expect(readFileSync(app.settingsFile, 'utf8').match(/monitor: "?off/g)).toHaveLength(2);
  await app.tray.click('beta', 'Start monitoring');
  await expect.poll(() => app.tray.icon()).toBe('degraded');
});
