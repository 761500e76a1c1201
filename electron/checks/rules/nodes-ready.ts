import type { Level } from '../../../shared/health.ts';
import { counted, grouped } from '../../../shared/wording.ts';
import { describe, LIST_NODES, unknown, type Outcome, type Symptom } from '../engine/check.ts';
import { explained, quoted } from '../conditions.ts';
import { churnLevel } from '../facts/churn.ts';
import { nodeFacts, type NodeState } from '../facts/nodes.ts';
import { NODE_MAKER_NAMESPACES, whyNoNodeComes } from '../facts/scaled-to-zero.ts';
import { systemOwners, watchedOwners } from '../facts/scope.ts';
import { isOrAre, shareIs } from '../phrases.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

function withoutNodes(cluster: CheckContext): Outcome {
  const why = whyNoNodeComes(cluster);
  const unseenPools = whyUnseen(cluster.objects, ['nodePools']);
  if (why !== undefined && unseenPools !== undefined) return unknown(`There are no nodes. ${unseenPools}`);
  const headline = why === undefined ? 'Scaled to zero' : 'There are no nodes';
  const symptom: Symptom = {
    level: why === undefined ? 'notice' : 'critical',
    subject: { kind: 'Cluster', name: 'nodes' },
    reason: why === undefined ? 'ScaledToZero' : 'NoNodes',
    message: `${headline}. ${why ?? 'Nodes are made when pods need them'}`,
    headline,
    look: LIST_NODES,
  };
  // A Karpenter pod that waits there would mean that no node is coming.
  const mayWait = why === undefined && cluster.objects.nodePools.length > 0 ? NODE_MAKER_NAMESPACES : [];
  return { summary: headline, symptoms: [symptom], unseen: whyUnseen(cluster.objects, ['pods'], mayWait) };
}

/** For each unready node, the pods on it that would otherwise be findings of their own. */
function strandedPods(cluster: CheckContext): Map<string, { system: number; watched: number }> {
  const counts = new Map<string, { system: number; watched: number }>();
  const system = new Set(systemOwners(cluster));
  for (const owner of new Set([...system, ...watchedOwners(cluster)])) {
    const role = system.has(owner) ? 'system' : 'watched';
    for (const { nodeName } of owner.stranded) {
      const count = counts.get(nodeName) ?? { system: 0, watched: 0 };
      count[role] += 1;
      counts.set(nodeName, count);
    }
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

export function nodesReady(cluster: CheckContext): Outcome {
  const { all, ready, unready, unseen } = nodeFacts(cluster);
  if (unseen !== undefined) return unknown(unseen);
  if (all.length === 0) return withoutNodes(cluster);
  const summary = `${grouped(ready.length)} of ${grouped(all.length)} ready`;
  if (unready.length === 0) return { summary };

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
      look: describe('node', node),
    };
  });
  return { summary, symptoms };
}
