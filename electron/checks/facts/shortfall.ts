/** What is wrong with a workload itself: pods that it wants but that do not exist, and a rollout that gave up. */
import type { Level } from '../../../shared/health.ts';
import type { Node } from '../../objects/kinds/nodes.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import type { DaemonSet, Workload } from '../../objects/kinds/workloads.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { describe } from '../kubectl.ts';
import { shareIs } from '../phrases.ts';
import { nodeFacts } from './nodes.ts';
import { ownerAndPods, presentCount, presentPods, wantedCount, type Owner } from './owners.ts';
import { isMeantFor } from './scheduling.ts';
import { isSpare, POD_GRACE } from './unready-pods.ts';
import { graceLevel } from './zero-nodes.ts';

const unsettledNodes = sharedFact((cluster): Map<string, Node> => {
  const unsettled = nodeFacts(cluster).all.filter(({ ready, leaving, settling }) => !ready || leaving || settling);
  return new Map(unsettled.map(({ name, node }) => [name, node]));
});

function missingDaemons(cluster: CheckContext, owner: Owner, workload: DaemonSet): number {
  // Two pods on one node, as in a surge, must not make up for a node with none.
  const served = new Set<string>();
  let unscheduled = 0;
  for (const { nodeName } of presentPods(owner)) {
    if (nodeName) served.add(nodeName);
    else unscheduled += 1;
  }
  if (served.size + unscheduled >= wantedCount(owner)) return 0;
  for (const node of unsettledNodes(cluster).values()) if (isMeantFor(workload, node)) served.add(node.name);
  return wantedCount(owner) - served.size - unscheduled;
}

function missingReplicas(cluster: CheckContext, owner: Owner): number {
  const { named } = nodeFacts(cluster);
  // A pod cannot finish terminating on a dead node, and a StatefulSet waits for that.
  const held = owner.finished.filter((pod) => pod.deletedAt !== undefined && named.get(pod.nodeName)?.ready === false);
  return wantedCount(owner) - presentCount(owner) - held.length;
}

function* changeTimes(cluster: CheckContext, owner: Owner, workload: Workload): Generator<number | undefined> {
  for (const { updatedAt } of workload.conditions) yield updatedAt;
  // Or else every node that joins would start the grace of a pod that another node lacks afresh.
  const counts = ({ nodeName }: Pod): boolean => owner.kind !== 'DaemonSet' || !unsettledNodes(cluster).has(nodeName);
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

/** Its only unready replicas cannot be scheduled because every node already runs one. */
export function waitsForSpares(owner: Owner): boolean {
  return owner.unready.length > 0 && owner.unready.every((pod) => isSpare(owner, pod));
}

function stuckRolloutLevel(cluster: CheckContext, owner: Owner): Level {
  // Its own deadline was the grace period, unless it ran out while there was no node.
  return waitsForSpares(owner) ? 'notice' : graceLevel(cluster, undefined, POD_GRACE);
}

export function shortfall(cluster: CheckContext, owner: Owner): Symptom[] {
  const { workload, name } = owner;
  if (!workload || workload.deletedAt !== undefined) return [];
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
      level: stuckRolloutLevel(cluster, owner),
      reason: 'RolloutStuck',
      message: explained('The rollout is stuck', progress),
      headline: `The rollout of ${name} is stuck`,
      since: progress.changedAt,
    });
  }

  const missing =
    'tolerations' in workload ? missingDaemons(cluster, owner, workload) : missingReplicas(cluster, owner);
  if (missing > 0 && !owner.podsUnread) {
    const since = newest(changeTimes(cluster, owner, workload));
    const message = `${shareIs(missing, wantedCount(owner), 'pod')} missing`;
    symptoms.push({
      ...aboutOwner(owner),
      level: graceLevel(cluster, since, POD_GRACE),
      reason: 'PodsMissing',
      message,
      headline: `${name}: ${message}`,
      since,
    });
  }
  return symptoms;
}
