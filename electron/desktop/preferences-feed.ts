import { app } from 'electron';
import type { Preferences } from '../../shared/window.ts';
import type { SettingsSource } from '../app/settings-source.ts';
import { CHECKS } from '../checks/check-list.ts';
import { launchesAtLogin } from './os/login-item.ts';
import { Shortcut } from './os/shortcut.ts';
import type { AppWindow } from './window/app-window.ts';

/** Carries the settings to the global shortcut and to the window. */
export class PreferencesFeed {
  readonly #window: AppWindow;
  readonly #file: string;
  readonly #store: () => SettingsSource;
  readonly #shortcut: Shortcut;

  constructor(window: AppWindow, file: string, store: () => SettingsSource) {
    this.#window = window;
    this.#file = file;
    this.#store = store;
    this.#shortcut = new Shortcut(() => window.toggle());
  }

  current(): Preferences {
    const { settings, problem } = this.#store();
    return {
      settings,
      problem,
      file: this.#file,
      checks: CHECKS.map(({ id, title }) => ({ id, title })),
      launchAtLogin: launchesAtLogin(),
      shortcutProblem: this.#shortcut.problem,
      version: app.getVersion(),
      platform: process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux',
    };
  }

  refresh(): void {
    this.#shortcut.set(this.#store().settings.shortcut);
    if (this.#window.isOpen) this.#window.send('preferences', this.current());
  }
}
