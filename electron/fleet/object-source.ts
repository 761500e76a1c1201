import { messageOf } from '../../shared/wording.ts';
import type { Query } from '../kube/api/query.ts';
import type { ClusterClient, Reader } from '../kube/sync/cluster-client.ts';
import type { Collection } from '../kube/sync/collection.ts';
import { statusOf } from '../kube/transport/failure.ts';
import { loading } from '../objects/gap.ts';
import { selectionName, type Selection } from '../objects/kind.ts';
import { ObjectStore } from '../objects/store.ts';

/** What one context reads through one client. Taking a snapshot changes nothing; only `read` starts or stops requests. */
export class ObjectSource {
  readonly client: ClusterClient;
  readonly #reader: Reader;
  #collections: Collection[];

  constructor(client: ClusterClient, reader: Reader) {
    this.client = client;
    this.#reader = reader;
    this.#collections = client.subscribe(reader, []);
  }

  /** The wall time at which the oldest of the data was known to be current. */
  get seenAt(): number | undefined {
    const { polledAt } = this.client;
    return polledAt && Math.min(polledAt, ...this.#collections.map(({ readAt }) => readAt ?? Infinity));
  }

  snapshot(): ObjectStore {
    const listings = this.#collections.map(({ query, objects, gap }) => ({ ...query, objects, gap }));
    const { groups, error } = this.client.discovery;
    return new ObjectStore(listings, groups?.keys() ?? [], (selection) => {
      const { optional, group } = selection.kind;
      if (!optional || groups?.has(group)) return loading(selection);
      if (groups) return undefined;
      if (error === undefined) return { cause: 'loading', message: 'Still asking which kinds are installed' };
      if (statusOf(error) === 403) return { cause: 'forbidden', message: 'No permission to get /apis' };
      return { cause: 'stale', message: `Cannot tell which kinds are installed: ${messageOf(error)}` };
    });
  }

  /** Reads these from now on and, with `keepOthers`, what it read before. True if that adds anything. */
  read(selections: readonly Selection[], keepOthers: boolean): boolean {
    const { groups } = this.client.discovery;
    const wanted = selections.flatMap(({ kind, namespace }): Query[] => {
      const version = kind.optional && groups?.get(kind.group);
      return kind.optional && !version ? [] : [{ kind, namespace, version }];
    });
    const before = this.#collections;
    const kept = keepOthers ? before.map(({ query }) => query) : [];
    const queries = new Map([...kept, ...wanted].map((query) => [selectionName(query), query]));
    this.#collections = this.client.subscribe(this.#reader, [...queries.values()]);
    return this.#collections.some((collection) => !before.includes(collection));
  }

  close(): void {
    this.client.unsubscribe(this.#reader);
  }
}
