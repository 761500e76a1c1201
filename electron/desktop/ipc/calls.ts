/** What each call of the window, and each entry of the menu, does. */
import { existsSync } from 'node:fs';
import { app, clipboard, shell } from 'electron';
import { InputError } from '../../../shared/input-error.ts';
import { diagnostics } from '../../views/diagnostics.ts';
import { markdownReport } from '../../views/report.ts';
import { setLaunchAtLogin } from '../os/login-item.ts';
import type { TrayApp } from '../tray-app.ts';
import type { Handlers } from './dispatch.ts';

const LOG_LINES = 200;

export function callHandlers(masthead: TrayApp): Handlers {
  const { window, feed, paths, log } = masthead;
  const sources = (): TrayApp['monitoring']['sources'] => masthead.monitoring.sources;
  const isDemo = (): boolean => sources().fleet.state().demo;

  return {
    open: () => ({ overview: masthead.overview(), preferences: masthead.preferences(), route: window.route }),
    show: ({ context }) => {
      if (context !== undefined) return feed.show(masthead.monitoring, context);
      feed.showNone();
      return undefined;
    },
    warningEvents: ({ context, finding }) => sources().fleet.warningEvents(context, finding),
    presentState: ({ context }) => sources().fleet.presentState(context),
    useContext: ({ context }) => masthead.monitoring.use(context),
    undoSwitch: () => masthead.monitoring.undoSwitch(),
    recheck: ({ context }) => sources().fleet.recheck(context),
    setMonitored: ({ context, monitored }) =>
      sources().store.edit([{ path: ['contexts', context, 'monitor'], value: monitored ? undefined : 'off' }]),
    connect: ({ group }) => sources().fleet.connect(group),
    snooze: ({ length, ...target }) => masthead.monitoring.alerts.snooze(target, length),
    unsnooze: (target) => masthead.monitoring.alerts.unsnooze(target),
    pauseNotifications: ({ paused }) => masthead.monitoring.alerts.setPaused(paused),
    testNotification: () =>
      masthead.notify({
        title: 'Notifications work',
        body: 'This is how Masthead tells you that a cluster needs attention.',
        icon: 'healthy',
        route: { view: 'settings' },
      }),
    editSettings: ({ edits }) => sources().store.edit(edits),
    revealSettingsFile: async () => {
      if (isDemo()) throw new InputError('The demo’s settings are not saved to a file.');
      if (!existsSync(paths.settings)) await sources().store.edit([]);
      shell.showItemInFolder(paths.settings);
    },
    chooseKubeconfig: ({ folder }) => window.choosePath(folder),
    setLaunchAtLogin: ({ enabled }) => {
      setLaunchAtLogin(enabled);
      masthead.applyPreferences();
    },
    setDemo: ({ enabled }) => masthead.monitor(enabled),
    copyText: ({ text }) => clipboard.writeText(text),
    copyReport: ({ context }) => {
      const { cluster, label } = masthead.monitoring.ranked(context);
      return clipboard.writeText(markdownReport(cluster, label, isDemo(), Date.now()));
    },
    copyDiagnostics: () =>
      clipboard.writeText(
        diagnostics(app.getVersion(), masthead.situation(), sources().store.settings, log.tail(LOG_LINES)),
      ),
    closeWindow: () => window.close(),
    quit: () => app.quit(),
  };
}
