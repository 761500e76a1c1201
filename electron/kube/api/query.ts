import type { Gap } from '../../objects/cluster-objects.ts';
import { KINDS, qualifiedResource, type Kind, type KindName, type Named } from '../../objects/kinds.ts';
import { messageOf } from '../../../shared/wording.ts';

/** One collection to keep current. Without a namespace, the whole cluster's. */
export interface Query {
  kind: KindName;
  namespace?: string;
  /** `v1` unless discovery says otherwise. */
  version?: string;
}

export function kindOf({ kind }: Query): Kind {
  return KINDS[kind];
}

/** It also identifies the query. */
export function pathOf(query: Query): string {
  const { group, resource } = kindOf(query);
  const { namespace, version = 'v1' } = query;
  const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${group ? `/apis/${group}` : '/api'}/${encodeURIComponent(version)}${scope}/${resource}`;
}

function described(query: Query): string {
  return qualifiedResource(kindOf(query)) + (query.namespace === undefined ? '' : ` in ${query.namespace}`);
}

export function loading(query: Query): Gap {
  return {
    kind: query.kind,
    namespace: query.namespace,
    cause: 'loading',
    message: `Still reading ${described(query)}`,
  };
}

export function forbidden(query: Query): Gap {
  const message = `No permission to ${kindOf(query).names ? 'get' : 'list'} ${described(query)}`;
  return { ...loading(query), cause: 'forbidden', message };
}

export function stale(query: Query, error: unknown): Gap {
  return { ...loading(query), cause: 'stale', message: `Cannot read ${described(query)}: ${messageOf(error)}` };
}

/** What a connection holds for one query. */
export interface Collection {
  readonly query: Query;
  /** The same array until something changes. */
  readonly objects: readonly Named[];
  /** Why `objects` cannot be trusted. */
  readonly gap: Gap | undefined;
  /** Where objects are not followed as they change: when they were read, on this machine's clock. */
  readonly readAt: number | undefined;
  /** Keeps it current until `stop`. Called again at each poll that finds the server. */
  refresh(): void;
  /** Cuts short any back-off or rest. */
  hurry(): void;
  /** Keeps the objects, so that catching up is cheap, but no longer vouches for them. */
  stop(): void;
}

export interface Pace {
  intervalMs: number;
  /** For a single verdict: read once, and watch nothing. */
  once: boolean;
}
