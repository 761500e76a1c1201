import { setMaxListeners } from 'node:events';
import { SECOND } from '../../../shared/time.ts';
import type { Clock, Timer } from '../../system/clock.ts';
import type { Pace } from './collection.ts';

/** How often a poll whose result changed is repeated, and the least time between polls that a failure sets off. */
const QUICK_POLL_MS = 3 * SECOND;

interface PollerOptions {
  clock: Clock;
  pace: () => Pace;
  /** Never rejects. Resolves with the server's Retry-After, or 0. */
  poll: (signal: AbortSignal) => Promise<number>;
}

/** Decides when one server is polled. Polls never overlap. */
export class Poller {
  readonly #options: PollerOptions;
  /** Absent before the start and while suspended. */
  #running: AbortController | undefined;
  #polling: AbortSignal | undefined;
  #askedAgain = false;
  #timer: Timer | undefined;
  /** None until the first poll since `start` has ended, so that nothing can put that poll off. */
  #lastEnd: number | undefined;
  #hasPolled = false;
  #retryAfterMs = 0;
  #quickUntil = -Infinity;

  constructor(options: PollerOptions) {
    this.#options = options;
  }

  get started(): boolean {
    return this.#running !== undefined;
  }

  get hasPolled(): boolean {
    return this.#hasPolled;
  }

  /** Another poll follows the one under way at once. */
  get askedAgain(): boolean {
    return this.#askedAgain;
  }

  get confirming(): boolean {
    return this.#options.clock.now() < this.#quickUntil;
  }

  start(delayMs: number): void {
    this.#running = new AbortController();
    setMaxListeners(0, this.#running.signal);
    this.#timer = this.#options.clock.after(delayMs, () => this.pollNow());
  }

  stop(): void {
    this.#running?.abort();
    this.#running = undefined;
    this.#lastEnd = undefined;
    this.#timer?.cancel();
  }

  pollNow(): void {
    const signal = this.#running?.signal;
    if (!signal) return;
    this.#askedAgain = this.#polling === signal;
    if (!this.#askedAgain) void this.#poll(signal);
  }

  pollSoon(): void {
    this.#pollAfter(Math.min(QUICK_POLL_MS, this.#options.pace().intervalMs));
  }

  /** Polls every few seconds for a while, to confirm a change or see it go. */
  confirmFor(ms: number): void {
    this.#quickUntil = this.#options.clock.now() + ms;
    this.reschedule();
  }

  /** After a change of the interval. */
  reschedule(): void {
    if (this.confirming) this.pollSoon();
    else this.#pollAfter(this.#options.pace().intervalMs);
  }

  /** Counted from the end of the last poll. */
  #pollAfter(ms: number): void {
    const { clock, pace } = this.#options;
    if (!this.#running || this.#polling?.aborted === false || this.#lastEnd === undefined || pace().once) return;
    this.#timer?.cancel();
    // Putting the poll off any longer would leave the Leases that it reads looking current.
    const waitMs = Math.max(ms, Math.min(this.#retryAfterMs, pace().intervalMs));
    this.#timer = clock.after(this.#lastEnd + waitMs - clock.now(), () => this.pollNow());
  }

  async #poll(signal: AbortSignal): Promise<void> {
    this.#polling = signal;
    this.#timer?.cancel();
    const retryAfterMs = await this.#options.poll(signal);
    if (signal.aborted) return;
    this.#polling = undefined;
    this.#hasPolled = true;
    this.#retryAfterMs = retryAfterMs;
    this.#lastEnd = this.#options.clock.now();
    if (this.#askedAgain) this.pollNow();
    else this.reschedule();
  }
}
