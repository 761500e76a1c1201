import type { Gap } from './gap.ts';
import { qualifiedResource, type Kind, type Named, type Selection } from './kind.ts';

/** The result of reading one selection. With a gap, its objects are not to be trusted. */
export interface Listing extends Selection {
  objects: readonly Named[];
  gap?: Gap;
}

export interface ObjectReader {
  /** In no particular order. Where there is a gap, only what could be read. */
  list<T extends Named>(kind: Kind<T>, namespace?: string): readonly T[];
  gap(kind: Kind, namespace?: string): Gap | undefined;
  /** Whether the cluster serves this API group. */
  serves(group: string): boolean;
}

const NONE: readonly never[] = [];

/** A listing keeps its array until one of its objects changes, so this is worked out once for each change. */
const namespaceIndexes = new WeakMap<readonly Named[], Map<string, Named[]>>();

function inNamespace(objects: readonly Named[], namespace: string): readonly Named[] {
  let index = namespaceIndexes.get(objects);
  if (!index) {
    index = new Map();
    for (const object of objects) {
      const others = index.get(object.namespace);
      if (others) others.push(object);
      else index.set(object.namespace, [object]);
    }
    namespaceIndexes.set(objects, index);
  }
  return index.get(namespace) ?? NONE;
}

/** One cluster's objects at one moment, of any group and resource: from a live cluster, a dump or the demo. */
export class ObjectStore implements ObjectReader {
  /** By resource, then by namespace. */
  readonly #listings = new Map<string, Map<string | undefined, Listing>>();
  readonly #groups: ReadonlySet<string>;
  readonly #whyUnlisted: (selection: Selection) => Gap | undefined;

  /** `whyUnlisted` gives the gap for what no listing covers, or nothing if the cluster has no such objects. */
  constructor(
    listings: Iterable<Listing>,
    groups: Iterable<string>,
    whyUnlisted: (selection: Selection) => Gap | undefined,
  ) {
    this.#groups = new Set(groups);
    this.#whyUnlisted = whyUnlisted;
    for (const listing of listings) {
      const known = this.#listingsOf(listing.kind) ?? new Map<string | undefined, Listing>();
      this.#listings.set(qualifiedResource(listing.kind), known.set(listing.namespace, listing));
    }
  }

  list<T extends Named>(kind: Kind<T>, namespace?: string): readonly T[] {
    const listing = this.#covering(kind, namespace);
    if (listing && !listing.gap) {
      const whole = namespace === undefined || listing.namespace === namespace;
      return (whole ? listing.objects : inNamespace(listing.objects, namespace)) as readonly T[];
    }
    if (namespace !== undefined) return NONE;
    // A user who may not list across the cluster can still read some of its namespaces.
    const readable = [...(this.#listingsOf(kind)?.values() ?? [])].filter(({ gap }) => !gap);
    return readable.flatMap(({ objects }) => objects) as T[];
  }

  gap(kind: Kind, namespace?: string): Gap | undefined {
    const listing = this.#covering(kind, namespace);
    return listing ? listing.gap : this.#whyUnlisted({ kind, namespace });
  }

  serves(group: string): boolean {
    return this.#groups.has(group);
  }

  #listingsOf(kind: Kind): Map<string | undefined, Listing> | undefined {
    return this.#listings.get(qualifiedResource(kind));
  }

  #covering(kind: Kind, namespace: string | undefined): Listing | undefined {
    const listings = this.#listingsOf(kind);
    return listings?.get(namespace) ?? listings?.get(undefined);
  }
}

/** For a dump or the demo, where a kind with no listing is absent from the cluster. */
export function completeStore(listings: Iterable<Listing>, groups: Iterable<string> = []): ObjectStore {
  return new ObjectStore(listings, groups, () => undefined);
}
