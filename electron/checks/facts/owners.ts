/** Sorts pods under what owns them, which is what a finding is named for. */
import type { ObjectRef } from '../../../shared/health.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import { desiredPods, WORKLOAD_KINDS, type Workload } from '../../objects/kinds/workloads.ts';
import { sharedFact, sharedFactFor, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { byName, share } from '../phrases.ts';
import { nodeFacts } from './nodes.ts';
import { isApp, isCrashLooping, isFinished, reportsReady } from './pod-state.ts';
import { ALL_WORKLOADS, workloadsIn } from './workloads.ts';

/** A workload, a Job or another controller. A bare or static pod is its own owner. */
export interface Owner {
  kind: string;
  namespace: string;
  name: string;
  /** Absent where only the pods can be seen. */
  workload: Workload | undefined;
  /** Its pods have not been read, so the lists below say nothing. */
  podsUnread: boolean;
  ready: Pod[];
  /** Not ready, or crash-looping; on a node that is not known to be unready, or on none. */
  unready: Pod[];
  /** On an unready node, and so counted in that node's finding. */
  stranded: Pod[];
  finished: Pod[];
}

export function presentPods({ ready, unready, stranded }: Owner): Pod[] {
  return ready.concat(unready, stranded);
}

export function presentCount({ ready, unready, stranded }: Owner): number {
  return ready.length + unready.length + stranded.length;
}

export function wantedCount(owner: Owner): number {
  if (!owner.workload) return presentCount(owner);
  return desiredPods(owner.workload);
}

export function isWorkload({ kind }: Owner): boolean {
  return WORKLOAD_KINDS.some((workload) => workload.kind === kind);
}

/** By kind and name, since a restore changes UIDs. `isDeployment` is asked only where the pod's labels do not tell. */
export function controllerOf(
  { owners, name, labels }: Pod,
  isDeployment: (name: string) => boolean,
): [kind: string, name: string] {
  const reference = owners.length > 1 ? (owners.find(({ controller }) => controller) ?? owners[0]) : owners[0];
  if (!reference?.kind || !reference.name || reference.kind === 'Node') return ['Pod', name];
  if (reference.kind === 'ReplicaSet') {
    // Deployments and Rollouts name a ReplicaSet after themselves and the template's hash, so those need not be read.
    const dash = reference.name.lastIndexOf('-');
    const [parent, suffix] = [reference.name.slice(0, Math.max(dash, 0)), reference.name.slice(dash + 1)];
    if (parent && suffix === labels['rollouts-pod-template-hash']) return ['Rollout', parent];
    const hash = labels['pod-template-hash'];
    if (parent && (hash ? suffix === hash : isDeployment(parent))) return ['Deployment', parent];
  }
  return [reference.kind, reference.name];
}

/** `pods` is absent where they cannot be read. */
export function sortUnderOwners(cluster: CheckContext, namespace: string, pods: readonly Pod[] | undefined): Owner[] {
  const index = new Map<string, Map<string, Owner>>();
  const podsUnread = pods === undefined;
  const ownerNamed = (kind: string, name: string): Owner => {
    let names = index.get(kind);
    if (!names) index.set(kind, (names = new Map<string, Owner>()));
    let owner = names.get(name);
    if (!owner) {
      owner = {
        kind,
        namespace,
        name,
        workload: undefined,
        podsUnread,
        ready: [],
        unready: [],
        stranded: [],
        finished: [],
      };
      names.set(name, owner);
    }
    return owner;
  };
  const isDeployment = (name: string): boolean => index.get('Deployment')?.get(name)?.workload !== undefined;

  for (const { kind, name, workload } of workloadsIn(cluster, namespace)) ownerNamed(kind, name).workload = workload;
  const down = unreadyNodeNames(cluster);
  for (const pod of pods ?? []) {
    const owner = ownerNamed(...controllerOf(pod, isDeployment));
    if (isFinished(pod)) owner.finished.push(pod);
    else if (down.size > 0 && down.has(pod.nodeName)) owner.stranded.push(pod);
    else (reportsReady(pod) && !isCrashLooping(cluster, pod) ? owner.ready : owner.unready).push(pod);
  }
  return [...index.values()].flatMap((names) => [...names.values()]);
}

export const unreadyNodeNames = sharedFact(
  (cluster): Set<string> =>
    new Set(
      nodeFacts(cluster)
        .unready.map(({ name }) => name)
        .filter(Boolean),
    ),
);

/** The owners of a namespace's pods, and its workloads even if they have none. */
export const ownersIn = sharedFactFor((cluster, namespace: string) => {
  const { objects } = cluster;
  return sortUnderOwners(cluster, namespace, objects.gap(PODS, namespace) ? undefined : objects.list(PODS, namespace));
});

/** What `ownersIn` needs. Workloads are read a namespace at a time only by a user who may not list them all. */
export function ownerNeeds(namespaces: Need['namespaces']): Need[] {
  return [{ kind: NODES }, ...ALL_WORKLOADS, ...[PODS, ...WORKLOAD_KINDS].map((kind) => ({ kind, namespaces }))];
}

/** Whether a workload or, without one, any of the pods has this `component` or `k8s-app` label. */
export function runsApp({ workload, ready, unready, stranded }: Owner, app: string): boolean {
  if (workload) return isApp(workload.labels, app) || isApp(workload.podLabels, app);
  const carries = (pod: Pod): boolean => isApp(pod.labels, app);
  return ready.some(carries) || unready.some(carries) || stranded.some(carries);
}

/** The owner and some of its pods, in a fixed order. */
export function ownerAndPods(owner: Owner, pods: readonly Pod[]): ObjectRef[] {
  return [owner, ...pods.toSorted(byName).map(({ namespace, name }) => ({ kind: 'Pod', namespace, name }))];
}

export function podCount(owners: readonly Owner[]): number {
  return owners.reduce((sum, owner) => sum + presentCount(owner), 0);
}

/** "11 of 12 pods ready". */
export function podsReady(owners: readonly Owner[]): string {
  const ready = owners.reduce((sum, owner) => sum + owner.ready.length, 0);
  return podCount(owners) > 0 ? `${share(ready, podCount(owners), 'pod')} ready` : 'No pods';
}
