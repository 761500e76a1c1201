import type { ClusterDetail, Overview } from '../../../shared/window.ts';
import { coalesce } from '../../system/coalesce.ts';
import type { AppState } from '../app-state.ts';
import type { AppWindow } from './app-window.ts';

const REST_MS = 150;

interface Shown {
  news?: () => ClusterDetail | undefined;
}

/** Keeps an open window current, and does no work for a closed one. */
export class WindowFeed {
  readonly #send: () => void;
  readonly #window: AppWindow;
  #shown: Shown | undefined;

  constructor(window: AppWindow, overview: () => Overview) {
    this.#window = window;
    this.#send = coalesce(() => {
      if (!window.isOpen) return;
      window.send('overview', overview());
      const detail = this.#shown?.news?.();
      if (detail) window.send('detail', detail);
    }, REST_MS);
  }

  refresh(): void {
    if (this.#window.isOpen) this.#send();
  }

  async show(monitoring: AppState, context: string): Promise<ClusterDetail | undefined> {
    // A later call may finish first, and must not be replaced by this one.
    const shown: Shown = (this.#shown = {});
    shown.news = await monitoring.follow(context);
    return shown.news();
  }

  showNone(): void {
    this.#shown = undefined;
  }
}
