import { withoutSecrets } from '../../shared/redact.ts';
import { HOUR } from '../../shared/time.ts';
import type { Log } from '../system/log.ts';

const MOST_SHOWN = 5;
/** Long enough to be seen after a night, for a problem that does not come back. */
const SHOWN_MS = 12 * HOUR;

/** Masthead's own problems: logged once, and shown in the menu and the window. */
export class AppWarnings {
  readonly #log: Log;
  readonly #changed: () => void;
  readonly #lastAt = new Map<string, number>();

  constructor(log: Log, changed: () => void) {
    this.#log = log;
    this.#changed = changed;
  }

  get shown(): string[] {
    return [...this.#lastAt].filter(([, at]) => performance.now() - at < SHOWN_MS).map(([problem]) => problem);
  }

  /** True if it is new. `detail` goes to the log only. */
  report(problem: string, detail?: string): boolean {
    const safe = withoutSecrets(problem);
    const fresh = !this.shown.includes(safe);
    this.#lastAt.set(safe, performance.now());
    for (const old of [...this.#lastAt.keys()].slice(0, -MOST_SHOWN)) this.#lastAt.delete(old);
    if (fresh) {
      this.#log.write(detail ?? problem);
      this.#changed();
    }
    return fresh;
  }
}
