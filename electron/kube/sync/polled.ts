import { forbidden, loading, stale, type Gap } from '../../objects/gap.ts';
import type { Named } from '../../objects/kind.ts';
import { readPage } from '../api/list.ts';
import { pathOf, type Query } from '../api/query.ts';
import { parseJson } from '../api/response.ts';
import type { ApiResponse } from '../transport/exchange.ts';
import { ApiError, statusOf } from '../transport/failure.ts';
import { LIMITS } from '../transport/limits.ts';
import { RARELY_MS, REFUSALS_BEFORE_RESTING, type Collection, type SyncOptions } from './collection.ts';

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
  #reading: AbortController | undefined;
  #restUntil = 0;
  #refusals = 0;

  constructor(query: Query, options: SyncOptions) {
    this.query = query;
    this.#options = options;
    this.gap = loading(query);
  }

  get polling(): boolean {
    return this.#reading !== undefined;
  }

  refresh(confirming: boolean): void {
    if (confirming && this.objects.length > 0) this.hurry();
    if (this.#reading || this.#options.client.clock.now() < this.#restUntil) return;
    this.#reading = new AbortController();
    void this.#read(this.#reading.signal);
  }

  hurry(): void {
    this.#restUntil = 0;
  }

  stop(): void {
    this.#reading?.abort();
    this.#reading = undefined;
    this.#restUntil = 0;
    this.gap = loading(this.query);
  }

  async #read(signal: AbortSignal): Promise<void> {
    const { names } = this.query.kind;
    let restMs: number;
    try {
      const objects = names
        ? (await Promise.all(names.map((name) => this.#one(name, signal)))).flat()
        : await this.#all(signal);
      signal.throwIfAborted();
      // One that was there a moment ago may be on its way back.
      const absent = objects.length + this.objects.length === 0;
      const everyPolls = absent ? ABSENT_EVERY_POLLS : names ? 0 : LIST_EVERY_POLLS;
      restMs = (everyPolls - 0.5) * this.#options.pace().intervalMs;
      this.objects = objects;
      this.gap = undefined;
      this.#refusals = 0;
    } catch (error) {
      if (signal.aborted) return;
      const refused = statusOf(error) === 403;
      this.objects = [];
      this.gap = refused ? forbidden(this.query) : stale(this.query, error);
      const lasting = refused && ++this.#refusals > REFUSALS_BEFORE_RESTING;
      restMs = lasting ? RARELY_MS : error instanceof ApiError ? error.retryAfterMs : 0;
    }
    this.#restUntil = this.#options.client.clock.now() + restMs;
    this.#reading = undefined;
    this.#options.changed();
  }

  async #one(name: string, signal: AbortSignal): Promise<Named[]> {
    const response = await this.#get(`/${name}`, signal);
    if (!response) return [];
    const object = {
      ...this.query.kind.codec.fromJson(parseJson(response.body)),
      observedAt: response.date ?? this.#options.client.now(),
    };
    return [object];
  }

  async #all(signal: AbortSignal): Promise<Named[]> {
    const response = await this.#get('', signal);
    return response ? readPage(response.body).items.map((item) => item(this.query.kind.codec)) : [];
  }

  async #get(suffix: string, signal: AbortSignal): Promise<ApiResponse | undefined> {
    try {
      return await this.#options.client.get(pathOf(this.query) + suffix, { signal, mostBytes: LIMITS.watchEventBytes });
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }
}
