/** What is wrong with a workload itself: pods that it wants but that do not exist, and a rollout that gave up. */
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import type { DaemonSet, Replicated } from '../../objects/kinds/workloads.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import { describe, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { shareIs } from '../phrases.ts';
import { nodeFacts } from './nodes.ts';
import { ownerAndPods, presentCount, presentPods, wantedCount, type Owner } from './owners.ts';
import { isScaledToZero } from './scaled-to-zero.ts';
import { POD_GRACE } from './unready-pods.ts';

const excusedNodes = sharedFact((cluster): Set<string> => {
  const excused = nodeFacts(cluster).all.filter(({ ready, leaving, settling }) => !ready || leaving || settling);
  return new Set(excused.map(({ name }) => name));
});

function missingDaemons(cluster: CheckContext, owner: Owner): number {
  // Two pods on one node, as in a surge, must not make up for a node with none.
  const served = new Set(excusedNodes(cluster));
  let unscheduled = 0;
  for (const { nodeName } of presentPods(owner)) {
    if (nodeName) served.add(nodeName);
    else unscheduled += 1;
  }
  return wantedCount(owner) - served.size - unscheduled;
}

function missingReplicas(cluster: CheckContext, owner: Owner): number {
  const { named } = nodeFacts(cluster);
  // A pod cannot finish terminating on a dead node, and a StatefulSet waits for that.
  const held = owner.finished.filter((pod) => pod.deletedAt !== undefined && named.get(pod.nodeName)?.ready === false);
  return wantedCount(owner) - presentCount(owner) - held.length;
}

function* changeTimes(
  cluster: CheckContext,
  owner: Owner,
  workload: Replicated | DaemonSet,
): Generator<number | undefined> {
  for (const { updatedAt } of workload.conditions) yield updatedAt;
  // Or else every node that joins would start the grace of a pod that another node lacks afresh.
  const counts = ({ nodeName }: Pod): boolean => owner.kind !== 'DaemonSet' || !excusedNodes(cluster).has(nodeName);
  const pods = [...presentPods(owner), ...owner.finished].filter(counts);
  for (const { createdAt, deletedAt, conditions } of [workload, ...pods]) {
    yield newest([createdAt, deletedAt, ...conditions.map(({ changedAt }) => changedAt)]);
  }
}

export function aboutOwner(owner: Owner): Pick<Symptom, 'subject' | 'evidence' | 'command'> {
  return {
    subject: owner,
    evidence: ownerAndPods(owner, [...owner.unready, ...owner.stranded]),
    command: describe(owner.kind.toLowerCase(), owner),
  };
}

export function shortfall(cluster: CheckContext, owner: Owner): Symptom[] {
  const { workload, name } = owner;
  if (!workload || workload.deletedAt !== undefined || isScaledToZero(cluster)) return [];
  const symptoms: Symptom[] = [];

  const failure = conditionWith(workload, 'ReplicaFailure', 'True');
  if (failure) {
    symptoms.push({
      ...aboutOwner(owner),
      level: 'degraded',
      reason: 'ReplicaFailure',
      message: explained('Pods cannot be created', failure),
      headline: `${name} cannot create pods`,
      since: failure.changedAt,
    });
  }

  const progress = conditionOf(workload, 'Progressing');
  if (progress?.reason === 'ProgressDeadlineExceeded') {
    symptoms.push({
      ...aboutOwner(owner),
      level: 'degraded',
      reason: 'RolloutStuck',
      message: explained('The rollout is stuck', progress),
      headline: `The rollout of ${name} is stuck`,
      since: progress.changedAt,
    });
  }

  const missing = (owner.kind === 'DaemonSet' ? missingDaemons : missingReplicas)(cluster, owner);
  if (missing > 0 && !cluster.objects.gap(PODS, owner.namespace)) {
    const since = newest(changeTimes(cluster, owner, workload));
    const message = `${shareIs(missing, wantedCount(owner), 'pod')} missing`;
    symptoms.push({
      ...aboutOwner(owner),
      level: cluster.timer.grace(since, POD_GRACE),
      reason: 'PodsMissing',
      message,
      headline: `${name}: ${message}`,
      since,
    });
  }
  return symptoms;
}
