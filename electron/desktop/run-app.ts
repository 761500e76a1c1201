/** Connects the app to the events of the system. */
import { app } from 'electron';
import { messageOf, plainLine } from '../../shared/wording.ts';
import { claimFirstRun } from '../system/first-run.ts';
import type { Paths } from '../system/paths.ts';
import type { MenuAction } from '../views/menu-entry.ts';
import { callHandlers } from './ipc/calls.ts';
import { answerCalls, dispatch } from './ipc/dispatch.ts';
import { watchSleep } from './os/sleep-watch.ts';
import { TrayApp } from './tray-app.ts';
import type { TrayIcon } from './tray/tray-icon.ts';

interface Launch {
  tray: TrayIcon;
  paths: Paths;
  demo: boolean;
}

export async function runApp({ tray, paths, demo }: Launch): Promise<void> {
  const masthead = new TrayApp(tray, paths, perform);
  const handlers = callHandlers(masthead);
  const { window, log } = masthead;

  function perform(action: MenuAction): void {
    if ('open' in action) {
      window.open(action.open);
      return;
    }
    // The menu has closed by the time that this fails.
    dispatch(handlers, action.call, action.payload).catch((error: unknown) =>
      masthead.announce({
        title: 'That did not work',
        body: plainLine(messageOf(error)),
        icon: 'unknown',
        route: { view: 'fleet' },
      }),
    );
  }

  // Electron's own answer is a dialog that stops the process, and with it every poll, until it is dismissed.
  const survive = (error: unknown): void =>
    masthead.fail(`Unexpected error: ${messageOf(error)}`, error instanceof Error ? error.stack : undefined);
  process.on('uncaughtException', survive).on('unhandledRejection', survive);

  log.write(`Masthead ${app.getVersion()} started${demo ? ' as a demo' : ''}`);
  answerCalls(window, handlers);
  const started = masthead.monitor(demo);
  app.on('second-instance', (_event, _words, _folder, asked) => {
    const wantsDemo = (asked as { demo?: unknown } | null)?.demo === true;
    void (wantsDemo ? masthead.monitor(true) : started).then(() => window.open());
  });
  await started;

  tray.onClick(() => window.toggle());
  // A second launch on macOS starts no second process.
  app.on('activate', () => window.open());
  watchSleep(
    () => masthead.monitoring.sleep(),
    () => masthead.monitoring.wake(),
  );
  app.on('will-quit', () => {
    masthead.monitoring.close();
    log.write('Masthead quit');
  });
  // GNOME may show no tray, so a first launch would seem to do nothing.
  if (demo || claimFirstRun(paths.data, (problem) => log.write(problem))) window.open();
}
