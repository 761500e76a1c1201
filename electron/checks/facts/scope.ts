/** Which of the owners are judged. A dump may hold any others, and they must make no difference. */
import { gapIn } from '../../objects/cluster-objects.ts';
import type { Pod } from '../../objects/pod.ts';
import { hasCriticalPriority, SYSTEM_NAMESPACE } from '../../objects/workload.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import { isWorkload, ownersByNamespace, type Owner } from './owners.ts';
import { isApp } from './pod-state.ts';

export function ownersIn(cluster: CheckContext, namespace: string): Owner[] {
  return ownersByNamespace(cluster).get(namespace) ?? [];
}

export function isOpenShiftDns({ namespace, name }: { namespace: string; name: string }): boolean {
  return namespace === 'openshift-dns' && name === 'dns-default';
}

/** kube-system, and then each namespace that has a system DaemonSet. */
export const systemNamespaces = sharedFact(({ objects }): string[] => {
  const critical = objects.daemonSets.filter((set) => hasCriticalPriority(set) || isOpenShiftDns(set));
  return [...new Set([SYSTEM_NAMESPACE, ...critical.map(({ namespace }) => namespace).sort()])];
});

function isSystem(owner: Owner): boolean {
  if (owner.namespace === SYSTEM_NAMESPACE) return true;
  if (!owner.workload || owner.kind === 'StatefulSet') return false;
  return hasCriticalPriority(owner.workload) || isOpenShiftDns(owner);
}

export const systemOwners = sharedFact((cluster): Owner[] =>
  systemNamespaces(cluster).flatMap((namespace) => ownersIn(cluster, namespace).filter(isSystem)),
);

/** Someone who may not read kube-system is told about their own namespace instead. */
export function watchedNamespaces({ objects, settings, namespace }: CheckContext): string[] {
  const confined = gapIn(objects, 'pods', SYSTEM_NAMESPACE)?.cause === 'forbidden';
  return [...new Set([...settings.namespaces, ...(confined ? [namespace ?? 'default'] : [])])];
}

export const watchedOwners = sharedFact((cluster): Owner[] =>
  watchedNamespaces(cluster).flatMap((namespace) => ownersIn(cluster, namespace).filter(isWorkload)),
);

/** Whether a workload or, without one, any of the pods has this `component` or `k8s-app` label. */
export function runsApp({ workload, ready, unready, stranded }: Owner, app: string): boolean {
  if (workload) return isApp(workload.labels, app) || isApp(workload.podLabels, app);
  const carries = (pod: Pod): boolean => isApp(pod.labels, app);
  return ready.some(carries) || unready.some(carries) || stranded.some(carries);
}
