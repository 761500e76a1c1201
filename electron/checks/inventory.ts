/** Lists a cluster's nodes and system apps, without judging its health. */
import type { PresentState } from '../../shared/fleet.ts';
import type { NodeRow } from '../../shared/health.ts';
import { HOSTNAME_LABEL, ZONE_LABELS } from '../objects/kinds/nodes.ts';
import { SYSTEM_NAMESPACE } from '../objects/metadata.ts';
import type { Observation } from '../objects/observation.ts';
import { checkContext } from './engine/check-context.ts';
import { ipAddresses } from './facts/node-matching.ts';
import { nodeProblems } from './facts/node-problems.ts';
import { firstLabel, groupSizes, nodeFacts, type NodeState } from './facts/nodes.ts';
import { ownersIn } from './facts/owners.ts';
import { APP_LABELS } from './facts/pod-state.ts';
import { byName, compareText } from './phrases.ts';

function stateWord(state: NodeState): NodeRow['state'] {
  if (state.deallocated) return 'leaving';
  if (!state.ready) return state.joining ? 'joining' : state.inTransit ? 'leaving' : 'not-ready';
  const problems = nodeProblems(state);
  if (problems.length > 0) return problems.every(({ startingUp }) => startingUp) ? 'joining' : 'impaired';
  return state.node.cordoned ? 'cordoned' : state.leaving ? 'leaving' : 'ready';
}

function rowOf(state: NodeState): NodeRow {
  const { name, node, group, ready, usable } = state;
  return {
    name,
    role: state.controlPlane ? 'control-plane' : 'worker',
    group,
    zone: firstLabel(node, ZONE_LABELS),
    hostname: node.labels[HOSTNAME_LABEL] ?? node.addresses.find(({ type }) => type === 'Hostname')?.address ?? '',
    addresses: ipAddresses(state),
    version: node.version,
    ready,
    usable,
    state: stateWord(state),
  };
}

/** The control plane first, then by name. */
export function nodeRows(observation: Observation): NodeRow[] {
  const { all } = nodeFacts(checkContext(observation));
  return all.map(rowOf).sort((a, b) => compareText(a.role, b.role) || byName(a, b));
}

/** Expectations that the cluster meets as it stands. */
export function presentState(observation: Observation): PresentState {
  const cluster = checkContext(observation);
  const { all, controlPlane } = nodeFacts(cluster);
  const pods = ownersIn(cluster, SYSTEM_NAMESPACE).flatMap(({ kind, ready }) => (kind === 'Job' ? [] : ready));
  const apps = new Set(pods.map(({ labels }) => APP_LABELS.map((key) => labels[key]).find(Boolean) ?? ''));
  return {
    controlPlane: controlPlane.length,
    apps: [...apps].filter(Boolean).sort(),
    nodes: all.map(({ name }) => name).sort(),
    groups: Object.fromEntries([...groupSizes(all)].sort(([a], [b]) => compareText(a, b))),
  };
}
