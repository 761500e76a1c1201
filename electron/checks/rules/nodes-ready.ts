import type { Level } from '../../../shared/health.ts';
import { counted, grouped } from '../../../shared/wording.ts';
import { NODE_POOLS } from '../../objects/kinds/karpenter.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { explained, quoted } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Outcome, Symptom } from '../engine/check.ts';
import { churnLevel } from '../facts/churn.ts';
import { nodeFacts, type NodeState } from '../facts/nodes.ts';
import { STUCK_GROUP_NEEDS, stuckGroups } from '../facts/pending-pods.ts';
import { platformOwners } from '../facts/platform.ts';
import { POD_JUDGING_NEEDS } from '../facts/unready-pods.ts';
import { watchedOwners } from '../facts/watched.ts';
import {
  hasNoNodes,
  NODE_MAKER_NEEDS,
  nodeMakerNamespaces,
  unlessScalingToZero,
  whyNoNodeComes,
} from '../facts/zero-nodes.ts';
import { describe, LIST_NODES } from '../kubectl.ts';
import { isOrAre, shareIs } from '../phrases.ts';

/** Having no nodes is a failure only if nothing makes them, and that takes reading what might. */
const seemsDead = (cluster: CheckContext): boolean => hasNoNodes(cluster) && whyNoNodeComes(cluster) !== undefined;
const hasNodePools = ({ objects }: CheckContext): boolean => objects.list(NODE_POOLS).length > 0;

function withoutNodes(cluster: CheckContext): Outcome {
  const why = whyNoNodeComes(cluster);
  const headline = why === undefined ? 'Scaled to zero' : 'There are no nodes';
  const symptom: Symptom = {
    level: why === undefined ? 'notice' : 'critical',
    subject: { kind: 'Cluster', name: 'nodes' },
    reason: why === undefined ? 'ScaledToZero' : 'NoNodes',
    message: `${headline}. ${why ?? 'Nodes are made when pods need them'}`,
    headline,
    command: LIST_NODES,
    evidence: [],
  };
  return { summary: headline, symptoms: [symptom] };
}

/** For each unready node, the pods on it that would otherwise be findings of their own. */
function strandedPods(cluster: CheckContext): Map<string, { system: number; watched: number }> {
  const counts = new Map<string, { system: number; watched: number }>();
  const system = new Set(platformOwners(cluster).flatMap(({ stranded }) => stranded));
  for (const pod of new Set([...system, ...watchedOwners(cluster).flatMap(({ stranded }) => stranded)])) {
    const count = counts.get(pod.nodeName) ?? { system: 0, watched: 0 };
    count[system.has(pod) ? 'system' : 'watched'] += 1;
    counts.set(pod.nodeName, count);
  }
  return counts;
}

function affected({ system, watched } = { system: 0, watched: 0 }): string {
  if (system + watched === 0) return '';
  const pods = [system > 0 && counted(system, 'system pod'), watched > 0 && counted(watched, 'watched pod')];
  return `; ${pods.filter(Boolean).join(' and ')} ${isOrAre(system + watched)} affected`;
}

function causeOf({ readiness }: NodeState): string {
  if (!readiness) return 'The kubelet has never reported a Ready condition';
  if (readiness.type !== 'Ready') return explained('The network is unavailable', readiness);
  return quoted(readiness.message) || explained(`Ready is ${readiness.status || 'not set'}`, readiness);
}

function situation({ joining, leaving, inTransit }: NodeState): { reason: string; opening: string } {
  if (joining) return { reason: 'NodeJoining', opening: 'Still joining: ' };
  if (inTransit) return { reason: 'NodeLeaving', opening: 'Leaving the cluster: ' };
  return { reason: 'NodeNotReady', opening: leaving ? 'Marked to leave, but still registered: ' : '' };
}

/** The taint does not say who stopped the machine, so it is a failure after all if pods lack room. */
function stoppedOnPurpose(cluster: CheckContext): NodeState[] {
  const stopped = nodeFacts(cluster).unready.filter(({ deallocated }) => deallocated);
  const lacksRoom = (): boolean =>
    stuckGroups(cluster).some(({ level, pods }) => level === 'degraded' && pods[0].cause === 'unschedulable');
  return stopped.length > 0 && lacksRoom() ? [] : stopped;
}

function deallocatedNode(state: NodeState): Symptom {
  return {
    level: 'notice',
    subject: { kind: 'Node', name: state.name },
    reason: 'NodeDeallocated',
    message: 'Its machine is stopped, as when an AKS pool scales down by deallocating',
    headline: `${state.name} is deallocated`,
    since: state.since,
    command: describe('node', state),
  };
}

function run(cluster: CheckContext): Outcome {
  const facts = nodeFacts(cluster);
  if (facts.all.length === 0) return withoutNodes(cluster);
  const { ready } = facts;
  const summary = `${grouped(ready.length)} of ${grouped(facts.all.length)} ready`;
  const stopped = new Set(stoppedOnPurpose(cluster));
  const [all, unready] = [facts.all.filter((it) => !stopped.has(it)), facts.unready.filter((it) => !stopped.has(it))];

  const joining = unready.filter((state) => state.joining).length;
  const broken = unready.filter(({ inTransit }) => !inTransit).length;
  const noneLeft = ready.length + joining === 0;
  const brokenLevel: Level = noneLeft || broken * 2 > all.length ? 'critical' : 'degraded';
  const transitLevel = noneLeft ? 'critical' : churnLevel(cluster);
  const transit = [joining > 0 && 'joining', joining < unready.length && 'leaving'].filter(Boolean).join(' or ');
  const state = broken > 0 || noneLeft ? 'not ready' : transit;
  const headline = `${shareIs(unready.length, all.length, 'node')} ${state}`;
  const stranded = strandedPods(cluster);
  const symptoms = unready.map((node): Symptom => {
    const { reason, opening } = situation(node);
    return {
      level: node.inTransit ? transitLevel : brokenLevel,
      subject: { kind: 'Node', name: node.name },
      reason,
      message: `${opening}${causeOf(node)}${affected(stranded.get(node.name))}`,
      headline,
      since: node.since,
      command: describe('node', node),
    };
  });
  return { summary, symptoms: [...unlessScalingToZero(cluster, symptoms), ...[...stopped].map(deallocatedNode)] };
}

export const nodesReady: Check = {
  id: 'nodes.ready',
  title: 'Node readiness',
  reasons: ['NodeNotReady', 'NodeJoining', 'NodeLeaving', 'NodeDeallocated', 'NoNodes', 'ScaledToZero'],
  requires: [{ kind: NODES }, ...NODE_MAKER_NEEDS.map((need) => ({ ...need, when: seemsDead }))],
  reads: [{ kind: PODS, namespaces: nodeMakerNamespaces, when: hasNodePools }],
  consults: [...POD_JUDGING_NEEDS, ...STUCK_GROUP_NEEDS],
  run,
};
