import { app, powerMonitor } from 'electron';

/**
 * Runs `save` however the system asks the app to quit, and at once, since a kill may follow.
 *
 * Electron's own signal handlers are not enough: any library that listens for a signal, even for a moment, removes
 * them for good.
 */
export function onQuitRequest(save: () => void): void {
  let saved = false;
  const saveOnce = (): void => {
    if (!saved) save();
    saved = true;
  };
  const quit = (): void => {
    saveOnce();
    app.quit();
  };
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, quit);
  powerMonitor.on('shutdown', quit);
  app.on('will-quit', saveOnce);
}
