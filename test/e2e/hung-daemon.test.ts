import { expect, onTestFinished, test } from 'vitest';
import { launchApp } from '../support/app.ts';
import { startDesktop } from '../support/desktop.ts';

test('a hung notification daemon does not block the app, and its notification can be clicked later', async () => {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.stop());
  const app = await launchApp(desktop);
  onTestFinished(() => app.stop());
  const page = await app.window();
  const ask = ['call', 'org.freedesktop.DBus', '/', 'org.freedesktop.DBus', 'GetConnectionUnixProcessID', 's'];
  // This desktop's own dunst, on its private bus.
  const [daemon] = await desktop.busctl(...ask, 'org.freedesktop.Notifications');

  process.kill(daemon, 'SIGSTOP');
  try {
    await page.evaluate(() => void globalThis.masthead.call('testNotification'));
    // If the main process waited for the daemon, its call would time out first, and the notification be lost.
    await app.call('pauseNotifications', { paused: true });
    await app.closeWindow();
  } finally {
    process.kill(daemon, 'SIGCONT');
  }

  await expect.poll(() => desktop.notifications).toMatchObject([{ title: 'Notifications work', clickable: true }]);
  await desktop.clickNotification();
  await expect.poll(app.isWindowOpen).toBe(true);
});
