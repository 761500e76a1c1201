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
    .toEqual(['2 healthy, 1 not connected', 'alpha (current, production)', 'beta', expect.stringMatching(/^dead — /)]);
  expect((await app.tray.labels('dead')).join(' ')).toMatch(/refused/i);
  expect(await app.tray.icon()).toBe('healthy');
  expect(await app.tray.tooltip()).toBe('Masthead: 2 healthy, 1 not connected');
  expect(titles()).toEqual([]);
});

test('disk pressure changes the icon and notifies, and a click opens the window on that node', async () => {
  await app.closeWindow();
  await beta.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });

  await expect.poll(() => app.tray.icon()).toBe('degraded');
  await expect.poll(titles).toEqual(['beta is degraded']);
  expect(desktop.notifications[0].body).toMatch(/beta-worker-2.*disk pressure/i);
  expect(app.isWindowOpen()).toBe(false);

  await desktop.clickNotification();
  const window = await app.window();
  await window.getByRole('heading', { name: 'beta', exact: true }).waitFor();
  await window.getByText('beta-worker-2', { exact: true }).first().waitFor();
});

test('a failing check in the menu opens the window on it, and looking switches nothing', async () => {
  await app.closeWindow();
  await app.tray.click('beta — ', 'nodes.schedulable');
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
  await expect.poll(titles).toEqual(['beta is degraded', 'beta has recovered']);
});

test('freezing etcd turns that cluster critical, and thawing it turns it healthy again', async () => {
  await desktop.clearNotifications();
  beta.freezeEtcd();
  try {
    await expect.poll(() => app.tray.icon()).toBe('critical');
    await expect.poll(titles).toContain('beta is critical');
    await expect.poll(() => app.tray.labels('beta')).toContainEqual(expect.stringMatching(/^api\.ready: /));
  } finally {
    beta.thawEtcd();
  }
  await expect.poll(() => app.tray.icon()).toBe('healthy');
  await expect.poll(() => titles().at(-1)).toBe('beta has recovered');
});

test('sleep stops the watching and leaves a gap; what broke meanwhile is one message on waking', async () => {
  await desktop.clearNotifications();
  await app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('suspend'));
  await beta.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });
  await alpha.setStatus(liveNode('alpha-worker-1'), { conditions: [READY, DISK_PRESSURE] });
  await app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));

  await expect.poll(titles).toEqual(['2 clusters need attention']);
  const [after, before] = (await app.call('show', { context: 'alpha' })).timeline;
  expect([after.status, before.status]).toEqual(['degraded', 'healthy']);
  expect(after.from).toBeGreaterThan(before.to);
});

test('"Stop watching" is written to the settings and takes the cluster off the icon', async () => {
  await app.tray.click('beta', 'Stop watching');
  await app.tray.click('alpha', 'Stop watching');
  await expect.poll(() => app.tray.icon()).toBe('none');
  expect(readFileSync(app.settingsFile, 'utf8').match(/monitor: "?off/g)).toHaveLength(2);
  await app.tray.click('beta', 'Start watching');
  await expect.poll(() => app.tray.icon()).toBe('degraded');
});
