/** What must be settled before Electron is ready. */
import path from 'node:path';
import { app, dialog, Menu, protocol } from 'electron';
import { messageOf } from '../../../shared/wording.ts';
import type { Paths } from '../../system/paths.ts';
import { APP_ID, SCHEME } from '../app-id.ts';

export function prepareProcess(paths: Paths): void {
  // The single-instance lock lives here too.
  app.setPath('userData', path.join(paths.data, 'electron'));

  // Clusters are reached through Node. Chromium has no business on the network at all.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  for (const name of ['disable-background-networking', 'disable-component-update', 'no-proxy-server']) {
    app.commandLine.appendSwitch(name);
  }
  // A list needs no graphics card, and each helper process would stay all day.
  app.disableHardwareAcceleration();

  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  app.dock?.hide();
  // On macOS, copy and paste work only through a menu.
  const roles = [{ role: 'appMenu' }, { role: 'editMenu' }] as const;
  Menu.setApplicationMenu(process.platform === 'darwin' ? Menu.buildFromTemplate([...roles]) : null);
  // Without a listener, closing the window would quit.
  app.on('window-all-closed', () => undefined);
}

/** An icon with nothing behind it would be false comfort. */
export function failToStart(error: unknown): void {
  console.error(error);
  dialog.showErrorBox('Masthead could not start', messageOf(error));
  app.exit(1);
}
