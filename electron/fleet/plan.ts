/** Decides what to read of a cluster, from its settings and from what has been read so far. */
import type { ContextSettings } from '../../shared/settings.ts';
import { NODE_MAKER_NAMESPACES } from '../checks/facts/scaled-to-zero.ts';
import type { Collection, Query } from '../kube/api/query.ts';
import { KINDS, type KindName } from '../objects/kinds.ts';
import { hasCriticalPriority, SYSTEM_NAMESPACE, type DaemonSet } from '../objects/workload.ts';

export interface Known {
  /** Each served API group's preferred version, once discovery has answered. */
  groups: ReadonlyMap<string, string> | undefined;
  collection: (query: Query) => Collection | undefined;
}

export const MACHINE_SET_KINDS: KindName[] = [
  'gardenerDeployments',
  'clusterApiDeployments',
  'clusterApiPools',
  'clusterApiControlPlanes',
];
export const MACHINE_KINDS: KindName[] = [...MACHINE_SET_KINDS, 'gardenerMachines', 'clusterApiMachines'];
export const DISCOVERED_KINDS: KindName[] = ['nodePools', 'nodeClaims', ...MACHINE_SET_KINDS];

function installed({ groups }: Known, kinds: KindName[], namespace?: string): Query[] {
  return kinds.flatMap((kind) => {
    const version = groups?.get(KINDS[kind].group);
    return version ? [{ kind, version, namespace }] : [];
  });
}

function across(kind: KindName, namespaces: string[]): Query[] {
  return [...new Set(namespaces)].map((namespace) => ({ kind, namespace }));
}

export function planCluster(known: Known, settings: ContextSettings, ownNamespace: string): Query[] {
  if (settings.monitor !== 'full') return [];
  const refused = (query: Query): boolean => known.collection(query)?.gap?.cause === 'forbidden';
  const objects = (query: Query): readonly unknown[] => known.collection(query)?.objects ?? [];

  const confined = refused({ kind: 'pods', namespace: SYSTEM_NAMESPACE });
  const watched = confined ? [...settings.namespaces, ownNamespace] : settings.namespaces;
  const critical = (objects({ kind: 'daemonSets' }) as DaemonSet[]).filter(hasCriticalPriority);
  const system = [SYSTEM_NAMESPACE, ...critical.map(({ namespace }) => namespace)];
  const selected = settings.expect.pods?.map(({ namespace }) => namespace) ?? [];
  const discovered = installed(known, DISCOVERED_KINDS);
  // With no nodes, whether Karpenter itself is waiting tells an idle cluster from a dead one.
  const hasPools = discovered.some((query) => query.kind === 'nodePools' && objects(query).length > 0);
  const nodes = known.collection({ kind: 'nodes' });
  const karpenter = hasPools && nodes && !nodes.gap && nodes.objects.length === 0 ? NODE_MAKER_NAMESPACES : [];
  const refusedSets = discovered.filter((query) => MACHINE_SET_KINDS.includes(query.kind) && refused(query));

  return [
    { kind: 'nodes' },
    ...across('pods', [...system, ...watched, ...selected, ...karpenter]),
    ...across('deployments', [...system, ...watched]),
    ...across('statefulSets', watched),
    { kind: 'daemonSets' },
    ...across('daemonSets', refused({ kind: 'daemonSets' }) ? [SYSTEM_NAMESPACE, ...watched] : []),
    { kind: 'apiServices' },
    { kind: 'leases', namespace: SYSTEM_NAMESPACE },
    { kind: 'componentStatuses' },
    { kind: 'autoscalerStatuses', namespace: SYSTEM_NAMESPACE },
    ...discovered,
    ...refusedSets.map((query) => ({ ...query, namespace: ownNamespace })),
  ];
}

export function planMachines(known: Known, namespace: string): Query[] {
  return installed(known, MACHINE_KINDS, namespace);
}
