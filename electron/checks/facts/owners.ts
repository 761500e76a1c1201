/** Sorts pods under what owns them, which is what a finding is named for. */
import type { ObjectRef } from '../../../shared/health.ts';
import type { Kind } from '../../objects/kind.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import {
  DAEMON_SETS,
  DEPLOYMENTS,
  STATEFUL_SETS,
  type DaemonSet,
  type Replicated,
} from '../../objects/kinds/workloads.ts';
import { sharedFactFor, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { byName, share } from '../phrases.ts';
import { nodeFacts } from './nodes.ts';
import { isFinished, reportsReady } from './pod-state.ts';

export const WORKLOAD_KINDS: Kind<Replicated | DaemonSet>[] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS];

/** A workload, a Job or another controller. A bare or static pod is its own owner. */
export interface Owner {
  kind: string;
  namespace: string;
  name: string;
  /** Absent where only the pods can be seen. */
  workload: Replicated | DaemonSet | undefined;
  ready: Pod[];
  /** On a node that is not known to be unready, or on none. */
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
  return owner.workload.deletedAt === undefined ? (owner.workload.desired ?? 1) : 0;
}

function isWorkload({ kind }: Owner): boolean {
  return WORKLOAD_KINDS.some((workload) => workload.kind === kind);
}

/** By kind and name, since a restore changes UIDs. */
type OwnerIndex = Map<string, Map<string, Owner>>;

function ownerIn(index: OwnerIndex, namespace: string, kind: string, name: string): Owner {
  let names = index.get(kind);
  if (!names) index.set(kind, (names = new Map<string, Owner>()));
  let owner = names.get(name);
  if (!owner) {
    owner = { kind, namespace, name, workload: undefined, ready: [], unready: [], stranded: [], finished: [] };
    names.set(name, owner);
  }
  return owner;
}

function ownerOf(index: OwnerIndex, { owners, namespace, name, labels }: Pod): Owner {
  const reference = owners.length > 1 ? (owners.find(({ controller }) => controller) ?? owners[0]) : owners[0];
  if (!reference?.kind || !reference.name || reference.kind === 'Node') return ownerIn(index, namespace, 'Pod', name);
  if (reference.kind === 'ReplicaSet') {
    // A Deployment names each of its ReplicaSets after itself and the template's hash, so those need not be read.
    const dash = reference.name.lastIndexOf('-');
    const deployment = reference.name.slice(0, Math.max(dash, 0));
    const hash = labels['pod-template-hash'];
    const isOfDeployment = hash
      ? reference.name.slice(dash + 1) === hash
      : index.get('Deployment')?.get(deployment)?.workload;
    if (deployment && isOfDeployment) return ownerIn(index, namespace, 'Deployment', deployment);
  }
  return ownerIn(index, namespace, reference.kind, reference.name);
}

function sortUnderOwners(cluster: CheckContext, namespace: string, kinds: typeof WORKLOAD_KINDS): Owner[] {
  const index: OwnerIndex = new Map();
  for (const kind of kinds) {
    for (const workload of cluster.objects.list(kind, namespace)) {
      ownerIn(index, namespace, kind.kind, workload.name).workload = workload;
    }
  }
  const down = new Set(nodeFacts(cluster).unready.map(({ name }) => name));
  down.delete('');
  for (const pod of cluster.objects.list(PODS, namespace)) {
    const owner = ownerOf(index, pod);
    if (isFinished(pod)) owner.finished.push(pod);
    else if (down.size > 0 && down.has(pod.nodeName)) owner.stranded.push(pod);
    else (reportsReady(pod) ? owner.ready : owner.unready).push(pod);
  }
  return [...index.values()].flatMap((names) => [...names.values()]);
}

/** The owners of a namespace's pods, and its Deployments and DaemonSets even if they have none. */
export const ownersIn = sharedFactFor((cluster, namespace) =>
  sortUnderOwners(cluster, namespace, [DEPLOYMENTS, DAEMON_SETS]),
);

export function ownerNeeds(namespaces: Need['namespaces']): Need[] {
  return [{ kind: NODES }, ...[PODS, DEPLOYMENTS, DAEMON_SETS].map((kind) => ({ kind, namespaces }))];
}

/** A namespace's Deployments, StatefulSets and DaemonSets. */
export const workloadsIn = sharedFactFor((cluster, namespace) =>
  sortUnderOwners(cluster, namespace, WORKLOAD_KINDS).filter(isWorkload),
);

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
