import { SECOND } from '../../../shared/time.ts';
import { firstObjectRequest, readPage } from '../api/list.ts';
import { objectVersion } from '../api/protobuf.ts';
import type { Query } from '../api/query.ts';
import { watch, type WatchEvent } from '../api/watch.ts';
import { ApiError } from '../transport/failure.ts';
import type { SyncOptions } from './collection.ts';
import type { Freshness } from './freshness.ts';
import type { ObjectCache } from './object-cache.ts';
import { BufferingProbe } from './buffering-probe.ts';
import { WatchLoad } from './watch-load.ts';

const LONG_WATCH_SECONDS = 300;
const CATCH_UP_SECONDS = 1;

/**
 * Runs a mirror's watches, one at a time. Where events arrive at once and the poll would notice a dead socket, a watch
 * lasts for minutes and the objects are current while it is open. Anywhere else only the clean end of a watch shows
 * that nothing was held back or lost, so it lasts one interval.
 */
export class Watcher {
  /** The resourceVersion at which the next watch starts. None when a list is needed. */
  version: string | undefined;
  /** The last watch did not end cleanly, so events may have been missed. */
  interrupted = false;
  isLongWatchOpen = false;
  readonly #query: Query;
  readonly #options: SyncOptions;
  readonly #cache: ObjectCache;
  readonly #freshness: Freshness;
  readonly #load: WatchLoad;

  constructor(query: Query, options: SyncOptions, cache: ObjectCache, freshness: Freshness) {
    this.#query = query;
    this.#options = options;
    this.#cache = cache;
    this.#freshness = freshness;
    this.#load = new WatchLoad(options.client.clock);
  }

  /** Resolves, with how long the watch lasted, only if the server ended it cleanly. */
  async watchFrom(version: string, signal: AbortSignal): Promise<number> {
    const { client, pace } = this.#options;
    if (this.interrupted) await this.#checkSameCluster(version, signal);
    const { connection } = await client.connect(signal);
    const channel = await connection.opened;
    const probe = BufferingProbe.of(connection);
    const [sample] = this.#cache.objects;
    if (channel.multiplexed && sample) probe.runIfDue(client, this.#query, sample.name, signal);

    const long = probe.passed && !this.interrupted;
    const seconds = long ? Math.round(LONG_WATCH_SECONDS * (1 + Math.random())) : this.#shortWatchSeconds();
    const started = client.clock.now();
    let events = 0;
    const opened = (): void => {
      this.isLongWatchOpen = long;
      if (long) this.#freshness.confirm(Infinity);
    };
    const event = (received: WatchEvent, bytes: number): void => {
      events++;
      this.#load.add(bytes, channel);
      this.#cache.apply(received);
      this.version = received.object(objectVersion).version || this.version;
    };
    try {
      await watch(client, this.#query, { version, seconds, signal, unbuffered: long, opened, event });
    } finally {
      if (this.isLongWatchOpen && !signal.aborted) this.#freshness.confirm(0);
      this.isLongWatchOpen = false;
    }
    signal.throwIfAborted();
    const lastedMs = client.clock.now() - started;
    if (events === 0 && lastedMs < 0.9 * SECOND) throw new Error('the watch closes as soon as it opens');
    this.interrupted = false;
    this.#freshness.confirm(pace().intervalMs);
    return lastedMs;
  }

  #shortWatchSeconds(): number {
    if (this.interrupted) return CATCH_UP_SECONDS;
    return Math.min(Math.ceil(this.#options.pace().intervalMs / SECOND), LONG_WATCH_SECONDS);
  }

  /**
   * A cluster that was rebuilt or restored at the same address would accept the watch and stay silent. It shows by a
   * resourceVersion that went back, or by a first object that is not in the cache.
   */
  async #checkSameCluster(version: string, signal: AbortSignal): Promise<void> {
    const page = readPage((await this.#options.client.getInTurn(...firstObjectRequest(this.#query, signal))).body);
    if (!this.#cache.recognises(page) || Number(page.version) < Number(version))
      throw new ApiError(410, 'the cluster was replaced');
  }
}
