import type { Gap } from './gap.ts';
import { kindKey, selectionKey, supersetsOf, type Filter, type Kind, type Named, type Selection } from './kind.ts';

/** The result of reading one selection. With a gap, its objects are not to be trusted. */
export interface Listing extends Selection {
  objects: readonly Named[];
  gap?: Gap;
}

export interface ObjectReader {
  /** In no particular order. Where there is a gap, only what could be read. */
  list<T extends Named>(kind: Kind<T>, namespace?: string, filter?: Filter): readonly T[];
  gap(kind: Kind, namespace?: string, filter?: Filter): Gap | undefined;
  /** Whether the cluster serves this API group, or this `resource.group` of a kind that is needed. */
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
  readonly #listings = new Map<string, Listing>();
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
    for (const listing of listings) this.#listings.set(selectionKey(listing), listing);
  }

  list<T extends Named>(kind: Kind<T>, namespace?: string, filter?: Filter): readonly T[] {
    const listing = this.#covering({ kind, namespace, filter });
    if (listing && !listing.gap) {
      const whole = namespace === undefined || listing.namespace === namespace;
      const objects = whole ? listing.objects : inNamespace(listing.objects, namespace);
      return (filter && !listing.filter ? objects.filter((object) => filter.matches(object)) : objects) as readonly T[];
    }
    if (namespace !== undefined) return NONE;
    // A user who may not list across the cluster can still read some of its namespaces.
    const namespaces = [...this.#listings.values()].flatMap((each) =>
      kindKey(each.kind) === kindKey(kind) ? (each.namespace ?? []) : [],
    );
    return [...new Set(namespaces)].flatMap((name) => this.list(kind, name, filter));
  }

  gap(kind: Kind, namespace?: string, filter?: Filter): Gap | undefined {
    const listing = this.#covering({ kind, namespace, filter });
    return listing ? listing.gap : this.#whyUnlisted({ kind, namespace, filter });
  }

  serves(group: string): boolean {
    return this.#groups.has(group);
  }

  #covering(selection: Selection): Listing | undefined {
    for (const wider of supersetsOf(selection)) {
      const listing = this.#listings.get(selectionKey(wider));
      if (listing) return listing;
    }
    return undefined;
  }
}

/** For a dump or the demo, where a kind with no listing is absent from the cluster. */
export function completeStore(listings: Iterable<Listing>, groups: Iterable<string> = []): ObjectStore {
  return new ObjectStore(listings, groups, () => undefined);
}
