/** Every Deployment, StatefulSet, DaemonSet and Rollout of the cluster, known by its counts alone. */
import type { ObjectRef } from '../../../shared/health.ts';
import { DAY } from '../../../shared/time.ts';
import { desiredPods, WORKLOAD_KINDS, type Workload } from '../../objects/kinds/workloads.ts';
import { conditionWith } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { byName, compareText } from '../phrases.ts';
import { groupBy } from './group-by.ts';

/** After this long, a workload that nobody has fixed is plainly not in use. */
export const ABANDONED_AFTER = 7 * DAY;

export interface NamedWorkload {
  kind: string;
  namespace: string;
  name: string;
  workload: Workload;
}

export const workloadsByNamespace = sharedFact(({ objects }): Map<string, NamedWorkload[]> => {
  const all = WORKLOAD_KINDS.flatMap((kind) =>
    objects
      .list(kind)
      .map((workload) => ({ kind: kind.kind, namespace: workload.namespace, name: workload.name, workload })),
  );
  return groupBy(all, ({ namespace }) => namespace);
});

export const allWorkloads = sharedFact((cluster): NamedWorkload[] =>
  [...workloadsByNamespace(cluster).values()].flat(),
);

export function workloadsIn(cluster: CheckContext, namespace: string): NamedWorkload[] {
  return workloadsByNamespace(cluster).get(namespace) ?? [];
}

export const ALL_WORKLOADS: Need[] = WORKLOAD_KINDS.map((kind) => ({ kind }));

/** It has fewer ready pods than it wants, or a pod that is not ready beside them, as in a rollout. */
export function isShort({ workload }: NamedWorkload): boolean {
  const { ready, existing, conditions } = workload;
  return ready < Math.max(desiredPods(workload), existing) || conditions.some(({ type }) => type === 'ReplicaFailure');
}

export function hasNoReadyPod({ workload }: NamedWorkload): boolean {
  return workload.ready === 0 && desiredPods(workload) > 0;
}

/** Only Deployments and Rollouts say. It turns with the first pod too many that is lost, which can be long before the last. */
export function unavailableSince(workload: Workload): number | undefined {
  return conditionWith(workload, 'Available', 'False')?.changedAt;
}

export function inFixedOrder<T extends ObjectRef>(objects: readonly T[]): T[] {
  return objects.toSorted(
    (a, b) => compareText(a.namespace ?? '', b.namespace ?? '') || byName(a, b) || compareText(a.kind, b.kind),
  );
}

export function pathName({ namespace, name }: { namespace?: string; name: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}
