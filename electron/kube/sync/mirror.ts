import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../../../shared/time.ts';
import { shape } from '../../objects/codec.ts';
import { forbidden, loading, stale, type Gap } from '../../objects/gap.ts';
import type { Named } from '../../objects/kind.ts';
import { metadata } from '../../objects/metadata.ts';
import { Backoff } from '../../system/backoff.ts';
import { sleep, type Timer } from '../../system/clock.ts';
import { checkCount, keyOf, listAll, METADATA_ONLY, readPage } from '../api/list.ts';
import { objectVersion } from '../api/protobuf.ts';
import { pathOf, type Query } from '../api/query.ts';
import { testStreaming, watch, type WatchEvent } from '../api/watch.ts';
import { ApiError, isTimeout, statusOf } from '../transport/failure.ts';
import { OverLimit } from '../transport/limits.ts';
import { RARELY_MS, REFUSALS_BEFORE_RESTING, type Collection, type SyncOptions } from './collection.ts';

const REFUSAL_FACTOR = 5;
const LONG_WATCH_SECONDS = 300;
/** The least time allowed for replacing a watch before its mirror counts as stale. */
const LEAST_SLACK_MS = 3 * SECOND;
const FAILURES_BEFORE_GIVING_WAY = 3;
/** Where listing replaces watching, it takes at most 2% of the time. */
const LISTING_REST_FACTOR = 50;
const RELIST_SPREAD_FACTOR = 10;

const identity = shape(metadata);

/** One collection, kept current by list and watch, and honest about when it is not. */
export class Mirror implements Collection {
  readonly query: Query;
  gap: Gap | undefined;
  readAt: number | undefined;
  readonly polling = false;
  readonly #options: SyncOptions;
  readonly #backoff = new Backoff(800, 30 * SECOND);
  #byKey = new Map<string, Named>();
  #array: readonly Named[] | undefined;
  /** Where the next watch starts; none when a list is needed. */
  #version: string | undefined;
  /** Events may have been missed since the last list or watch. */
  #behind = false;
  #listedAt = 0;
  #listTookMs = 0;
  #watchFailures = 0;
  #noWatchUntil = 0;
  #lastError: unknown;
  #running: AbortController | undefined;
  #resting: AbortController | undefined;
  #expiry: Timer | undefined;

  constructor(query: Query, options: SyncOptions) {
    this.query = query;
    this.#options = options;
    this.gap = loading(query);
  }

  get objects(): readonly Named[] {
    return (this.#array ??= [...this.#byKey.values()]);
  }

  refresh(): void {
    if (this.#running) return;
    this.#running = new AbortController();
    setMaxListeners(0, this.#running.signal);
    this.#backoff.reset();
    this.#watchFailures = 0;
    void this.#run(this.#running.signal);
  }

  hurry(): void {
    this.#backoff.reset();
    this.#resting?.abort();
  }

  stop(): void {
    this.#resting?.abort();
    this.#running?.abort();
    this.#running = undefined;
    this.#expiry?.cancel();
    this.#behind = true;
    this.gap = loading(this.query);
  }

  async #run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const version = this.#version;
      let restMs: number;
      try {
        restMs = await (version === undefined ? this.#list(signal) : this.#watch(version, signal));
      } catch (error) {
        if (this.#running?.signal !== signal) return;
        this.#lastError = error;
        restMs = version === undefined ? this.#afterListFailure(error) : this.#afterWatchFailure(error);
        if (error instanceof ApiError) restMs = Math.max(restMs, error.retryAfterMs);
        else this.#options.failed(error);
        // The verdict must not wait out a long Retry-After.
        if (this.gap?.cause === 'loading' && restMs > this.#options.client.timeoutMs)
          this.#setGap(stale(this.query, error));
      }
      if (restMs === Infinity) return;
      if (restMs <= 0 || this.#running?.signal !== signal) continue;
      this.#resting = new AbortController();
      await sleep(this.#options.client.clock, restMs, this.#resting.signal);
    }
  }

  /** Each step gives the time to rest before the next. */
  async #list(signal: AbortSignal): Promise<number> {
    const { objects, version, tookMs } = await listAll(this.#options.client, this.query, signal);
    signal.throwIfAborted();
    this.#replace(objects);
    this.#listTookMs = tookMs;
    this.#behind = false;
    this.#backoff.reset();
    const listing =
      this.#watchFailures >= FAILURES_BEFORE_GIVING_WAY || this.#options.client.clock.now() < this.#noWatchUntil;
    this.readAt = listing ? this.#options.client.clock.wallTime() : undefined;
    this.#listedAt = this.#options.client.clock.now();
    if (this.#options.pace().once) {
      this.#vouch(Infinity);
      return Infinity;
    }
    this.#vouch(listing ? this.#listEveryMs() + tookMs : this.#options.pace().intervalMs);
    if (this.#options.client.clock.now() < this.#noWatchUntil) return this.#listEveryMs();
    this.#version = version;
    return 0;
  }

  async #watch(version: string, signal: AbortSignal): Promise<number> {
    const { client, pace } = this.#options;
    if (this.#behind && (await this.#wasReplaced(version, signal))) throw new ApiError(410, 'the cluster was replaced');
    const { connection } = await client.connect(signal);
    const { multiplexed } = await connection.opened;
    const [sample] = this.#byKey.values();
    if (multiplexed && connection.streaming === 'untested' && sample)
      void testStreaming(client, connection, this.query, sample.name, signal);

    // Only the clean end of a watch proves that nothing was held back or lost, so unless the link vouches for it, a
    // watch lasts one interval; and after a break, just long enough to deliver what was missed.
    const long = multiplexed && connection.streaming === 'proven' && !this.#behind;
    const short = this.#behind ? 1 : Math.min(Math.ceil(pace().intervalMs / SECOND), LONG_WATCH_SECONDS);
    const seconds = long ? Math.round(LONG_WATCH_SECONDS * (1 + Math.random())) : short;
    const started = this.#options.client.clock.now();
    let events = 0;
    const opened = (): void => {
      if (long) this.#vouch(Infinity);
    };
    const event = (received: WatchEvent): void => {
      events++;
      this.#apply(received);
    };
    try {
      await watch(client, this.query, { version, seconds, signal, opened, event });
    } finally {
      if (long && !this.gap) this.#vouch(0);
    }
    signal.throwIfAborted();
    const lastedMs = this.#options.client.clock.now() - started;
    if (events === 0 && lastedMs < 0.9 * SECOND) throw new Error('the watch closes as soon as it opens');
    this.#behind = false;
    this.#watchFailures = 0;
    this.#backoff.reset();
    this.readAt = undefined;
    this.#vouch(pace().intervalMs);
    // A proxy that ends a watch after each event must not set the request rate.
    return SECOND - lastedMs;
  }

  /**
   * A cluster that was rebuilt or restored at the same address would accept the watch and stay silent. It shows by a
   * version that went back, or by a first object that the mirror does not know.
   */
  async #wasReplaced(version: string, signal: AbortSignal): Promise<boolean> {
    const { body } = await this.#options.client.get(`${pathOf(this.query)}?limit=1`, { signal, accept: METADATA_ONLY });
    const page = readPage(body);
    const first = page.items[0]?.(identity);
    const known = first && this.#byKey.get(keyOf(first));
    const same = first ? known !== undefined && known.createdAt === first.createdAt : this.#byKey.size === 0;
    return !same || Number(page.version) < Number(version);
  }

  #afterListFailure(error: unknown): number {
    const status = statusOf(error);
    if (status === 403 || status === 404) {
      this.#replace(new Map());
      this.#expiry?.cancel();
      // A group can be served without this one of its kinds.
      const absent = status === 404 && this.query.kind.optional;
      this.#setGap(absent ? undefined : status === 403 ? forbidden(this.query) : stale(this.query, error));
      const lasting = absent || (status === 403 && this.#backoff.failures >= REFUSALS_BEFORE_RESTING);
      return lasting ? RARELY_MS : this.#backoff.next() * REFUSAL_FACTOR;
    }
    const restMs = this.#backoff.next();
    const hopeless = error instanceof OverLimit;
    // A first list gets a few quick tries before the verdict is given without it.
    const patient = this.gap?.cause !== 'stale' && this.#backoff.failures < FAILURES_BEFORE_GIVING_WAY;
    if (hopeless || isTimeout(error) || !patient) this.#setGap(stale(this.query, error));
    return hopeless ? RARELY_MS : restMs;
  }

  #afterWatchFailure(error: unknown): number {
    const status = statusOf(error);
    this.#behind = true;
    // Listing would only add to the load of a server that asks for less.
    if (status === 429) {
      if (this.gap) this.#setGap(stale(this.query, error));
      return this.#backoff.next();
    }
    if (status === 403 || status === 405) this.#noWatchUntil = this.#options.client.clock.now() + RARELY_MS;
    const failures = ++this.#watchFailures;
    if (this.readAt !== undefined) {
      this.#version = undefined;
      return this.#listedAt + this.#listEveryMs() - this.#options.client.clock.now();
    }
    const mustList = [403, 404, 405, 410].includes(status ?? 0) || error instanceof OverLimit;
    if (!mustList && failures < FAILURES_BEFORE_GIVING_WAY) return this.#backoff.next();
    this.#version = undefined;
    // Everyone's watch expires at once when a server restarts.
    return Math.random() * RELIST_SPREAD_FACTOR * this.#listTookMs;
  }

  #listEveryMs(): number {
    return Math.max(this.#options.pace().intervalMs, LISTING_REST_FACTOR * this.#listTookMs);
  }

  /** The objects are current now, and the next proof of that is due in `dueMs`. */
  #vouch(dueMs: number): void {
    this.#expiry?.cancel();
    this.#setGap(undefined);
    if (dueMs === Infinity) return;
    this.#lastError = 'no changes are coming through';
    const slackMs = Math.max(LEAST_SLACK_MS, this.#options.pace().intervalMs / 2);
    this.#expiry = this.#options.client.clock.after(dueMs + slackMs, () =>
      this.#setGap(stale(this.query, this.#lastError)),
    );
  }

  #setGap(gap: Gap | undefined): void {
    if (isDeepStrictEqual(gap, this.gap)) return;
    this.gap = gap;
    this.#options.changed();
  }

  #replace(objects: Map<string, Named>): void {
    this.#byKey = objects;
    this.#touch();
  }

  #touch(): void {
    this.#array = undefined;
    this.#options.changed();
  }

  #apply({ type, object }: WatchEvent): void {
    if (type !== 'BOOKMARK') {
      const trimmed = object(this.query.kind.codec);
      const key = keyOf(trimmed);
      if (type === 'DELETED') {
        if (this.#byKey.delete(key)) this.#touch();
      } else if (!isDeepStrictEqual(this.#byKey.get(key), trimmed)) {
        checkCount(this.#byKey.size);
        this.#byKey.set(key, trimmed);
        this.#touch();
      }
    }
    this.#version = object(objectVersion).version || this.#version;
  }
}
