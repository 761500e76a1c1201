import { messageOf } from '../../shared/wording.ts';
import type { Discovery } from '../kube/sync/discovery.ts';
import type { Collection } from '../kube/api/query.ts';
import { noObjects, type ClusterObjects, type Gap } from '../objects/cluster-objects.ts';
import type { KindName, Named } from '../objects/kinds.ts';

export function unseen(kinds: KindName[], cause: Gap['cause'], message: string): Gap[] {
  return kinds.map((kind) => ({ kind, cause, message }));
}

/** Until discovery has answered, nobody knows whether these kinds are installed. */
function undiscovered({ groups, error }: Discovery, kinds: KindName[]): Gap[] {
  if (groups) return [];
  return error === undefined
    ? unseen(kinds, 'loading', 'Still asking which kinds are installed')
    : unseen(kinds, 'stale', `Cannot tell which kinds are installed: ${messageOf(error)}`);
}

/** What the checks are given. A collection that cannot be trusted gives its gap and none of its objects. */
export function gather(collections: Collection[], discovery: Discovery, discovered: KindName[]): ClusterObjects {
  const lists: Partial<Record<KindName, readonly Named[]>> = {};
  const gaps = undiscovered(discovery, discovered);
  for (const { query, objects, gap } of collections) {
    if (!gap) lists[query.kind] = lists[query.kind]?.concat(objects) ?? objects;
    else if (query.namespace !== undefined) gaps.push(gap);
    else {
      const narrower = collections.filter((other) => other.query.kind === query.kind);
      gaps.push({ ...gap, except: narrower.flatMap((other) => other.query.namespace ?? []) });
    }
  }
  return { ...noObjects(), ...(lists as Partial<ClusterObjects>), groups: [...(discovery.groups?.keys() ?? [])], gaps };
}
