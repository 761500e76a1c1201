import { ensureDebianPackages } from './packages.ts';

/** A display, a window manager, a panel with a tray, a notification daemon and the means to drive them. */
export function ensureDesktop(): void {
  ensureDebianPackages(
    [
      'xvfb',
      'dbus',
      'dbus-x11',
      'systemd', // for busctl
      'openbox',
      'dunst',
      'libnotify-bin',
      'libglib2.0-bin', // for gdbus
      'xfce4-panel',
      'xfconf',
      'xdotool',
      'imagemagick',
      'fonts-inter',
      'fonts-dejavu-core',
    ],
    'xfce4-panel',
  );
}
