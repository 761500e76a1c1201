import type { Selection } from '../../objects/kind.ts';

/** One collection to request. */
export interface Query extends Selection {
  /** `v1` unless discovery says otherwise. */
  version?: string;
}

/** It also identifies the query. */
export function pathOf({ kind: { group, resource }, namespace, version = 'v1' }: Query): string {
  const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${group ? `/apis/${group}` : '/api'}/${encodeURIComponent(version)}${scope}/${resource}`;
}
