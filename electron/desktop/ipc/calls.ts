/** What each call of the window, and each entry of the menu, does. Each group is given only what it needs. */
import { existsSync } from 'node:fs';
import { app, clipboard, shell } from 'electron';
import { InputError } from '../../../shared/input-error.ts';
import type { AlertRunner } from '../../alerts/alert-runner.ts';
import type { AppState } from '../../app/app-state.ts';
import { followDetail } from '../../app/cluster-detail.ts';
import type { ContextSwitch } from '../../app/context-switch.ts';
import type { FleetSource } from '../../fleet/fleet-source.ts';
import type { Log } from '../../system/log.ts';
import { diagnostics } from '../../views/diagnostics.ts';
import type { Announcer } from '../announcer.ts';
import { setLaunchAtLogin } from '../os/login-item.ts';
import type { PreferencesFeed } from '../preferences-feed.ts';
import type { AppWindow } from '../window/app-window.ts';
import type { WindowFeed } from '../window/window-feed.ts';
import type { Handlers } from './dispatch.ts';

const LOG_LINES = 200;

function windowCalls(
  state: Pick<AppState, 'overview' | 'fleet' | 'history'>,
  window: AppWindow,
  feed: WindowFeed,
  preferences: PreferencesFeed,
): Pick<Handlers, 'open' | 'show' | 'chooseKubeconfig' | 'closeWindow'> {
  return {
    open: () => ({ overview: state.overview(), preferences: preferences.current(), route: window.route }),
    show: ({ context }) => {
      if (context !== undefined) return feed.show(followDetail(state, context));
      feed.showNone();
      return undefined;
    },
    chooseKubeconfig: ({ folder }) => window.choosePath(folder),
    closeWindow: () => window.close(),
  };
}

function clusterCalls(
  fleet: FleetSource,
  contextSwitch: ContextSwitch,
): Pick<Handlers, 'warningEvents' | 'presentState' | 'recheck' | 'connect' | 'useContext' | 'undoSwitch'> {
  return {
    warningEvents: ({ context, finding }) => fleet.warningEvents(context, finding),
    presentState: ({ context }) => fleet.presentState(context),
    recheck: ({ context }) => fleet.recheck(context),
    connect: ({ group }) => fleet.connect(group),
    useContext: ({ context }) => contextSwitch.use(context),
    undoSwitch: () => contextSwitch.undo(),
  };
}

function alertCalls(
  alerts: AlertRunner,
  announcer: Announcer,
): Pick<Handlers, 'snooze' | 'unsnooze' | 'pauseNotifications' | 'testNotification'> {
  return {
    snooze: ({ length, ...target }) => alerts.snooze(target, length),
    unsnooze: (target) => alerts.unsnooze(target),
    pauseNotifications: ({ paused }) => alerts.setPaused(paused),
    testNotification: () => announcer.test(),
  };
}

function settingsCalls(
  state: Pick<AppState, 'store' | 'demo' | 'setMonitored'>,
  preferences: PreferencesFeed,
): Pick<Handlers, 'editSettings' | 'setMonitored' | 'revealSettingsFile' | 'setLaunchAtLogin'> {
  const { store, demo } = state;
  return {
    editSettings: ({ edits }) => store.edit(edits),
    setMonitored: ({ context, monitored }) => state.setMonitored(context, monitored),
    revealSettingsFile: async () => {
      if (demo) throw new InputError('The demo’s settings are not saved to a file.');
      const { file } = preferences.current();
      if (!existsSync(file)) await store.edit([]);
      shell.showItemInFolder(file);
    },
    setLaunchAtLogin: ({ enabled }) => {
      setLaunchAtLogin(enabled);
      preferences.refresh();
    },
  };
}

function clipboardCalls(
  state: Pick<AppState, 'report' | 'view'>,
  log: Log,
): Pick<Handlers, 'copyText' | 'copyReport' | 'copyDiagnostics'> {
  return {
    copyText: ({ text }) => clipboard.writeText(text),
    copyReport: ({ context }) => clipboard.writeText(state.report(context)),
    copyDiagnostics: () => clipboard.writeText(diagnostics(app.getVersion(), state.view(), log.tail(LOG_LINES))),
  };
}

interface DesktopParts {
  window: AppWindow;
  windowFeed: WindowFeed;
  preferences: PreferencesFeed;
  announcer: Announcer;
  log: Log;
  setDemo: (enabled: boolean) => Promise<void>;
}

export function callHandlers(state: AppState, parts: DesktopParts): Handlers {
  const { window, windowFeed, preferences, announcer, log, setDemo } = parts;
  return {
    ...windowCalls(state, window, windowFeed, preferences),
    ...clusterCalls(state.fleet, state.contextSwitch),
    ...alertCalls(state.alerts, announcer),
    ...settingsCalls(state, preferences),
    ...clipboardCalls(state, log),
    setDemo: ({ enabled }) => setDemo(enabled),
    quit: () => app.quit(),
  };
}
