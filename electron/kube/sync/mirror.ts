import { setMaxListeners } from 'node:events';
import { HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { forbidden, type Gap } from '../../objects/gap.ts';
import type { Named } from '../../objects/kind.ts';
import { Backoff } from '../../system/backoff.ts';
import { sleep, type Clock } from '../../system/clock.ts';
import { listAll } from '../api/list.ts';
import { PageSize } from '../api/page-size.ts';
import type { Query } from '../api/query.ts';
import { RARELY_MS, Refusals } from '../api/refusals.ts';
import { ApiError, isTimeout, statusOf } from '../transport/failure.ts';
import { OverLimit } from '../transport/limits.ts';
import type { Collection, SyncOptions } from './collection.ts';
import { Freshness } from './freshness.ts';
import { ObjectCache } from './object-cache.ts';
import { WatchTooHeavy } from './watch-load.ts';
import { Watcher } from './watcher.ts';

/** After this many failures in a row, a list is reported as failed and a watch is replaced by lists. */
const MOST_FAILURES = 3;
/** A 403 or a 404 is retried this many times more slowly than other failures. */
const REFUSAL_BACKOFF_FACTOR = 5;
/** Where lists replace watches, the wait is 50 times as long as the last list took, but at most 10 min. */
const LIST_PERIOD_FACTOR = 50;
const OLDEST_LIST_MS = 10 * MINUTE;
/** Each new try congests the network for a minute. */
const HEAVY_WATCH_PAUSE_MS = HOUR;
const RELIST_SPREAD_FACTOR = 10;

/** One collection, kept current by list and watch. This class decides which comes next, and when. */
export class Mirror implements Collection {
  readonly query: Query;
  readonly polling = false;
  readonly #options: SyncOptions;
  readonly #clock: Clock;
  readonly #cache: ObjectCache;
  readonly #freshness: Freshness;
  readonly #watcher: Watcher;
  readonly #refusals: Refusals;
  readonly #pageSize: PageSize;
  readonly #backoff = new Backoff(800, 30 * SECOND);
  /** Present while lists replace watches: when the last one ended. */
  #listed: { at: number; wallTime: number } | undefined;
  #listTookMs = 0;
  #watchFailures = 0;
  #noWatchUntil: number;
  #running: AbortController | undefined;
  #waiting: AbortController | undefined;

  constructor(query: Query, options: SyncOptions) {
    this.query = query;
    this.#options = options;
    this.#clock = options.client.clock;
    this.#cache = new ObjectCache(query.kind.codec, options.changed);
    this.#freshness = new Freshness(query, options);
    this.#watcher = new Watcher(query, options, this.#cache, this.#freshness);
    this.#refusals = new Refusals(this.#clock);
    this.#pageSize = new PageSize(options.pace().once);
    // GKE's Connect gateway allows ten active streams for a whole project, which everyone's kubectl needs.
    const listsOnly = options.client.gateway === 'gke-connect' || query.kind.listEveryMs !== undefined;
    this.#noWatchUntil = listsOnly ? Infinity : -Infinity;
  }

  get objects(): readonly Named[] {
    return this.#cache.objects;
  }

  get gap(): Gap | undefined {
    return this.#freshness.gap;
  }

  get readAt(): number | undefined {
    return this.#watcher.isLongWatchOpen ? undefined : this.#listed?.wallTime;
  }

  refresh(): void {
    if (this.#running) {
      // The interval may have been shortened since the wait for the next list began.
      if (this.#listed && !this.gap && this.#backoff.failures === 0 && this.#untilNextListMs() <= 0)
        this.#waiting?.abort();
      return;
    }
    this.#running = new AbortController();
    setMaxListeners(0, this.#running.signal);
    this.#backoff.reset();
    this.#watchFailures = 0;
    if (this.#refusals.waitMs > 0) this.#freshness.set(forbidden(this.query));
    void this.#run(this.#running.signal);
  }

  retryNow(): void {
    this.#backoff.reset();
    this.#refusals.allowRetry();
    this.#waiting?.abort();
  }

  stop(): void {
    this.#waiting?.abort();
    this.#running?.abort();
    this.#running = undefined;
    this.#watcher.interrupted = true;
    this.#freshness.reset();
  }

  /** Each step returns how long to wait before the next. */
  async #run(signal: AbortSignal): Promise<void> {
    const isStopped = (): boolean => signal.aborted;
    let waitMs = this.#refusals.waitMs;
    while (waitMs < Infinity && !isStopped()) {
      if (waitMs > 0) await sleep(this.#clock, waitMs, (this.#waiting = new AbortController()).signal);
      if (isStopped()) return;
      const { version } = this.#watcher;
      try {
        waitMs = await (version === undefined ? this.#list(signal) : this.#watch(version, signal));
      } catch (error) {
        if (isStopped()) return;
        this.#freshness.lastError = error;
        waitMs = version === undefined ? this.#afterListFailure(error) : this.#afterWatchFailure(error);
        if (error instanceof ApiError) waitMs = Math.max(waitMs, error.retryAfterMs);
        else this.#options.failed(error);
        // The verdict must not wait out a long Retry-After.
        if (this.gap?.cause === 'loading' && waitMs > this.#options.client.timeoutMs) this.#freshness.markStale();
      }
    }
  }

  async #list(signal: AbortSignal): Promise<number> {
    const { client, pace } = this.#options;
    const { objects, version, tookMs } = await listAll(client, this.query, this.#pageSize, signal);
    signal.throwIfAborted();
    this.#cache.replace(objects);
    this.#listTookMs = tookMs;
    this.#watcher.interrupted = false;
    this.#backoff.reset();
    this.#refusals.clear();
    if (pace().once) {
      this.#freshness.confirm(Infinity);
      return Infinity;
    }
    const mayWatch = this.#clock.now() >= this.#noWatchUntil;
    const listing = !mayWatch || this.#watchFailures >= MOST_FAILURES;
    this.#listed = listing ? { at: this.#clock.now(), wallTime: this.#clock.wallTime() } : undefined;
    this.#freshness.confirm(listing ? this.#untilNextListMs() + tookMs : pace().intervalMs);
    if (!mayWatch) return this.#untilNextListMs();
    this.#watcher.version = version;
    return 0;
  }

  async #watch(version: string, signal: AbortSignal): Promise<number> {
    const lastedMs = await this.#watcher.watchFrom(version, signal);
    this.#watchFailures = 0;
    this.#backoff.reset();
    this.#listed = undefined;
    // A proxy that ends a watch after each event must not set the request rate.
    return SECOND - lastedMs;
  }

  #afterListFailure(error: unknown): number {
    const status = statusOf(error);
    if (status === 403 || status === 404) return this.#afterRefusal(status);
    const waitMs = this.#backoff.next();
    const tooLarge = error instanceof OverLimit;
    // A first list gets a few quick tries before the verdict is given without it.
    const triesLeft = this.gap?.cause !== 'stale' && this.#backoff.failures < MOST_FAILURES;
    if (tooLarge || isTimeout(error) || !triesLeft) this.#freshness.markStale();
    return tooLarge ? RARELY_MS : waitMs;
  }

  #afterRefusal(status: 403 | 404): number {
    this.#cache.replace(new Map());
    this.#listed = undefined;
    if (status === 403) {
      this.#refusals.add();
      this.#freshness.set(forbidden(this.query));
    } else if (this.query.kind.optional) {
      // A group can be served without this one of its kinds.
      this.#freshness.confirm(Infinity);
      return RARELY_MS;
    } else this.#freshness.markStale();
    return this.#refusals.waitMs || this.#backoff.next() * REFUSAL_BACKOFF_FACTOR;
  }

  #afterWatchFailure(error: unknown): number {
    const status = statusOf(error);
    this.#watcher.interrupted = true;
    // Listing would only add to the load of a server that asks for less.
    if (status === 429) {
      if (this.gap) this.#freshness.markStale();
      return this.#backoff.next();
    }
    const cannotWatch = status === 403 || status === 405 || error instanceof WatchTooHeavy;
    if (cannotWatch)
      this.#noWatchUntil = this.#clock.now() + (error instanceof WatchTooHeavy ? HEAVY_WATCH_PAUSE_MS : RARELY_MS);
    const mustList = cannotWatch || status === 404 || status === 410 || error instanceof OverLimit;
    if (++this.#watchFailures < MOST_FAILURES && !mustList && !this.#listed) return this.#backoff.next();
    this.#watcher.version = undefined;
    if (this.#listed && !this.gap) {
      // A long watch that opened and then failed has used up the time that the last list was good for.
      const waitMs = Math.max(0, this.#untilNextListMs());
      this.#freshness.confirm(waitMs + this.#listTookMs);
      return waitMs;
    }
    // Everyone's watch expires at once when a server restarts. The list should still end before the objects are stale.
    return Math.random() * Math.min(RELIST_SPREAD_FACTOR * this.#listTookMs, this.#freshness.graceMs / 2);
  }

  #untilNextListMs(): number {
    const stretchedMs = Math.min(LIST_PERIOD_FACTOR * this.#listTookMs, OLDEST_LIST_MS);
    const { listEveryMs = 0 } = this.query.kind;
    const periodMs = Math.max(this.#options.pace().intervalMs, listEveryMs, stretchedMs, this.#listTookMs);
    return (this.#listed?.at ?? -Infinity) + periodMs - this.#clock.now();
  }
}
