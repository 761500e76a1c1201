import { counted, listed } from '../../../shared/wording.ts';
import { skipped, type Outcome } from '../engine/check.ts';
import { podsReady, WORKLOAD_KIND_NAMES } from '../facts/owners.ts';
import { watchedNamespaces, watchedOwners } from '../facts/scope.ts';
import { shortfall } from '../facts/shortfall.ts';
import { unreadyPods } from '../facts/unready-pods.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

export function workloads(cluster: CheckContext): Outcome {
  const namespaces = watchedNamespaces(cluster);
  if (namespaces.length === 0) return skipped('Set namespaces to watch your own workloads');
  const owners = watchedOwners(cluster);
  return {
    summary: `${podsReady(owners)} in ${counted(owners.length, 'workload')} of ${listed(namespaces)}`,
    symptoms: owners.flatMap((owner) => [...unreadyPods(cluster, owner), ...shortfall(cluster, owner)]),
    unseen: whyUnseen(cluster.objects, ['pods', ...WORKLOAD_KIND_NAMES], namespaces),
  };
}
