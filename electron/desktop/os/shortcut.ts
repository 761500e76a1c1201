import { globalShortcut } from 'electron';

/** The key that opens the window from anywhere. */
export class Shortcut {
  problem: string | undefined;
  readonly #pressed: () => void;
  #accelerator: string | undefined;

  constructor(pressed: () => void) {
    this.#pressed = pressed;
  }

  set(accelerator: string | undefined): void {
    if (accelerator === this.#accelerator) return;
    this.#accelerator = accelerator;
    this.problem = undefined;
    globalShortcut.unregisterAll();
    if (accelerator === undefined) return;
    try {
      if (globalShortcut.register(accelerator, this.#pressed)) return;
      this.problem = `${accelerator} is taken by another program, or this desktop allows no global shortcuts.`;
    } catch {
      this.problem = `"${accelerator}" is not a shortcut. Write one like CommandOrControl+Shift+K.`;
    }
  }
}
