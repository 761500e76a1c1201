import type { Pod } from '../../objects/pod.ts';
import { SYSTEM_NAMESPACE } from '../../objects/workload.ts';
import { sharedFact } from '../engine/check-context.ts';
import { autoscaler } from './autoscaler.ts';
import { nodeFacts } from './nodes.ts';
import { ownersIn } from './scope.ts';

const AUTOPILOT_GROUP = 'auto.gke.io';
export const NODE_MAKER_NAMESPACES = [SYSTEM_NAMESPACE, 'karpenter'];
/** Not `kube-dns-autoscaler` and its like, which wait on every idle Autopilot cluster. */
const NODE_MAKER = /karpenter|cluster-autoscaler/;

function makesNodes({ name, labels }: Pod): boolean {
  return [name, labels['app.kubernetes.io/name'], labels.app, labels['k8s-app']].some((it) =>
    NODE_MAKER.test(it ?? ''),
  );
}

/** On a cluster with no nodes: why none will come, or nothing if they are made on demand. */
export const whyNoNodeComes = sharedFact((cluster): string | undefined => {
  const { nodePools, groups } = cluster.objects;
  const status = autoscaler(cluster);
  if (status.state === 'stale') return status.why;
  if (status.state === 'absent' && nodePools.length === 0 && !groups.includes(AUTOPILOT_GROUP)) {
    return 'Nothing was found that makes them on demand';
  }
  const [waiting] = NODE_MAKER_NAMESPACES.flatMap((namespace) => ownersIn(cluster, namespace))
    .filter(({ kind, unready }) => kind !== 'Job' && unready.some(makesNodes))
    .map(({ name }) => name)
    .sort();
  return waiting === undefined ? undefined : `None will come, because ${waiting} is itself waiting for one`;
});

export const isScaledToZero = sharedFact((cluster): boolean => {
  const { all, unseen } = nodeFacts(cluster);
  return unseen === undefined && all.length === 0 && whyNoNodeComes(cluster) === undefined;
});
