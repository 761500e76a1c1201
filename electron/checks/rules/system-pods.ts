import { counted } from '../../../shared/wording.ts';
import { SYSTEM_NAMESPACE } from '../../objects/workload.ts';
import { inNamespace, type Outcome, type Symptom } from '../engine/check.ts';
import { oldest } from '../engine/grace-timer.ts';
import { areAllYoung, nodeFacts } from '../facts/nodes.ts';
import { podCount, podsReady } from '../facts/owners.ts';
import { ownersIn, systemNamespaces, systemOwners } from '../facts/scope.ts';
import { unreadyPods } from '../facts/unready-pods.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

const FEWEST_PODS_ONCE_STARTED = 2;

function stillAppearing(cluster: CheckContext): Symptom[] {
  const { controlPlane } = nodeFacts(cluster);
  const count = podCount(ownersIn(cluster, SYSTEM_NAMESPACE));
  const seen = whyUnseen(cluster.objects, ['pods'], [SYSTEM_NAMESPACE]) === undefined;
  if (!seen || count >= FEWEST_PODS_ONCE_STARTED || !areAllYoung(controlPlane)) return [];
  return [
    {
      level: 'progressing',
      subject: { kind: 'Namespace', name: SYSTEM_NAMESPACE },
      reason: 'SystemPodsAppearing',
      message: `The cluster is new, and kube-system has ${counted(count, 'pod')} so far`,
      headline: 'System pods are still appearing',
      since: oldest(controlPlane.map(({ node }) => node.createdAt)),
      look: inNamespace(SYSTEM_NAMESPACE, 'get', 'pods'),
    },
  ];
}

export function systemPods(cluster: CheckContext): Outcome {
  const owners = systemOwners(cluster);
  return {
    summary: podsReady(owners),
    symptoms: [...owners.flatMap((owner) => unreadyPods(cluster, owner)), ...stillAppearing(cluster)],
    unseen: whyUnseen(cluster.objects, ['pods'], systemNamespaces(cluster)),
  };
}
