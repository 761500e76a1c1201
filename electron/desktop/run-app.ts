/** Makes the parts of the app, and connects them to each other and to the events of the system. */
import { app } from 'electron';
import { messageOf } from '../../shared/wording.ts';
import { AppWarnings } from '../app/app-warnings.ts';
import { liveBackend } from '../app/backend.ts';
import { connectionLog } from '../app/connection-log.ts';
import { DemoSwitch } from '../app/demo-switch.ts';
import { iconState, type RankedCluster } from '../fleet/ranking.ts';
import { claimFirstRun } from '../system/first-run.ts';
import { Log } from '../system/log.ts';
import { NetworkWatch } from '../system/network-watch.ts';
import type { Paths } from '../system/paths.ts';
import type { MenuAction } from '../views/menu-entry.ts';
import { Announcer } from './announcer.ts';
import { callHandlers } from './ipc/calls.ts';
import { answerCalls, dispatch, type Handlers } from './ipc/dispatch.ts';
import { onQuitRequest } from './os/quit-requests.ts';
import { watchSleep } from './os/sleep-watch.ts';
import { PreferencesFeed } from './preferences-feed.ts';
import { menuFeed } from './tray/menu-feed.ts';
import type { TrayIcon } from './tray/tray-icon.ts';
import { AppWindow } from './window/app-window.ts';
import { WindowFeed } from './window/window-feed.ts';

interface Launch {
  tray: TrayIcon;
  paths: Paths;
  demo: boolean;
}

export async function runApp({ tray, paths, demo }: Launch): Promise<void> {
  const log = new Log(paths.logs);
  const logConnections = connectionLog(log);
  const warnings = new AppWarnings(log, refresh);
  const network = new NetworkWatch(() => demoSwitch.running?.networkChanged());
  const window: AppWindow = new AppWindow({
    iconBounds: () => tray.bounds,
    closed: () => windowFeed.showNone(),
    crashed: (reason) => announcer.failure(`The window crashed (${reason}). Masthead is still monitoring.`),
  });
  const windowFeed = new WindowFeed(window, () => demoSwitch.running?.overview());
  const refreshMenu = menuFeed(tray, () => demoSwitch.running?.view(), perform);
  const preferences = new PreferencesFeed(window, paths.settings, () => demoSwitch.state.store);
  const announcer = new Announcer(window, warnings, () => demoSwitch.running?.demo ?? demo);
  const demoSwitch: DemoSwitch = new DemoSwitch({
    openBackend: async (wantsDemo) =>
      wantsDemo
        ? (await import('../demo/demo-backend.ts')).demoBackend(paths)
        : liveBackend(paths, (problem) => warnings.report(problem)),
    switched: () => {
      windowFeed.showNone();
      preferences.refresh();
    },
    hooks: {
      hasNetwork: () => network.hasNetwork,
      warnings: () => warnings.shown,
      changed: showClusters,
      settingsChanged: () => preferences.refresh(),
      alert: (alert) => announcer.alert(alert),
    },
  });
  const setDemo = (enabled: boolean): Promise<void> => demoSwitch.set(enabled);
  const handlers = (): Handlers =>
    callHandlers(demoSwitch.state, { window, windowFeed, preferences, announcer, log, setDemo });

  function refresh(): void {
    refreshMenu();
    windowFeed.refresh();
  }

  function showClusters(rankedClusters: readonly RankedCluster[]): void {
    const clusters = rankedClusters.map(({ cluster }) => cluster);
    tray.setState(iconState(rankedClusters));
    refresh();
    announcer.signInPrompts(clusters);
    if (!demoSwitch.state.demo) logConnections(clusters);
  }

  function perform(action: MenuAction): void {
    if ('open' in action) window.open(action.open);
    else dispatch(handlers, action.call, action.payload).catch((error: unknown) => announcer.commandFailed(error));
  }

  // Electron's own answer is a dialog that stops the process, and with it every poll, until it is dismissed.
  const survive = (error: unknown): void =>
    announcer.failure(`Unexpected error: ${messageOf(error)}`, error instanceof Error ? error.stack : undefined);
  process.on('uncaughtException', survive).on('unhandledRejection', survive);
  onQuitRequest(() => {
    demoSwitch.close();
    log.write('Masthead quit');
  });

  log.write(`Masthead ${app.getVersion()} started${demo ? ' as a demo' : ''}`);
  answerCalls(window, handlers);
  const started = setDemo(demo);
  app.on('second-instance', (_event, _arguments, _folder, request) => {
    const wantsDemo = (request as { demo?: unknown } | null)?.demo === true;
    void (wantsDemo ? setDemo(true) : started).then(() => window.open());
  });
  await started;

  tray.onClick(() => window.toggle());
  // A second launch on macOS starts no second process.
  app.on('activate', () => window.open());
  watchSleep(
    () => demoSwitch.running?.sleep(),
    () => demoSwitch.running?.wake(),
  );
  // GNOME may show no tray, so a first launch would seem to do nothing.
  if (demo || claimFirstRun(paths.data, (problem) => log.write(problem))) window.open();
}
