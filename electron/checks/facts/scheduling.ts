/** What the scheduler says of a pod that it cannot place: "0/3 nodes are available: 2 Insufficient cpu, 1 node(s) …". */
import type { Node } from '../../objects/kinds/nodes.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import type { DaemonSet } from '../../objects/kinds/workloads.ts';
import type { Condition } from '../../objects/metadata.ts';
import { hasLabels, meets } from '../../objects/selectors.ts';
import { conditionWith } from '../conditions.ts';
import { BUILT_IN_TAINTS, repelsPods } from './nodes.ts';

const NOT_ITS_NODE = /didn't match (Pod's )?node (affinity|selector)/;
/** Unlike Kubernetes's own taints, which come and go, these set a node aside for other pods. */
const RESERVED_NODE = /had (untolerated )?taint(?! \{node\.kubernetes\.io\/)/;
const HAS_ONE_ALREADY = /didn't have free ports|anti-affinity/;
const OWN_CLAIM =
  /persistentvolumeclaim|volume node affinity conflict|PersistentVolume's node affinity|available persistent volumes/i;

export function unschedulable(pod: Pod): Condition | undefined {
  const condition = conditionWith(pod, 'PodScheduled', 'False');
  return condition?.reason === 'SchedulingGated' ? undefined : condition;
}

/** Why each number of nodes was ruled out. */
function objections(pod: Pod): { nodes: number; why: string }[] {
  const [, said = ''] =
    /nodes are available: (.*?)(?:\. (?:preemption|no new claims).*|\.)?$/s.exec(unschedulable(pod)?.message ?? '') ??
    [];
  return said.split(/, (?=\d)/).flatMap((part) => {
    const [, nodes, why] = /^(\d+) (.*)/s.exec(part) ?? [];
    return nodes && why ? [{ nodes: Number(nodes), why }] : [];
  });
}

/** How many nodes were ruled out for `cause`, if all the others are simply not meant for the pod. */
function ruledOutOnlyBy(cause: RegExp, pod: Pod): number {
  const all = objections(pod);
  if (!all.every(({ why }) => [cause, NOT_ITS_NODE, RESERVED_NODE].some((kind) => kind.test(why)))) return 0;
  return all.reduce((sum, { nodes, why }) => sum + (cause.test(why) ? nodes : 0), 0);
}

/** It cannot be placed because every node that could take it has one of its `siblings` already. */
export function isSpareReplica(pod: Pod, siblings: number): boolean {
  const taken = ruledOutOnlyBy(HAS_ONE_ALREADY, pod);
  return taken > 0 && taken <= siblings;
}

/** It waits for its own claim, or for a node that its own selector asks for. */
export function waitsForItsOwn(pod: Pod): boolean {
  return OWN_CLAIM.test(unschedulable(pod)?.message ?? '') || ruledOutOnlyBy(NOT_ITS_NODE, pod) > 0;
}

/** Whether a DaemonSet is meant to run on a node. Kubernetes's own taints come and go, and so are left out. */
export function isMeantFor(
  { nodeSelector, nodeTerms, tolerations }: DaemonSet,
  { name, labels, taints }: Node,
): boolean {
  const fitsTerm = (term: DaemonSet['nodeTerms'][number]): boolean =>
    term.labels.every((it) => meets(labels[it.key], it)) && term.fields.every((it) => meets(name, it));
  const isTolerated = (taint: Node['taints'][number]): boolean =>
    tolerations.some(
      ({ key, operator, value, effect }) =>
        (!key || key === taint.key) &&
        (!effect || effect === taint.effect) &&
        (operator === 'Exists' || value === taint.value),
    );
  return (
    hasLabels(labels, nodeSelector) &&
    (nodeTerms.length === 0 || nodeTerms.some(fitsTerm)) &&
    taints.every((taint) => !repelsPods(taint) || BUILT_IN_TAINTS.has(taint.key) || isTolerated(taint))
  );
}
