import type { Codec } from './codec.ts';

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
  /** While it fails to be read, the cluster is unknown and not merely partial. */
  essential?: true;
  /** Numerous enough to be worth reading as protobuf; its codec then has field numbers. */
  protobuf?: true;
  /** Only the objects of these names are read. */
  names?: readonly string[];
  /** Asked for at each poll, because it changes every few seconds or cannot be watched. */
  polled?: true;
}

export type ObjectOf<K> = K extends Kind<infer T> ? T : never;

/** As kubectl and RBAC errors spell it: `nodes`, `deployments.apps`. */
export function qualifiedResource({ resource, group }: Pick<Kind, 'resource' | 'group'>): string {
  return group ? `${resource}.${group}` : resource;
}

/** The objects of one kind in a namespace or, without one, in the whole cluster. */
export interface Selection {
  kind: Kind;
  namespace?: string;
}

/** `pods in shop`. It also identifies the selection. */
export function selectionName({ kind, namespace }: Selection): string {
  return qualifiedResource(kind) + (namespace === undefined ? '' : ` in ${namespace}`);
}
