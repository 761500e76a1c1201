import { kindKey } from '../../objects/kind.ts';
import { pathOf, type Query } from '../api/query.ts';
import type { Collection, SyncOptions } from './collection.ts';
import { Mirror } from './mirror.ts';
import { Polled } from './polled.ts';

/** Two kinds can have one path and keep different fields or objects. */
const keyOf = (query: Query): string => `${kindKey(query.kind)} ${pathOf(query)}`;

/** The collections that the readers of one cluster want. Readers that want the same share it. */
export class Collections {
  readonly #options: SyncOptions;
  readonly #wanted = new Map<object, Set<string>>();
  readonly #byKey = new Map<string, Collection>();
  #running = false;

  constructor(options: SyncOptions) {
    this.#options = options;
  }

  get running(): boolean {
    return this.#running;
  }

  get polling(): boolean {
    return [...this.#byKey.values()].some(({ polling }) => polling);
  }

  get(query: Query): Collection | undefined {
    return this.#byKey.get(keyOf(query));
  }

  /** Replaces what `reader` wants kept current. */
  want(reader: object, queries: readonly Query[]): Collection[] {
    const collections = queries.map((query) => this.get(query) ?? this.#add(query));
    if (queries.length > 0) this.#wanted.set(reader, new Set(queries.map(keyOf)));
    else this.#wanted.delete(reader);
    const wanted = [...this.#wanted.values()];
    for (const [key, collection] of this.#byKey) {
      if (!wanted.some((keys) => keys.has(key)) && this.#byKey.delete(key)) collection.stop();
    }
    return collections;
  }

  refresh(confirming: boolean): void {
    this.#running = true;
    for (const collection of this.#byKey.values()) collection.refresh(confirming);
  }

  retryNow(): void {
    for (const collection of this.#byKey.values()) collection.retryNow();
  }

  stop(): void {
    this.#running = false;
    for (const collection of this.#byKey.values()) collection.stop();
  }

  #add(query: Query): Collection {
    const collection = new (query.kind.polled ? Polled : Mirror)(query, this.#options);
    this.#byKey.set(keyOf(query), collection);
    if (this.#running) collection.refresh(false);
    return collection;
  }
}
