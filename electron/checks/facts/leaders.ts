/** The only sign of a dead scheduler or controller manager: `/readyz` stays fine and no status is updated. */
import { DAY, MINUTE, SECOND } from '../../../shared/time.ts';
import { ELECTED_COMPONENTS, LEADER_LEASES, type Lease } from '../../objects/kinds/leases.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import { describe, type Symptom } from '../engine/check.ts';
import { ownersIn, presentPods } from './owners.ts';
import { isApp, isCrashLooping } from './pod-state.ts';
import { runsApp } from './scope.ts';

/** An election takes about 15 seconds. */
const LONGEST_ELECTION = MINUTE;
const START_UP = 2 * MINUTE;
const LEFTOVER_AGE = 7 * DAY;
const DEFAULT_LEASE_SECONDS = 15;
const ELECTION_OFF = /--leader-elect=["']?(false|f|0)\b/i;

export interface Leader {
  component: string;
  /** Absent while the Lease is held and fresh. */
  symptom?: Symptom;
}

function electsNoLeader({ electionFlags }: Pod): boolean {
  return electionFlags.some(({ command, args }) => [...command, ...args].some((word) => ELECTION_OFF.test(word)));
}

function hasJustStarted({ timer }: CheckContext, pod: Pod): boolean {
  const starts = pod.containers.map((it) => it.runningSince ?? (it.terminated ?? it.lastExit)?.startedAt);
  return !isCrashLooping(pod) && starts.some((start) => timer.within(start, START_UP));
}

function leaderOf(cluster: CheckContext, lease: Lease): Leader[] {
  const { name: component, holder, durationSeconds } = lease;
  const since = lease.renewedAt ?? lease.createdAt;
  // A Lease is read only at each poll, so by any later clock it would always look expired.
  const age = since === undefined ? 0 : (lease.observedAt ?? cluster.now) - since;
  if (holder && age <= (durationSeconds || DEFAULT_LEASE_SECONDS) * SECOND) return [{ component }];

  const pods = ownersIn(cluster, SYSTEM_NAMESPACE)
    .filter((owner) => runsApp(owner, component))
    .flatMap(presentPods)
    .filter(({ labels }) => isApp(labels, component));
  if (pods.length > 0 ? pods.some(electsNoLeader) : age > LEFTOVER_AGE) return [];

  const lost = age > LONGEST_ELECTION && !pods.some((pod) => hasJustStarted(cluster, pod));
  const state = holder ? `${holder} has stopped renewing its Lease` : 'its Lease has no holder';
  const effect =
    component === 'kube-scheduler' ? 'no new pod is scheduled' : 'no pod is replaced and no status is updated';
  const headline = `${component} ${lost ? 'has no leader' : 'is electing a leader'}`;
  const symptom: Symptom = {
    level: lost ? 'critical' : 'progressing',
    subject: { kind: 'Lease', namespace: lease.namespace, name: component },
    reason: lost ? 'LeaderLost' : 'LeaderElection',
    message: `${headline}: ${state}${lost ? `, so ${effect}` : ''}`,
    headline,
    since,
    command: describe('lease', lease),
  };
  return [{ component, symptom }];
}

/** Leaves out Leases that are leftovers. */
export const leaders = sharedFact((cluster): Leader[] =>
  ELECTED_COMPONENTS.flatMap((component) => {
    const lease = cluster.objects.list(LEADER_LEASES, SYSTEM_NAMESPACE).find(({ name }) => name === component);
    return lease ? leaderOf(cluster, lease) : [];
  }),
);
