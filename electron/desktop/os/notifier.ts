import { Notification } from 'electron';
import type { Alert } from '../../../shared/alerts.ts';
import type { Route } from '../../../shared/window.ts';
import { daemonAnswers } from '../../notify/daemon.ts';
import { showThroughHelper } from '../../notify/helper-notification.ts';
import { notificationBody } from '../../notify/markup.ts';
import { builtFile, icon } from '../built-files.ts';
import { notificationIconFile } from '../tray/icon-files.ts';

/** A collected notification loses its click, and `close` may come while it is still in the system's list. */
const MOST_KEPT = 50;
const kept: Notification[] = [];

function showNatively({ title, body, icon: state, route }: Alert, open: (route: Route) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    if (!Notification.isSupported()) throw new Error('not supported');
    const notification = new Notification({
      title,
      body: notificationBody(body, process.platform),
      icon: icon(notificationIconFile(state)),
    });
    if (kept.push(notification) > MOST_KEPT) kept.shift();
    notification.on('click', () => open(route));
    notification.once('show', () => resolve());
    notification.once('failed', (_, why) => reject(new Error(why)));
    notification.show();
  });
}

/** Rejects only if node-notifier cannot show it either. */
export async function showAlert(alert: Alert, open: (route: Route) => void): Promise<void> {
  try {
    await daemonAnswers();
    await showNatively(alert, open);
  } catch {
    // Other programs cannot read inside the archive of a packaged app.
    const file = builtFile('icons', notificationIconFile(alert.icon)).replace(/\bapp\.asar\b/, '$&.unpacked');
    await showThroughHelper(alert, { icon: file, clicked: () => open(alert.route) });
  }
}
