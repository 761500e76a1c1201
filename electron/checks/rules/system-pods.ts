import { counted } from '../../../shared/wording.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { whileFailing, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { oldest } from '../engine/grace-timer.ts';
import { BACKEND_NEEDS } from '../facts/backends.ts';
import { areAllYoung, nodeFacts } from '../facts/nodes.ts';
import { ownersIn, podCount, podsReady } from '../facts/owners.ts';
import { PLATFORM_PODS, platformOwners, unlessAbandoned } from '../facts/platform.ts';
import { POD_JUDGING_NEEDS, unreadyPods } from '../facts/unready-pods.ts';
import { unlessScalingToZero } from '../facts/zero-nodes.ts';
import { inNamespace } from '../kubectl.ts';

const FEWEST_PODS_ONCE_STARTED = 2;

function stillAppearing(cluster: CheckContext): Symptom[] {
  const { controlPlane } = nodeFacts(cluster);
  const count = podCount(ownersIn(cluster, SYSTEM_NAMESPACE));
  const seen = !cluster.objects.gap(PODS, SYSTEM_NAMESPACE);
  if (!seen || count >= FEWEST_PODS_ONCE_STARTED || !areAllYoung(controlPlane)) return [];
  return [
    {
      level: 'progressing',
      subject: { kind: 'Namespace', name: SYSTEM_NAMESPACE },
      reason: 'SystemPodsAppearing',
      message: `The cluster is new, and kube-system has ${counted(count, 'pod')} so far`,
      headline: 'System pods are still appearing',
      since: oldest(controlPlane.map(({ node }) => node.createdAt)),
      evidence: [],
      command: inNamespace(SYSTEM_NAMESPACE, 'get', 'pods'),
    },
  ];
}

function run(cluster: CheckContext): Outcome {
  const owners = platformOwners(cluster);
  return {
    summary: podsReady(owners),
    symptoms: unlessScalingToZero(cluster, [
      ...owners.flatMap((owner) => unlessAbandoned(cluster, owner, unreadyPods(cluster, owner))),
      ...stillAppearing(cluster),
    ]),
  };
}

export const systemPods: Check = {
  id: 'system.pods',
  title: 'System pods',
  reasons: ['PodNotReady', 'Unschedulable', 'CrashLoop', 'SystemPodsAppearing'],
  general: true,
  reads: [...PLATFORM_PODS, ...whileFailing(BACKEND_NEEDS)],
  consults: POD_JUDGING_NEEDS,
  run,
};
