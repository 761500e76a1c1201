import pLimit from 'p-limit';
import { AppState, type AppHooks } from './app-state.ts';
import type { Backend } from './backend.ts';

interface Options {
  openBackend: (demo: boolean) => Promise<Backend>;
  hooks: AppHooks;
  /** Called when a new state has taken the place of the old. */
  switched: () => void;
}

/** Holds the one running state: that of the user's clusters, or that of the demo. */
export class DemoSwitch {
  readonly #options: Options;
  readonly #oneAtATime = pLimit(1);
  #state: AppState | undefined;

  constructor(options: Options) {
    this.#options = options;
  }

  /** Absent while the app starts, and once it has begun to quit. */
  get running(): AppState | undefined {
    return this.#state;
  }

  get state(): AppState {
    if (!this.#state) throw new Error('Masthead is starting or quitting.');
    return this.#state;
  }

  set(demo: boolean): Promise<void> {
    return this.#oneAtATime(async () => {
      if (this.#state?.demo === demo) return;
      const backend = await this.#options.openBackend(demo);
      this.#state?.close('demo');
      this.#state = new AppState(backend, this.#options.hooks);
      this.#options.switched();
      this.#state.refresh();
    });
  }

  close(): void {
    this.#state?.close('quit');
    this.#state = undefined;
  }
}
