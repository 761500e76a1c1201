import { forbidden, loading, stale, type Gap } from '../../objects/gap.ts';
import type { Named } from '../../objects/kind.ts';
import { readPage } from '../api/list.ts';
import { pathOf, type Query } from '../api/query.ts';
import { Refusals } from '../api/refusals.ts';
import { parseJson } from '../api/response.ts';
import type { ApiResponse } from '../transport/exchange.ts';
import { ApiError, statusOf } from '../transport/failure.ts';
import { LIMITS } from '../transport/limits.ts';
import type { Collection, SyncOptions } from './collection.ts';

/** For objects that do not exist in this cluster. */
const ABSENT_EVERY_POLLS = 10;
/** Each list of ComponentStatus makes the server probe every component, and etcd as a whole is in `/readyz`. */
const LIST_EVERY_POLLS = 4;

/** A few objects that are asked for at each poll, because they change all the time or cannot be watched. */
export class Polled implements Collection {
  readonly query: Query;
  readonly readAt = undefined;
  objects: readonly Named[] = [];
  gap: Gap | undefined;
  readonly #options: SyncOptions;
  readonly #refusals: Refusals;
  #reading: AbortController | undefined;
  /** How many objects the last successful read found. */
  #lastCount = 0;
  /** The next read is due this many intervals, and this long, after the last one ended. */
  #next: { after: number; intervals: number; ms: number } | undefined;

  constructor(query: Query, options: SyncOptions) {
    this.query = query;
    this.#options = options;
    this.#refusals = new Refusals(options.client.clock);
    this.gap = loading(query);
  }

  get polling(): boolean {
    return this.#reading !== undefined;
  }

  refresh(confirming: boolean): void {
    if (this.#refusals.waitMs > 0) this.gap = forbidden(this.query);
    if (confirming && this.objects.length > 0) this.#next = undefined;
    if (this.#reading || !this.#isDue()) return;
    this.#reading = new AbortController();
    void this.#read(this.#reading.signal);
  }

  retryNow(): void {
    this.#refusals.allowRetry();
    this.#next = undefined;
  }

  stop(): void {
    this.#reading?.abort();
    this.#reading = undefined;
    this.#next = undefined;
    this.gap = loading(this.query);
  }

  #isDue(): boolean {
    const { client, pace } = this.#options;
    const { after = -Infinity, intervals = 0, ms = 0 } = this.#next ?? {};
    // Half an interval early, so that the poll at which it is due does not just miss it.
    const dueAt = after + Math.max(ms, (intervals - 0.5) * pace().intervalMs);
    return this.#refusals.waitMs === 0 && client.clock.now() >= dueAt;
  }

  async #read(signal: AbortSignal): Promise<void> {
    const {
      kind: { names },
      filter,
    } = this.query;
    const wait = { intervals: 0, ms: 0 };
    try {
      const objects = names
        ? (await Promise.all(names.map((name) => this.#one(name, signal)))).flat()
        : await this.#all(signal);
      signal.throwIfAborted();
      // One that was there a moment ago may be on its way back.
      const absent = objects.length + this.#lastCount === 0;
      this.#lastCount = objects.length;
      wait.intervals = absent ? ABSENT_EVERY_POLLS : (names ?? filter) ? 0 : LIST_EVERY_POLLS;
      this.objects = objects;
      this.gap = undefined;
      this.#refusals.clear();
    } catch (error) {
      if (signal.aborted) return;
      const refused = statusOf(error) === 403;
      this.objects = [];
      this.gap = refused ? forbidden(this.query) : stale(this.query, error);
      if (refused) this.#refusals.add();
      if (error instanceof ApiError) wait.ms = error.retryAfterMs;
    }
    this.#next = { after: this.#options.client.clock.now(), ...wait };
    this.#reading = undefined;
    this.#options.changed();
  }

  async #one(name: string, signal: AbortSignal): Promise<Named[]> {
    // Selectors do not apply to a single object.
    const response = await this.#get(pathOf(this.query).replace(/\?.*|$/, `/${name}`), signal);
    return response ? [this.#dated(this.query.kind.codec.fromJson(parseJson(response.body)), response)] : [];
  }

  async #all(signal: AbortSignal): Promise<Named[]> {
    const response = await this.#get(pathOf(this.query), signal);
    return response
      ? readPage(response.body).items.map((item) => this.#dated(item(this.query.kind.codec), response))
      : [];
  }

  #dated(object: Named, { date }: ApiResponse): Named & { observedAt: number } {
    return { ...object, observedAt: date ?? this.#options.client.now() };
  }

  async #get(path: string, signal: AbortSignal): Promise<ApiResponse | undefined> {
    try {
      return await this.#options.client.get(path, { signal, mostBytes: LIMITS.watchEventBytes });
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }
}
