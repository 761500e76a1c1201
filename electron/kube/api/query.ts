import type { Selection } from '../../objects/kind.ts';

/** One collection to request. */
export interface Query extends Selection {
  /** `v1` unless discovery says otherwise. */
  version?: string;
}

export function pathOf({ kind: { group, resource }, namespace, filter, version = 'v1' }: Query): string {
  const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  const search = filter ? `?${filter.parameter}=${encodeURIComponent(filter.selector)}` : '';
  return `${group ? `/apis/${group}` : '/api'}/${encodeURIComponent(version)}${scope}/${resource}${search}`;
}
