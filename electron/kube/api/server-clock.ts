import { SECOND } from '../../../shared/time.ts';
import type { Clock } from '../../system/clock.ts';
import type { ApiResponse } from '../transport/exchange.ts';

/** `Date` is cut to the second, and the servers behind one address may differ by a little more. */
const TOLERANCE_MS = 3 * SECOND;

/** The API server's time, from the `Date` headers of its responses. */
export class ServerClock {
  readonly #clock: Clock;
  /** From the monotonic clock, so that setting this machine's clock changes nothing. */
  #offset: number | undefined;
  /** From the wall clock, for when there is no `#offset`. */
  #skew = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  now(): number {
    return Math.round(
      this.#offset === undefined ? this.#clock.wallTime() + this.#skew : this.#clock.now() + this.#offset,
    );
  }

  /** The server wrote the header at some time between the request and its arrival, which on a slow network is long. */
  adjust({ date, sentAt, latencyMs }: ApiResponse): void {
    if (date === undefined) return;
    const [least, most] = [date - sentAt - latencyMs, date - sentAt + TOLERANCE_MS];
    if (this.#offset === undefined || this.#offset < least || this.#offset > most) this.#offset = least;
    this.#skew = this.now() - this.#clock.wallTime();
  }

  /** The monotonic clock may stand still while the machine sleeps, so the wall clock serves until the next response. */
  disconnected(): void {
    this.#offset = undefined;
  }
}
