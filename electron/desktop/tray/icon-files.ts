import type { IconState } from '../../../shared/window.ts';

/** Names under dist/icons. Electron adds the `@2x` files by itself, and knows a macOS template by its name. */
export function trayIconFile(state: IconState, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return `${state}Template.png`;
  return platform === 'win32' ? `${state}.ico` : `${state}-panel.png`;
}

export const menuIconFile = (state: IconState): string => `${state}.png`;
export const notificationIconFile = (state: IconState): string => `${state}-notification.png`;
export const WINDOW_ICON_FILE = 'app/128x128.png';
