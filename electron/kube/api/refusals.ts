import { MINUTE } from '../../../shared/time.ts';
import type { Clock } from '../../system/clock.ts';

/** How often to repeat a request that is unlikely to succeed. Each one lands in the cluster's audit log. */
export const RARELY_MS = 10 * MINUTE;
/** A server that is starting answers 403 for a moment, so the first few retries come soon. */
const QUICK_RETRIES = 3;

/** Remembers that one request is forbidden, also across reconnections. */
export class Refusals {
  readonly #clock: Clock;
  #count = 0;
  #retryAt = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** How long until the request may be sent again. */
  get waitMs(): number {
    return Math.max(0, this.#retryAt - this.#clock.now());
  }

  add(): void {
    if (++this.#count > QUICK_RETRIES) this.#retryAt = this.#clock.now() + RARELY_MS;
  }

  allowRetry(): void {
    this.#retryAt = -Infinity;
  }

  clear(): void {
    this.#count = 0;
  }
}
