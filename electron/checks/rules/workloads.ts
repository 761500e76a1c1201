import { counted, listed } from '../../../shared/wording.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome } from '../engine/check.ts';
import { podsReady, WORKLOAD_KINDS } from '../facts/owners.ts';
import { watchedNamespaces, watchedOwners } from '../facts/scope.ts';
import { shortfall } from '../facts/shortfall.ts';
import { POD_JUDGING_NEEDS, unreadyPods } from '../facts/unready-pods.ts';

function run(cluster: CheckContext): Outcome {
  const namespaces = watchedNamespaces(cluster);
  if (namespaces.length === 0) return skipped('Set namespaces to watch your own workloads');
  const owners = watchedOwners(cluster);
  return {
    summary: `${podsReady(owners)} in ${counted(owners.length, 'workload')} of ${listed(namespaces)}`,
    symptoms: owners.flatMap((owner) => [...unreadyPods(cluster, owner), ...shortfall(cluster, owner)]),
  };
}

export const workloads: Check = {
  id: 'workloads',
  title: 'Workloads',
  reasons: ['PodNotReady', 'Unschedulable', 'CrashLoop', 'PodsMissing', 'RolloutStuck', 'ReplicaFailure'],
  general: true,
  reads: [PODS, ...WORKLOAD_KINDS].map((kind) => ({ kind, namespaces: watchedNamespaces })),
  consults: POD_JUDGING_NEEDS,
  run,
};
