import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../../../shared/time.ts';
import { loading, stale, type Gap } from '../../objects/gap.ts';
import type { Timer } from '../../system/clock.ts';
import type { Query } from '../api/query.ts';
import type { SyncOptions } from './collection.ts';

const LEAST_GRACE_MS = 3 * SECOND;

/** Whether a mirror's objects can be trusted. They turn stale by themselves unless they are confirmed in time. */
export class Freshness {
  gap: Gap | undefined;
  /** The reason to give if they turn stale. */
  lastError: unknown;
  readonly #query: Query;
  readonly #options: SyncOptions;
  #expiry: Timer | undefined;

  constructor(query: Query, options: SyncOptions) {
    this.#query = query;
    this.#options = options;
    this.gap = loading(query);
  }

  /** How late a confirmation may be, which leaves time to replace a broken watch. */
  get graceMs(): number {
    return Math.max(LEAST_GRACE_MS, this.#options.pace().intervalMs / 2);
  }

  /** The objects are current now, and the next confirmation is due in `dueMs`. */
  confirm(dueMs: number): void {
    this.set(undefined);
    if (dueMs === Infinity) return;
    this.lastError = 'no updates are arriving from the server';
    this.#expiry = this.#options.client.clock.after(dueMs + this.graceMs, () => this.markStale());
  }

  markStale(): void {
    this.set(stale(this.#query, this.lastError));
  }

  set(gap: Gap | undefined): void {
    this.#expiry?.cancel();
    if (isDeepStrictEqual(gap, this.gap)) return;
    this.gap = gap;
    this.#options.changed();
  }

  /** Back to loading. Whoever stops the mirror tells the readers. */
  reset(): void {
    this.#expiry?.cancel();
    this.gap = loading(this.#query);
  }
}
