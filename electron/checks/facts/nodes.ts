import { MINUTE, SECOND } from '../../../shared/time.ts';
import {
  GROUP_LABELS,
  MICROK8S_CONTROL_PLANE_LABEL,
  NODES,
  ROLE_PREFIX,
  SPOT_LABELS,
  type Node,
} from '../../objects/kinds/nodes.ts';
import type { Condition } from '../../objects/metadata.ts';
import { conditionOf, conditionWith } from '../conditions.ts';
import { sharedFact } from '../engine/check-context.ts';
import type { GraceTimer } from '../engine/grace-timer.ts';

/** How long a node may take to join or to leave. */
export const NODE_GRACE = 15 * MINUTE;
/** How long a node's pods may take to recover once it is ready again. */
const RECOVERY = 5 * MINUTE;

/** How long the node controller may take to bring a taint in line with its condition. */
const TAINT_LAG = 2 * MINUTE;
/** A node's first conditions are written about when it is created, by another clock. */
const FIRST_STATUS = { kubelet: 10 * SECOND, network: 2 * MINUTE };
const AWAITS_NETWORK = /NetworkPluginNotReady|not initialized/;

export const NOT_READY_TAINT = 'node.kubernetes.io/not-ready';
export const UNINITIALIZED_TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';
export const CORDON_TAINT = 'node.kubernetes.io/unschedulable';
const SHUTDOWN_TAINT = 'node.cloudprovider.kubernetes.io/shutdown';
/** Each with the condition that it mirrors. */
const MIRROR_TAINTS = new Map([
  [NOT_READY_TAINT, 'Ready'],
  ['node.kubernetes.io/unreachable', 'Ready'],
  [SHUTDOWN_TAINT, 'Ready'],
  ['node.kubernetes.io/pid-pressure', 'PIDPressure'],
  ['node.kubernetes.io/memory-pressure', 'MemoryPressure'],
  ['node.kubernetes.io/disk-pressure', 'DiskPressure'],
  ['node.kubernetes.io/network-unavailable', 'NetworkUnavailable'],
]);
export const BUILT_IN_TAINTS = new Set([
  ...MIRROR_TAINTS.keys(),
  UNINITIALIZED_TAINT,
  CORDON_TAINT,
  'node.kubernetes.io/out-of-disk',
  'node.kubernetes.io/out-of-service',
]);
const AUTOSCALER_TAINTS = ['ToBeDeletedByClusterAutoscaler', 'karpenter.sh/disrupted'];
const LEAVING_TAINTS = new Set([
  ...AUTOSCALER_TAINTS,
  'cloud.google.com/impending-node-termination',
  'aws-node-termination-handler/spot-itn',
]);
const AKS_LABELS = ['kubernetes.azure.com/agentpool', 'kubernetes.azure.com/cluster'];
const CONTROL_PLANE_ROLES = [`${ROLE_PREFIX}control-plane`, `${ROLE_PREFIX}master`];
const CONTROL_PLANE_LABELS = [...CONTROL_PLANE_ROLES, MICROK8S_CONTROL_PLANE_LABEL];
const LEGACY_MASTER_NAME = /(^|-)master$|master-.{3}$/;
const SPOT = Object.entries(SPOT_LABELS);

export interface NodeState {
  name: string;
  node: Node;
  ready: boolean;
  /** The condition that decides `ready`, if the node has ever reported. */
  readiness: Condition | undefined;
  /** Since when it has been ready, or unready. */
  since: number | undefined;
  /** Under 15 minutes old. */
  young: boolean;
  /** Young, or only just ready again: its pods are still starting. */
  settling: boolean;
  /** Young, and has never been ready. */
  joining: boolean;
  leaving: boolean;
  /** Unready, but joining, or leaving and inside its grace. */
  inTransit: boolean;
  /** An unready AKS node whose machine has been stopped, as a pool does to scale down. */
  deallocated: boolean;
  /** Kubernetes's own taints that keep pods off a ready node, less those that only lag behind a change. */
  blockingTaints: Node['taints'];
  usable: boolean;
  controlPlane: boolean;
  group: string;
}

export interface NodeFacts {
  all: NodeState[];
  named: Map<string, NodeState>;
  ready: NodeState[];
  unready: NodeState[];
  controlPlane: NodeState[];
}

export function repelsPods({ effect }: Node['taints'][number]): boolean {
  return effect === 'NoSchedule' || effect === 'NoExecute';
}

export function isBeingScaledDown({ node }: NodeState): boolean {
  return node.taints.some(({ key }) => AUTOSCALER_TAINTS.includes(key));
}

function blockingTaintsOf(node: Node, timer: GraceTimer): Node['taints'] {
  return node.taints.filter((taint) => {
    // `spec.unschedulable` is what counts, and an uncordon leaves no time to measure the lag from.
    if (!repelsPods(taint) || !BUILT_IN_TAINTS.has(taint.key) || taint.key === CORDON_TAINT) return false;
    const mirrored = conditionOf(node, MIRROR_TAINTS.get(taint.key) ?? '');
    const cleared = mirrored?.status === (mirrored?.type === 'Ready' ? 'True' : 'False');
    return !(cleared && timer.within(mirrored.changedAt, TAINT_LAG));
  });
}

function hasNeverBeenReady(node: Node, readiness: Condition | undefined): boolean {
  if (readiness?.status === 'Unknown') return readiness.reason === 'NodeStatusNeverUpdated';
  if (readiness?.changedAt === undefined || node.createdAt === undefined) return true;
  const age = readiness.changedAt - node.createdAt;
  if (readiness.type !== 'Ready') return age <= FIRST_STATUS.network;
  // Where something else registers the node, the kubelet's first status comes later, with all its conditions at once.
  const firstPost =
    conditionOf(node, 'MemoryPressure')?.changedAt === readiness.changedAt || AWAITS_NETWORK.test(readiness.message);
  return age <= (firstPost ? FIRST_STATUS.network : FIRST_STATUS.kubelet);
}

export function firstLabel({ labels }: Node, keys: readonly string[]): string {
  for (const key of keys) if (labels[key]) return labels[key];
  return '';
}

function isSpot({ labels }: Node): boolean {
  return SPOT.some(([key, value]) => labels[key]?.toLowerCase() === value);
}

function hasControlPlaneRole({ labels, taints }: Node): boolean {
  for (const key of CONTROL_PLANE_LABELS) if (key in labels) return true;
  return taints.length > 0 && taints.some(({ key }) => CONTROL_PLANE_ROLES.includes(key));
}

function stateOf(node: Node, timer: GraceTimer): NodeState {
  const kubelet = conditionOf(node, 'Ready');
  const noNetwork = kubelet?.status === 'True' ? conditionWith(node, 'NetworkUnavailable', 'True') : undefined;
  const ready = kubelet?.status === 'True' && !noNetwork;
  const readiness = noNetwork ?? kubelet;
  const since = readiness?.changedAt ?? node.createdAt;
  const young = timer.within(node.createdAt, NODE_GRACE);
  const tainted = node.taints.length > 0;
  const leaving =
    node.cordoned ||
    node.deletedAt !== undefined ||
    (tainted && node.taints.some(({ key }) => LEAVING_TAINTS.has(key))) ||
    (!ready && isSpot(node));
  const joining = !ready && young && hasNeverBeenReady(node, readiness);
  const deallocated =
    !ready && node.taints.some(({ key }) => key === SHUTDOWN_TAINT) && AKS_LABELS.some((key) => key in node.labels);
  const blockingTaints = tainted ? blockingTaintsOf(node, timer) : node.taints;
  return {
    name: node.name,
    node,
    ready,
    readiness,
    since,
    young,
    settling: young || (ready && timer.within(since, RECOVERY)),
    joining,
    leaving,
    inTransit: !ready && !deallocated && (joining || (leaving && timer.within(since, NODE_GRACE))),
    deallocated,
    blockingTaints,
    usable: ready && !node.cordoned && blockingTaints.length === 0,
    controlPlane: hasControlPlaneRole(node),
    group: firstLabel(node, GROUP_LABELS),
  };
}

function hasRoleOrGroupLabel({ group, node }: NodeState): boolean {
  const isRole = (key: string): boolean => key.startsWith(ROLE_PREFIX) || key === MICROK8S_CONTROL_PLANE_LABEL;
  return group !== '' || Object.keys(node.labels).some(isRole);
}

export const nodeFacts = sharedFact(({ objects, timer }): NodeFacts => {
  const all = objects.list(NODES).map((node) => stateOf(node, timer));
  const masters = all.filter(({ name }) => name.includes('master') && LEGACY_MASTER_NAME.test(name));
  if (masters.length > 0 && !all.some(hasRoleOrGroupLabel)) for (const state of masters) state.controlPlane = true;
  const named = new Map<string, NodeState>();
  for (const state of all) if (state.name) named.set(state.name, state);
  return {
    all,
    named,
    ready: all.filter(({ ready }) => ready),
    unready: all.filter(({ ready }) => !ready),
    controlPlane: all.filter(({ controlPlane }) => controlPlane),
  };
});

export function groupSizes(nodes: readonly NodeState[]): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const { group } of nodes) if (group) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  return sizes;
}

/** Whether the oldest of `nodes` is under 15 minutes old. */
export function areAllYoung(nodes: readonly NodeState[]): boolean {
  return nodes.length > 0 && nodes.every(({ young }) => young);
}
