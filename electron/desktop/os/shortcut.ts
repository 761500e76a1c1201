import { globalShortcut } from 'electron';
import { globalShortcutProblem, notAShortcut } from '../../../shared/global-shortcut.ts';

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
    this.problem = globalShortcutProblem(accelerator, process.platform === 'darwin');
    if (this.problem) return;
    try {
      if (globalShortcut.register(accelerator, this.#pressed)) return;
      this.problem = `The global shortcut ${accelerator} is taken by another program, or this desktop allows no global shortcuts.`;
    } catch {
      this.problem = notAShortcut(accelerator);
    }
  }
}
