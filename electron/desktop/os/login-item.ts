import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { app } from 'electron';
import { InputError } from '../../../shared/input-error.ts';
import { autostartEntry, isSwitchedOff } from '../../system/autostart-entry.ts';

function autostartFile(): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'autostart', 'masthead.desktop');
}

/** Installed from npm, the program is Electron itself and must be told which app to run. */
const appArguments = (): string[] => (app.isPackaged ? [] : [app.getAppPath()]);
const windowsArguments = (): string[] => appArguments().map((word) => `"${word}"`);

export function launchesAtLogin(): boolean {
  if (process.platform !== 'linux') return app.getLoginItemSettings({ args: windowsArguments() }).openAtLogin;
  return existsSync(autostartFile()) && !isSwitchedOff(readFileSync(autostartFile(), 'utf8'));
}

export function setLaunchAtLogin(enabled: boolean): void {
  if (process.platform === 'darwin' && enabled && !app.isPackaged) {
    throw new InputError('macOS launches only installed apps at login. Install Masthead.app to use this.');
  }
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: enabled, args: windowsArguments() });
    // A refusal is silent, as when macOS waits for approval.
    if (enabled && !launchesAtLogin()) {
      throw new InputError(
        'The system did not allow Masthead to launch at login. Allow it in the system’s settings for login items.',
      );
    }
  } else if (enabled) {
    const { APPIMAGE, MASTHEAD_HOME } = process.env;
    const command = [
      ...(MASTHEAD_HOME ? ['env', `MASTHEAD_HOME=${path.resolve(MASTHEAD_HOME)}`] : []),
      // An AppImage runs from a mount that is gone by the next login. Unpackaged, the variable is a parent's.
      (app.isPackaged && APPIMAGE) || process.execPath,
      ...appArguments(),
      ...process.argv.filter((word) => word === '--no-sandbox'),
    ];
    mkdirSync(path.dirname(autostartFile()), { recursive: true });
    writeFileSync(autostartFile(), autostartEntry(command));
  } else {
    rmSync(autostartFile(), { force: true });
  }
}
