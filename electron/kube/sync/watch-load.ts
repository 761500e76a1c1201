import { SECOND } from '../../../shared/time.ts';
import type { Clock } from '../../system/clock.ts';
import type { Channel } from '../transport/channel.ts';

const PERIOD_MS = 30 * SECOND;
/** A watch that brings less than this in a period is not what congests a network. */
const HEAVY_BYTES = 256 * 1024;
/** A burst of changes passes sooner. */
const MOST_CONGESTED_PERIODS = 2;

export class WatchTooHeavy extends Error {
  constructor() {
    super('the objects change faster than the network can carry');
  }
}

/**
 * Notices when the watches of one query bring more than the network can carry. Events are not compressed, and those of
 * 5,000 nodes come to about 1 Mbit/s. Such a watch falls ever further behind while it looks alive.
 */
export class WatchLoad {
  readonly #clock: Clock;
  #periodEnd = -Infinity;
  #bytes = 0;
  #congestedPeriods = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Counts one event. Throws `WatchTooHeavy`. */
  add(bytes: number, channel: Channel): void {
    if (this.#congestedPeriods >= MOST_CONGESTED_PERIODS) {
      this.#congestedPeriods = 0;
      throw new WatchTooHeavy();
    }
    if (this.#clock.now() >= this.#periodEnd) void this.#endPeriod(channel);
    this.#bytes += bytes;
  }

  async #endPeriod(channel: Channel): Promise<void> {
    const heavy = this.#bytes >= HEAVY_BYTES;
    this.#bytes = 0;
    this.#periodEnd = this.#clock.now() + PERIOD_MS;
    const congested = heavy && (await channel.isCongested?.());
    this.#congestedPeriods = congested ? this.#congestedPeriods + 1 : 0;
  }
}
