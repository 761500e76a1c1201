import { MINUTE } from '../../shared/time.ts';
import { messageOf } from '../../shared/wording.ts';
import type { Query } from '../kube/api/query.ts';
import type { ClusterClient, Reader } from '../kube/sync/cluster-client.ts';
import type { Collection } from '../kube/sync/collection.ts';
import { statusOf } from '../kube/transport/failure.ts';
import { loading } from '../objects/gap.ts';
import { selectionKey, type Selection } from '../objects/kind.ts';
import { ObjectStore } from '../objects/store.ts';

/** Rollouts come and go, and listing the same pods for each would cost more than watching them a while longer. */
const LINGER_MS = 10 * MINUTE;

/** What one context reads through one client. Taking a snapshot changes nothing; only `read` starts or stops requests. */
export class ObjectSource {
  readonly client: ClusterClient;
  readonly #reader: Reader;
  #collections: Collection[];
  #queries = new Map<string, { query: Query; neededAt: number }>();

  constructor(client: ClusterClient, reader: Reader) {
    this.client = client;
    this.#reader = reader;
    this.#collections = client.subscribe(reader, []);
  }

  /** The wall time at which the oldest of the data was known to be current. */
  get seenAt(): number | undefined {
    const { polledAt } = this.client;
    const followed = this.#collections.filter(({ query }) => query.kind.listEveryMs === undefined);
    return polledAt && Math.min(polledAt, ...followed.map(({ readAt }) => readAt ?? Infinity));
  }

  snapshot(): ObjectStore {
    const listings = this.#collections.map(({ query, objects, gap }) => ({ ...query, objects, gap }));
    const { discovery } = this.client;
    return new ObjectStore(listings, discovery.served, (selection) => {
      const found = discovery.find(selection.kind);
      if (found.state === 'absent') return undefined;
      if (found.state === 'served') return loading(selection);
      if (found.state === 'asking') return { cause: 'loading', message: 'Still asking which kinds are installed' };
      if (statusOf(found.error) === 403) return { cause: 'forbidden', message: 'No permission to get /apis' };
      return { cause: 'stale', message: `Cannot tell which kinds are installed: ${messageOf(found.error)}` };
    });
  }

  /** Reads these from now on, and `keep` says which of the earlier reads go on too. True if that adds anything. */
  read(selections: readonly Selection[], keep: 'all' | 'recent' | 'none'): boolean {
    const { discovery, api } = this.client;
    const now = api.clock.now();
    discovery.lookUp(selections.map(({ kind }) => kind));
    const queries = new Map(
      [...this.#queries].filter(
        ([, { query, neededAt }]) =>
          discovery.find(query.kind).state !== 'absent' &&
          (keep === 'all' || (keep === 'recent' && !query.kind.polled && now - neededAt < LINGER_MS)),
      ),
    );
    for (const { kind, namespace, filter } of selections) {
      const found = discovery.find(kind);
      if (found.state !== 'served') continue;
      const query = { kind, namespace, filter, version: found.version };
      queries.set(selectionKey(query), { query, neededAt: now });
    }
    this.#queries = queries;
    const before = new Set(this.#collections);
    this.#collections = this.client.subscribe(
      this.#reader,
      [...queries.values()].map(({ query }) => query),
    );
    return this.#collections.some((collection) => !before.has(collection));
  }

  close(): void {
    this.client.unsubscribe(this.#reader);
  }
}
