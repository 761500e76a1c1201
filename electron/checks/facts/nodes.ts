import { MINUTE } from '../../../shared/time.ts';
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

export const NOT_READY_TAINT = 'node.kubernetes.io/not-ready';
export const UNINITIALIZED_TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';
export const CORDON_TAINT = 'node.kubernetes.io/unschedulable';
const BUILT_IN_TAINTS = new Set([
  NOT_READY_TAINT,
  UNINITIALIZED_TAINT,
  CORDON_TAINT,
  'node.kubernetes.io/unreachable',
  'node.kubernetes.io/pid-pressure',
  'node.kubernetes.io/out-of-disk',
  'node.kubernetes.io/memory-pressure',
  'node.kubernetes.io/disk-pressure',
  'node.kubernetes.io/network-unavailable',
  'node.kubernetes.io/out-of-service',
  'node.cloudprovider.kubernetes.io/shutdown',
]);
const LEAVING_TAINTS = new Set([
  'ToBeDeletedByClusterAutoscaler',
  'karpenter.sh/disrupted',
  'cloud.google.com/impending-node-termination',
  'aws-node-termination-handler/spot-itn',
]);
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
  joining: boolean;
  leaving: boolean;
  /** Unready, but joining, or leaving and inside its grace. */
  inTransit: boolean;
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

export function isBlockingTaint({ key, effect }: Node['taints'][number]): boolean {
  return (effect === 'NoSchedule' || effect === 'NoExecute') && BUILT_IN_TAINTS.has(key);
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
  return {
    name: node.name,
    node,
    ready,
    readiness,
    since,
    young,
    settling: young || (ready && timer.within(since, RECOVERY)),
    joining: !ready && young,
    leaving,
    inTransit: !ready && (young || (leaving && timer.within(since, NODE_GRACE))),
    usable: ready && !node.cordoned && !(tainted && node.taints.some(isBlockingTaint)),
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
