import { Menu, Tray, type MenuItemConstructorOptions, type Rectangle } from 'electron';
import type { IconState } from '../../../shared/window.ts';
import type { MenuAction, MenuEntry } from '../../views/menu-entry.ts';
import { icon } from '../built-files.ts';
import { menuIconFile, trayIconFile } from './icon-files.ts';

export class TrayIcon {
  readonly #tray = new Tray(icon(trayIconFile('none', process.platform)));
  #state: IconState = 'none';
  #tooltip = '';
  #menuText = '';
  #template: () => MenuItemConstructorOptions[] = () => [];

  constructor() {
    this.setTooltip('Masthead');
    if (process.platform === 'darwin') this.#tray.setIgnoreDoubleClickEvents(true);
    this.#tray.on('right-click', () => this.#tray.popUpContextMenu(Menu.buildFromTemplate(this.#template())));
  }

  get bounds(): Rectangle {
    return this.#tray.getBounds();
  }

  onClick(listener: () => void): void {
    this.#tray.on('click', listener);
  }

  setState(state: IconState): void {
    if (state !== this.#state) this.#tray.setImage(icon(trayIconFile(state, process.platform)));
    this.#state = state;
  }

  setTooltip(tooltip: string): void {
    if (tooltip !== this.#tooltip) this.#tray.setToolTip(tooltip);
    this.#tooltip = tooltip;
  }

  /** A Linux panel keeps its own copy of the menu. Elsewhere it is made when it is asked for. */
  setMenu(entries: () => MenuEntry[], perform: (action: MenuAction) => void): void {
    const template = ({ label, mark, action, checked, items }: MenuEntry): MenuItemConstructorOptions => {
      if (label === undefined) return { type: 'separator' };
      return {
        label,
        enabled: Boolean(action ?? items),
        ...(mark && { icon: icon(menuIconFile(mark)) }),
        ...(checked !== undefined && { type: 'checkbox', checked }),
        ...(action && { click: () => perform(action) }),
        ...(items && { submenu: items.map(template) }),
      };
    };
    if (process.platform !== 'linux') {
      this.#template = () => entries().map(template);
      return;
    }
    const content = entries();
    const text = JSON.stringify(content);
    // Replacing the menu closes it under the pointer.
    if (text !== this.#menuText) this.#tray.setContextMenu(Menu.buildFromTemplate(content.map(template)));
    this.#menuText = text;
  }
}
