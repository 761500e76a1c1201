import { NODE_POOLS } from '../../objects/kinds/karpenter.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { autoscaler, AUTOSCALER_NEEDS } from './autoscaler.ts';
import { ownerNeeds, ownersIn } from './owners.ts';

const AUTOPILOT_GROUP = 'auto.gke.io';
const NODE_MAKER_NAMESPACES = [SYSTEM_NAMESPACE, 'karpenter'];
/** Not `kube-dns-autoscaler` and its like, which wait on every idle Autopilot cluster. */
const NODE_MAKER = /karpenter|cluster-autoscaler/;

function makesNodes({ name, labels }: Pod): boolean {
  return [name, labels['app.kubernetes.io/name'], labels.app, labels['k8s-app']].some((it) =>
    NODE_MAKER.test(it ?? ''),
  );
}

export function hasNoNodes({ objects }: CheckContext): boolean {
  return !objects.gap(NODES) && objects.list(NODES).length === 0;
}

/** Where a node maker may itself be waiting for a node, which tells a dead cluster from an idle one. */
export function nodeMakerNamespaces(cluster: CheckContext): string[] {
  if (!hasNoNodes(cluster)) return [];
  return cluster.objects.list(NODE_POOLS).length > 0 ? NODE_MAKER_NAMESPACES : [SYSTEM_NAMESPACE];
}

export const SCALED_TO_ZERO_NEEDS: Need[] = [
  { kind: NODE_POOLS },
  ...AUTOSCALER_NEEDS,
  ...ownerNeeds(nodeMakerNamespaces),
];

/** On a cluster with no nodes: why none will come, or nothing if they are made on demand. */
export const whyNoNodeComes = sharedFact((cluster): string | undefined => {
  const { objects } = cluster;
  const status = autoscaler(cluster);
  if (status.state === 'stale') return status.why;
  if (status.state === 'absent' && objects.list(NODE_POOLS).length === 0 && !objects.serves(AUTOPILOT_GROUP)) {
    return 'Nothing was found that makes them on demand';
  }
  const [waiting] = nodeMakerNamespaces(cluster)
    .flatMap((namespace) => ownersIn(cluster, namespace))
    .filter(({ kind, unready }) => kind !== 'Job' && unready.some(makesNodes))
    .map(({ name }) => name)
    .sort();
  return waiting === undefined ? undefined : `None will come, because ${waiting} is itself waiting for one`;
});

export const isScaledToZero = sharedFact(
  (cluster): boolean => hasNoNodes(cluster) && whyNoNodeComes(cluster) === undefined,
);
