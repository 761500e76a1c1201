import type { Gap } from '../../objects/cluster-objects.ts';
import type { Named } from '../../objects/kinds.ts';
import { ApiError, statusOf } from '../transport/failure.ts';
import { LIMITS } from '../transport/limits.ts';
import { readPage } from '../api/list.ts';
import { RARELY_MS, type MirrorHost } from './mirror.ts';
import { forbidden, kindOf, loading, pathOf, stale, type Collection, type Query } from '../api/query.ts';
import { parseJson } from '../api/response.ts';
import type { ApiResponse } from '../transport/exchange.ts';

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
  readonly #host: MirrorHost;
  #reading: AbortController | undefined;
  #restUntil = 0;

  constructor(query: Query, host: MirrorHost) {
    this.query = query;
    this.#host = host;
    this.gap = loading(query);
  }

  get busy(): boolean {
    return this.#reading !== undefined;
  }

  refresh(): void {
    if (this.#reading || Date.now() < this.#restUntil) return;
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
    const { names } = kindOf(this.query);
    let restMs: number;
    try {
      const objects = names
        ? (await Promise.all(names.map((name) => this.#one(name, signal)))).flat()
        : await this.#all(signal);
      signal.throwIfAborted();
      // One that was there a moment ago may be on its way back.
      const absent = objects.length + this.objects.length === 0;
      const everyPolls = absent ? ABSENT_EVERY_POLLS : names ? 0 : LIST_EVERY_POLLS;
      restMs = (everyPolls - 0.5) * this.#host.pace().intervalMs;
      this.objects = objects;
      this.gap = undefined;
    } catch (error) {
      if (signal.aborted) return;
      const refused = statusOf(error) === 403;
      this.objects = [];
      this.gap = refused ? forbidden(this.query) : stale(this.query, error);
      restMs = refused ? RARELY_MS : error instanceof ApiError ? error.retryAfterMs : 0;
    }
    this.#restUntil = Date.now() + restMs;
    this.#reading = undefined;
    this.#host.changed();
  }

  async #one(name: string, signal: AbortSignal): Promise<Named[]> {
    const reply = await this.#get(`/${name}`, signal);
    if (!reply) return [];
    const object = {
      ...kindOf(this.query).codec.fromJson(parseJson(reply.body)),
      observedAt: reply.date ?? this.#host.client.now(),
    };
    return [object];
  }

  async #all(signal: AbortSignal): Promise<Named[]> {
    const reply = await this.#get('', signal);
    return reply ? readPage(reply.body).items.map((item) => item(kindOf(this.query).codec)) : [];
  }

  async #get(suffix: string, signal: AbortSignal): Promise<ApiResponse | undefined> {
    try {
      return await this.#host.client.get(pathOf(this.query) + suffix, { signal, mostBytes: LIMITS.watchEventBytes });
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }
}
