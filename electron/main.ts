import './thread-pool.ts';
import { app } from 'electron';
import { failToStart, prepareProcess } from './desktop/os/process-setup.ts';
import { TrayIcon } from './desktop/tray/tray-icon.ts';
import { mastheadPaths } from './system/paths.ts';

async function start(): Promise<void> {
  const paths = mastheadPaths();
  prepareProcess(paths);
  const demo = process.argv.includes('--demo');
  if (!app.requestSingleInstanceLock({ demo })) {
    app.quit();
    return;
  }
  await app.whenReady();
  // The icon comes first; everything else loads behind it.
  const tray = new TrayIcon();
  const { runApp } = await import('./desktop/run-app.ts');
  await runApp({ tray, paths, demo });
}

start().catch(failToStart);
