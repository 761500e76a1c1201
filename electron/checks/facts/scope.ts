/** Which of the owners are judged. A dump may hold any others, and they must make no difference. */
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import { DAEMON_SETS, hasCriticalPriority } from '../../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { ownerNeeds, ownersIn, WORKLOAD_KINDS, workloadsIn, type Owner } from './owners.ts';
import { isApp } from './pod-state.ts';

export function isOpenShiftDns({ namespace, name }: { namespace: string; name: string }): boolean {
  return namespace === 'openshift-dns' && name === 'dns-default';
}

/** kube-system, and then each namespace that has a system DaemonSet. */
export const systemNamespaces = sharedFact(({ objects }): string[] => {
  const critical = objects.list(DAEMON_SETS).filter((set) => hasCriticalPriority(set) || isOpenShiftDns(set));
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

export const SYSTEM_NEEDS: Need[] = [{ kind: DAEMON_SETS }, ...ownerNeeds(systemNamespaces)];

/** Someone who may not read kube-system is told about their context's own namespace too. */
function candidateNamespaces({ objects, settings, namespace = 'default' }: CheckContext): string[] {
  const confined = objects.gap(PODS, SYSTEM_NAMESPACE)?.cause === 'forbidden';
  return [...new Set([...settings.namespaces, ...(confined ? [namespace] : [])])];
}

/** Where `namespaces` says what to watch, the context's own namespace counts only if it may be read. */
export const watchedNamespaces = sharedFact((cluster): string[] => {
  const { namespaces } = cluster.settings;
  return candidateNamespaces(cluster).filter(
    (name) =>
      namespaces.length === 0 || namespaces.includes(name) || cluster.objects.gap(PODS, name)?.cause !== 'forbidden',
  );
});

export const watchedOwners = sharedFact((cluster): Owner[] =>
  watchedNamespaces(cluster).flatMap((namespace) => workloadsIn(cluster, namespace)),
);

export const WATCHED_NEEDS: Need[] = [
  { kind: NODES },
  { kind: PODS, namespaces: (cluster) => [SYSTEM_NAMESPACE, ...candidateNamespaces(cluster)] },
  ...WORKLOAD_KINDS.map((kind) => ({ kind, namespaces: watchedNamespaces })),
];

/** Whether a workload or, without one, any of the pods has this `component` or `k8s-app` label. */
export function runsApp({ workload, ready, unready, stranded }: Owner, app: string): boolean {
  if (workload) return isApp(workload.labels, app) || isApp(workload.podLabels, app);
  const carries = (pod: Pod): boolean => isApp(pod.labels, app);
  return ready.some(carries) || unready.some(carries) || stranded.some(carries);
}
