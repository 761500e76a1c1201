import { parseSelector } from '../../shared/label-selector.ts';
import type { Codec, Labels } from './codec.ts';

export interface Named {
  readonly name: string;
  readonly namespace: string;
  readonly createdAt?: number;
}

/** How to read one kind of object. Requests, decoding, dumps and the ClusterRole all follow from this. */
export interface Kind<T extends Named = Named> {
  kind: string;
  /** Empty for the core group. */
  group: string;
  resource: string;
  codec: Codec<T>;
  /** Installed only in some clusters, so found through discovery, which also gives its version. */
  optional?: true;
  /** Built in, but at another version on old servers, so its version comes from discovery. */
  versionVaries?: true;
  /** While it fails to be read, the cluster is unknown and not merely partial. */
  essential?: true;
  /** Numerous enough to be worth reading as protobuf; its codec then has field numbers. */
  protobuf?: true;
  /** Only the objects of these names are read. */
  names?: readonly string[];
  /** Asked for at each poll, because it changes every few seconds or cannot be watched. */
  polled?: true;
  /** Too large or busy to watch, so listed this often. */
  listEveryMs?: number;
  /** Tells it from another `Kind` of the same resource, which keeps other fields or objects. */
  variant?: string;
}

export type ObjectOf<K> = K extends Kind<infer T> ? T : never;

/** As kubectl and RBAC errors spell it: `nodes`, `deployments.apps`. */
export function qualifiedResource({ resource, group }: Pick<Kind, 'resource' | 'group'>): string {
  return group ? `${resource}.${group}` : resource;
}

/** Identifies a kind's objects in the store. */
export function kindKey(kind: Kind): string {
  return qualifiedResource(kind) + (kind.variant === undefined ? '' : ` (${kind.variant})`);
}

/** Narrows a read on the server. `matches` does the same for objects that were read without it. */
export interface Filter {
  parameter: 'labelSelector' | 'fieldSelector';
  selector: string;
  matches(object: Named): boolean;
}

export function byLabels(selector: string): Filter {
  const matches = parseSelector(selector);
  return { parameter: 'labelSelector', selector, matches: ({ labels }: Named & { labels: Labels }) => matches(labels) };
}

export function byFields(selector: string, matches: Filter['matches']): Filter {
  return { parameter: 'fieldSelector', selector, matches };
}

/** The objects of one kind in a namespace or, without one, in the whole cluster. */
export interface Selection {
  kind: Kind;
  namespace?: string;
  filter?: Filter;
}

/** `pods in shop`. */
export function selectionName({ kind, namespace }: Selection): string {
  return qualifiedResource(kind) + (namespace === undefined ? '' : ` in ${namespace}`);
}

export function selectionKey({ kind, namespace, filter }: Selection): string {
  return `${kindKey(kind)}${namespace === undefined ? '' : ` in ${namespace}`}${filter ? ` with ${filter.selector}` : ''}`;
}

/** The selection itself, and then each one that holds all of its objects and more. */
export function supersetsOf<S extends Selection>(selection: S): S[] {
  const scopes = selection.namespace === undefined ? [selection] : [selection, { ...selection, namespace: undefined }];
  return scopes.flatMap((scope) => (scope.filter ? [scope, { ...scope, filter: undefined }] : [scope]));
}
