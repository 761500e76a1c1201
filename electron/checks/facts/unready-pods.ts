import { severity, type Level } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import { conditionWith } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need, Symptom } from '../engine/check.ts';
import { oldest } from '../engine/grace-timer.ts';
import { describe } from '../kubectl.ts';
import { byName, shareIs } from '../phrases.ts';
import { CHURN_NEEDS, churnLevel } from './churn.ts';
import { nodeFacts, type NodeState } from './nodes.ts';
import { ownerAndPods, presentCount, type Owner } from './owners.ts';
import { PLATFORM_NEEDS, platformOwners } from './platform.ts';
import { causeOf, isCrashLooping, unreadySince } from './pod-state.ts';
import { isSpareReplica } from './scheduling.ts';
import { WATCHED_NEEDS, watchedOwners } from './watched.ts';
import { isInGrace, ZERO_NODES_NEEDS } from './zero-nodes.ts';

export const POD_GRACE = 5 * MINUTE;

/** What `unreadyPods` and `shortfall` look at to tell churn from failure. */
export const POD_JUDGING_NEEDS: Need[] = [...PLATFORM_NEEDS, ...WATCHED_NEEDS, ...CHURN_NEEDS, ...ZERO_NODES_NEEDS];

function isMoving(node: NodeState | undefined): boolean {
  return node !== undefined && (node.young || node.leaving);
}

/** Pods that start on a node that has just joined, or stop on one that is leaving, are part of that churn. */
const levelOnMovingNodes = sharedFact((cluster): Level => {
  const { named } = nodeFacts(cluster);
  const pods = [...platformOwners(cluster), ...watchedOwners(cluster)].flatMap(({ unready }) => unready);
  return churnLevel(cluster, new Set(pods.map(({ nodeName }) => named.get(nodeName)).filter(isMoving)).size);
});

export function isSpare(owner: Owner, pod: Pod): boolean {
  return owner.ready.length > 0 && isSpareReplica(pod, presentCount(owner) - 1);
}

function levelOf(cluster: CheckContext, owner: Owner, pod: Pod): Level {
  if (isSpare(owner, pod)) return 'notice';
  if (isCrashLooping(cluster, pod)) return 'degraded';
  const node = nodeFacts(cluster).named.get(pod.nodeName);
  if (!node?.settling && !isInGrace(cluster, unreadySince(pod), POD_GRACE)) return 'degraded';
  return isMoving(node) ? levelOnMovingNodes(cluster) : 'progressing';
}

function problemOf(cluster: CheckContext, pod: Pod): { reason: string; state: string } {
  if (isCrashLooping(cluster, pod)) return { reason: 'CrashLoop', state: 'is crash-looping' };
  if (conditionWith(pod, 'PodScheduled', 'False')) return { reason: 'Unschedulable', state: 'cannot be scheduled' };
  return { reason: 'PodNotReady', state: 'is not ready' };
}

/** One symptom for all of an owner's unready pods, or for those in `pods`, told by the worst of them. */
export function unreadyPods(cluster: CheckContext, owner: Owner, pods: Pod[] = owner.unready): Symptom[] {
  if (pods.length === 0) return [];
  const judged = pods.map((pod) => {
    const level = levelOf(cluster, owner, pod);
    return { pod, level, rank: 2 * severity(level) + Number(isCrashLooping(cluster, pod)) };
  });
  const { pod, level } = judged.reduce((a, b) => ((b.rank - a.rank || byName(a.pod, b.pod)) > 0 ? b : a));
  const { reason, state } = problemOf(cluster, pod);
  const where = pod.nodeName && ` on ${pod.nodeName}`;
  const total = presentCount(owner);
  const several = `${shareIs(pods.length, total, 'pod')} not ready; ${pod.name}${where}`;
  const which =
    total > 1 ? several : `${owner.kind === 'Pod' ? 'Not' : `Its only pod, ${pod.name}, is not`} ready${where}`;
  return [
    {
      level: owner.kind === 'Job' ? 'notice' : level,
      subject: owner,
      evidence: ownerAndPods(owner, pods),
      reason,
      message: `${which}: ${causeOf(cluster, pod)}`,
      headline: `${owner.name} ${state}`,
      since: oldest(pods.map(unreadySince)),
      command: describe('pod', pod),
    },
  ];
}
