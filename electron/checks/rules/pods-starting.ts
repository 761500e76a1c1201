import { findingId } from '../../../shared/health.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { explained } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Outcome, Symptom } from '../engine/check.ts';
import { CORDON_NEEDS, cordonNotes } from '../facts/cordons.ts';
import {
  STUCK_GROUP_NEEDS,
  STUCK_GROUP_READS,
  stuckGroups,
  type StuckGroup,
  type StuckPod,
} from '../facts/pending-pods.ts';
import { POD_GRACE } from '../facts/unready-pods.ts';
import { ALL_WORKLOADS, hasNoReadyPod, inFixedOrder, pathName } from '../facts/workloads.ts';
import { unlessScalingToZero } from '../facts/zero-nodes.ts';
import { describe } from '../kubectl.ts';

const MOST_NODES = 5;
/** What a workload shows when its new pods do not start. A crash loop has another cause. */
const EFFECTS = ['PodNotReady', 'Unschedulable', 'PodsMissing', 'RolloutStuck', 'RollingOut', 'ApplicationDown'];

function wordsFor({ cause, detail }: StuckPod, nodes: string[]): { name: string; reason: string; what: string } {
  if (cause === 'unschedulable')
    return { name: 'unschedulable', reason: 'PodsUnschedulable', what: 'cannot be scheduled' };
  if (cause === 'pulling') return { name: detail, reason: 'PodsCannotPull', what: `cannot pull images from ${detail}` };
  return {
    name: detail || 'ContainerCreating',
    reason: 'PodsStuckCreating',
    what: `are stuck in ContainerCreating on ${listed(nodes, MOST_NODES)}`,
  };
}

function symptomOf(cluster: CheckContext, { pods, workloads, since, level }: StuckGroup): Symptom {
  const [first] = pods;
  const nodes = [...new Set(pods.map(({ pod }) => pod.nodeName))].sort();
  const { name, reason, what } = wordsFor(first, nodes);
  const { said, detail, cause } = pods.reduce((a, b) => (b.saidAt > a.saidAt ? b : a));
  const headline = `The pods of ${counted(workloads.length, 'workload')} ${what}`;
  const down = inFixedOrder(workloads.filter(hasNoReadyPod)).map(pathName);
  const ids = new Set(workloads.map((owner) => findingId(owner)));
  // A finding that was already degraded when the group formed must not seem to get better.
  const wasBroken = (other: Symptom): boolean =>
    level !== 'degraded' && other.level === 'degraded' && (other.since ?? 0) + POD_GRACE < since;
  return {
    level,
    subject: { kind: 'PendingPods', name },
    reason,
    message: [
      explained(headline, { message: said, reason: cause === 'creating' ? detail : undefined }),
      ...(cause === 'unschedulable' ? cordonNotes(cluster) : []),
      ...(down.length > 0 ? [`No pod is ready in ${listed(down, 10)}`] : []),
    ].join('. '),
    headline,
    since,
    command: describe('pod', first.pod),
    evidence: pods.map(({ pod }) => ({ kind: 'Pod', namespace: pod.namespace, name: pod.name })),
    explains: (other) =>
      other.level !== 'critical' &&
      EFFECTS.includes(other.reason) &&
      ids.has(findingId(other.subject)) &&
      !wasBroken(other),
  };
}

function run(cluster: CheckContext): Outcome {
  const symptoms = unlessScalingToZero(
    cluster,
    stuckGroups(cluster).map((group) => symptomOf(cluster, group)),
  );
  return {
    summary:
      symptoms.length > 0 ? 'New pods of several workloads do not start' : 'Nothing keeps new pods from starting',
    symptoms,
  };
}

export const podsStarting: Check = {
  id: 'pods.starting',
  title: 'New pods',
  reasons: ['PodsUnschedulable', 'PodsStuckCreating', 'PodsCannotPull'],
  reads: [...ALL_WORKLOADS, ...STUCK_GROUP_READS],
  consults: [...STUCK_GROUP_NEEDS, ...CORDON_NEEDS],
  run,
};
