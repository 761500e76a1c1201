import { coalesce } from '../../system/coalesce.ts';
import type { FleetView } from '../../views/fleet-view.ts';
import type { MenuAction } from '../../views/menu-entry.ts';
import { menuModel } from '../../views/menu-model.ts';
import type { TrayIcon } from './tray-icon.ts';

const REST_MS = 500;

/** Gives the function that brings the menu and the tooltip up to date. */
export function menuFeed(
  tray: TrayIcon,
  currentView: () => FleetView | undefined,
  perform: (action: MenuAction) => void,
): () => void {
  return coalesce(() => {
    const view = currentView();
    if (!view) return;
    tray.setTooltip(`Masthead: ${view.summary}`);
    tray.setMenu(() => menuModel(view, Date.now()), perform);
  }, REST_MS);
}
