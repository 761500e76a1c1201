import type { Node } from '../../objects/kinds/nodes.ts';
import { explained } from '../conditions.ts';
import { NOT_READY_TAINT, UNINITIALIZED_TAINT, type NodeState } from './nodes.ts';

/** Any other condition means nothing: add-ons post their own, with either polarity. */
const BAD_CONDITIONS = new Map<string, { status: string; reason: string; what: string; taint?: string }>([
  ['MemoryPressure', { status: 'True', reason: 'NodePressure', what: 'Low on memory', taint: 'memory-pressure' }],
  ['DiskPressure', { status: 'True', reason: 'NodePressure', what: 'Low on disk space', taint: 'disk-pressure' }],
  ['PIDPressure', { status: 'True', reason: 'NodePressure', what: 'Low on process ids', taint: 'pid-pressure' }],
  ['KernelDeadlock', { status: 'True', reason: 'NodeFault', what: 'The kernel is deadlocked' }],
  ['ReadonlyFilesystem', { status: 'True', reason: 'NodeFault', what: 'The file system is read-only' }],
  ['KernelReady', { status: 'False', reason: 'NodeFault', what: 'The kernel is failing' }],
  ['StorageReady', { status: 'False', reason: 'NodeFault', what: 'Storage is failing' }],
  ['NetworkingReady', { status: 'False', reason: 'NodeFault', what: 'Networking is failing' }],
  ['ContainerRuntimeReady', { status: 'False', reason: 'NodeFault', what: 'The container runtime is failing' }],
  ['ContainerRuntimeUnhealthy', { status: 'True', reason: 'NodeFault', what: 'The container runtime is failing' }],
]);

export interface NodeProblem {
  reason: string;
  what: string;
  message: string;
  since: number | undefined;
  /** A taint that every node carries for its first moments. */
  startingUp: boolean;
}

function taintProblem({ key, addedAt }: Node['taints'][number], { young, node }: NodeState): NodeProblem {
  const startingUp = young && (key === UNINITIALIZED_TAINT || key === NOT_READY_TAINT);
  const what = `${startingUp ? 'Still tainted' : 'Tainted'} ${key}`;
  const since = addedAt ?? (startingUp || key === UNINITIALIZED_TAINT ? node.createdAt : undefined);
  return { reason: startingUp ? 'NodeInitializing' : 'NodeTainted', what, message: what, since, startingUp };
}

/** What is wrong with a ready node, but for a cordon. A condition and its taint are one problem. */
export function nodeProblems(state: NodeState): NodeProblem[] {
  const { conditions } = state.node;
  const problems: NodeProblem[] = [];
  const told: string[] = [];
  for (const { type, status, message, reason, changedAt } of conditions) {
    const bad = BAD_CONDITIONS.get(type);
    if (bad?.status !== status) continue;
    if (bad.taint) told.push(`node.kubernetes.io/${bad.taint}`);
    problems.push({
      reason: bad.reason,
      what: bad.what,
      message: explained(bad.what, { message: message || reason, reason: type }),
      since: changedAt,
      startingUp: false,
    });
  }
  for (const taint of state.blockingTaints) {
    if (told.includes(taint.key)) continue;
    told.push(taint.key);
    problems.push(taintProblem(taint, state));
  }
  return problems;
}
