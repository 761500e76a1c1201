import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchApp, QUICK, type App } from '../support/app.ts';
import { masthead } from '../support/cli.ts';
import { HOSTILE, HOSTILE_SHOWN } from '../support/cluster-states.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { DISK_PRESSURE, liveNode, READY } from '../support/live-objects.ts';

const NAME = '<b>R&D</b> a_b $(id)\n\x1b[1m';
const NAME_SHOWN = '<b>R&D</b> a_b $(id) \\u001b[1m';
const ESCAPED = HOSTILE_SHOWN.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

let desktop: Desktop, plane: ControlPlane, app: App, kubeconfig: string;

beforeAll(async () => {
  [desktop, plane] = await Promise.all([startDesktop(), startControlPlane()]);
  await plane.create(liveNode('a'), liveNode('b'));
  await plane.setStatus(liveNode('b'), { conditions: [READY, { ...DISK_PRESSURE, message: HOSTILE }] });
  kubeconfig = writeKubeconfig({ [NAME]: plane.access() });
  app = await launchApp(desktop, { kubeconfig, settings: QUICK });
});

afterAll(async () => {
  await app?.stop();
  await Promise.all([desktop?.stop(), plane?.stop()]);
});

async function expectPlainNotification(clickable: boolean) {
  await expect.poll(() => desktop.notifications).toHaveLength(1);
  const [{ title, body, ...rest }] = desktop.notifications;
  expect(title).toContain(NAME_SHOWN);
  expect(body).toContain(ESCAPED);
  expect(rest).toEqual({ app: 'Masthead', clickable });
  await desktop.clearNotifications();
}

/** Ending a pause announces what is wrong by then. */
async function announceAgain() {
  for (const paused of [true, false]) await app.call('pauseNotifications', { paused });
}

test('it is plain in a notification', () => expectPlainNotification(true));

test('it is plain in the menu', async () => {
  await expect.poll(() => app.tray.find(`${NAME_SHOWN} (current) — `)).toBeDefined();
});

test('it is inside code spans in the report', async () => {
  await app.call('copyReport', { context: NAME });
  const report = await app.clipboard();
  expect(report).toContain(HOSTILE_SHOWN);
  expect(report).toContain(`\`${NAME_SHOWN}\``);
  expect(report.replace(/(`+).*?(?<!`)\1(?!`)/g, '')).not.toMatch(/[<>&$\\]/);
});

test('it is plain through node-notifier, which takes over when Electron’s notification fails', async () => {
  await app.electron.evaluate(({ Notification }) => {
    Notification.prototype.show = function () {
      this.emit('failed', {}, 'not signed');
    };
  });
  await announceAgain();
  await expectPlainNotification(false);
});

test('node-notifier takes over too where Electron has no notifications', async () => {
  await app.electron.evaluate(({ Notification }) => void (Notification.isSupported = () => false));
  await announceAgain();
  await expectPlainNotification(false);
});

test('it is plain from `watch --notify`', async () => {
  const watching = masthead(['watch', '--notify', '--kubeconfig', kubeconfig, '--config', app.settingsFile], {
    env: desktop.env,
  });
  try {
    await expectPlainNotification(false);
  } finally {
    watching.kill();
    await watching;
  }
});
