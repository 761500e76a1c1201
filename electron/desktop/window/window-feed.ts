import type { ClusterDetail, Overview } from '../../../shared/window.ts';
import type { DetailUpdates } from '../../app/cluster-detail.ts';
import { coalesce } from '../../system/coalesce.ts';
import type { AppWindow } from './app-window.ts';

const REST_MS = 150;

interface Shown {
  updates?: DetailUpdates;
}

/** Keeps an open window current, and does no work for a closed one. */
export class WindowFeed {
  readonly #send: () => void;
  readonly #window: AppWindow;
  #shown: Shown | undefined;

  constructor(window: AppWindow, currentOverview: () => Overview | undefined) {
    this.#window = window;
    this.#send = coalesce(() => {
      const overview = window.isOpen && currentOverview();
      if (!overview) return;
      window.send('overview', overview);
      const detail = this.#shown?.updates?.();
      if (detail) window.send('detail', detail);
    }, REST_MS);
  }

  refresh(): void {
    if (this.#window.isOpen) this.#send();
  }

  async show(loading: Promise<DetailUpdates>): Promise<ClusterDetail | undefined> {
    // A later call may finish first, and must not be replaced by this one.
    const shown: Shown = (this.#shown = {});
    shown.updates = await loading;
    return shown.updates();
  }

  showNone(): void {
    this.#shown = undefined;
  }
}
