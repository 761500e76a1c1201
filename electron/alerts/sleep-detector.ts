import { MINUTE, SECOND } from '../../shared/time.ts';
import type { Clock } from '../system/clock.ts';

/** The time service corrects the wall clock by less than this. */
const LEAST_JUMP_MS = 10 * SECOND;
/** Readings come at least once a minute while the machine is awake. */
const LONGEST_GAP_MS = 2 * MINUTE;
const DOUBT_MS = 10 * MINUTE;

interface Reading {
  /** The machine may have slept since the last reading without saying so. */
  slept: boolean;
  /** The wall time, less any jump ahead that is still in doubt. */
  wallTime: number;
}

/**
 * Sleep that the system did not announce looks just like a wall clock that is set ahead. So either one counts as
 * sleep at once, which only delays a notification, and as time that has passed only once the new time has lasted.
 */
export class SleepDetector {
  readonly #clock: Clock;
  #last: { now: number; offset: number };
  /** The wall time less the monotonic time. */
  #trustedOffset: number;
  #jumpedAt = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#last = this.#measure();
    this.#trustedOffset = this.#last.offset;
  }

  /** After sleep that was announced, which explains any jump. */
  woke(): void {
    this.#last = this.#measure();
    this.#jumpedAt = -Infinity;
  }

  read(): Reading {
    const before = this.#last;
    const { now, offset } = (this.#last = this.#measure());
    const jumped = offset - before.offset > LEAST_JUMP_MS;
    if (jumped) this.#jumpedAt = now;
    if (offset < this.#trustedOffset || now - this.#jumpedAt >= DOUBT_MS) this.#trustedOffset = offset;
    // On some systems the monotonic clock runs on through sleep.
    return { slept: jumped || now - before.now > LONGEST_GAP_MS, wallTime: Math.round(now + this.#trustedOffset) };
  }

  #measure(): { now: number; offset: number } {
    const now = this.#clock.now();
    return { now, offset: this.#clock.wallTime() - now };
  }
}
