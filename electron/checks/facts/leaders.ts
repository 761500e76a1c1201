/** The only sign of a dead scheduler or controller manager: `/readyz` stays fine and no status is updated. */
import { DAY, MINUTE, SECOND } from '../../../shared/time.ts';
import { byFields, byLabels, type Filter } from '../../objects/kind.ts';
import { ELECTED_COMPONENTS, LEADER_LEASES, LEASES, type Lease } from '../../objects/kinds/leases.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import { inSystemNamespace, type Need, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { describe, inNamespace } from '../kubectl.ts';
import { CONTROL_PLANE_POD_NEEDS, controlPlanePods, isComponent } from './control-plane-pods.ts';
import { nodeFacts } from './nodes.ts';
import { isOpenShift, openShiftNamespaces } from './platform.ts';
import { isCrashLooping } from './pod-state.ts';
import { inFixedOrder } from './workloads.ts';

/** An election takes about 15 seconds. */
const LONGEST_ELECTION = MINUTE;
/** Kubelets and API servers renew every 10 seconds. */
const LONGEST_RENEWAL = 30 * SECOND;
const START_UP = 2 * MINUTE;
const LEFTOVER_AGE = 7 * DAY;
const DEFAULT_LEASE_SECONDS = 15;
const ELECTION_OFF = /--leader-elect=["']?(false|f|0)\b/i;

export interface Leader {
  component: string;
  lease: Lease;
  /** Absent while the Lease is held and fresh. */
  symptom?: Symptom;
}

function electsNoLeader({ options }: Pod): boolean {
  return options.some(({ command, args }) => [...command, ...args].some((word) => ELECTION_OFF.test(word)));
}

function hasJustStarted(cluster: CheckContext, pod: Pod): boolean {
  const starts = pod.containers.map((it) => it.runningSince ?? (it.terminated ?? it.lastExit)?.startedAt);
  return !isCrashLooping(cluster, pod) && starts.some((start) => cluster.timer.within(start, START_UP));
}

/** A Lease is read only at each poll, so by any later clock it would always look expired. */
function ageOf({ now }: CheckContext, { renewedAt, createdAt, observedAt = now }: Lease): number {
  return observedAt - (renewedAt ?? createdAt ?? observedAt);
}

function leaderOf(cluster: CheckContext, lease: Lease): Leader[] {
  const { name: component, holder, durationSeconds } = lease;
  const since = lease.renewedAt ?? lease.createdAt;
  const age = ageOf(cluster, lease);
  if (holder && age <= (durationSeconds || DEFAULT_LEASE_SECONDS) * SECOND) return [{ component, lease }];

  const pods = controlPlanePods(cluster).filter(({ labels }) => isComponent(labels, component));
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
  return [{ component, lease, symptom }];
}

/** Leaves out Leases that are leftovers. */
export const leaders = sharedFact((cluster): Leader[] => {
  const leases = [SYSTEM_NAMESPACE, ...openShiftNamespaces()].flatMap((name) =>
    cluster.objects.list(LEADER_LEASES, name),
  );
  return ELECTED_COMPONENTS.flatMap((component) => {
    const [lease] = leases
      .filter(({ name }) => name === component)
      .sort((a, b) => (b.renewedAt ?? 0) - (a.renewedAt ?? 0));
    return lease ? leaderOf(cluster, lease) : [];
  });
});

export const LEADER_READS: Need[] = [
  { kind: LEADER_LEASES, namespaces: inSystemNamespace },
  { kind: LEADER_LEASES, namespaces: openShiftNamespaces, when: isOpenShift },
];

function haveAllStopped(cluster: CheckContext): boolean {
  return leaders(cluster).filter(({ symptom }) => symptom).length === ELECTED_COMPONENTS.length;
}

/** Leases that are renewed by something else: the API servers' own, and that of one ready node. */
function witnesses(cluster: CheckContext): { namespace: string; filter: Filter }[] {
  if (!haveAllStopped(cluster)) return [];
  const [node] = nodeFacts(cluster)
    .ready.map(({ name }) => name)
    .sort();
  const ofNode = (name: string): Filter => byFields(`metadata.name=${name}`, (lease) => lease.name === name);
  return [
    { namespace: SYSTEM_NAMESPACE, filter: byLabels('apiserver.kubernetes.io/identity=kube-apiserver') },
    ...(node === undefined ? [] : [{ namespace: 'kube-node-lease', filter: ofNode(node) }]),
  ];
}

export const LEADER_NEEDS: Need[] = [
  ...CONTROL_PLANE_POD_NEEDS,
  { kind: LEADER_LEASES, namespaces: openShiftNamespaces, ifRead: true },
  { kind: LEASES, parts: witnesses },
];

/** With etcd full, everything still reads as fine. All that shows is that no Lease at all is renewed. */
export function writesStopped(cluster: CheckContext): Symptom | undefined {
  const others = witnesses(cluster).flatMap(({ namespace, filter }) => cluster.objects.list(LEASES, namespace, filter));
  // The Lease of an API server that has gone lingers for an hour, so only the newest tells.
  const [witness] = others.sort((a, b) => ageOf(cluster, a) - ageOf(cluster, b));
  if (!witness) return undefined;
  const leases = [witness, ...leaders(cluster).map(({ lease }) => lease)];
  const ages = leases.map((lease) => ageOf(cluster, lease));
  const [least, most] = [Math.min(...ages), Math.max(...ages)];
  if (most <= LONGEST_ELECTION || least < LONGEST_RENEWAL || most - least > LONGEST_ELECTION) return undefined;
  return {
    level: 'critical',
    subject: { kind: 'Cluster', name: 'etcd' },
    reason: 'WritesStopped',
    message:
      'No Lease is being renewed, so the cluster has stopped accepting writes and every status is frozen. ' +
      'Check whether etcd has reached its storage quota (etcdctl alarm list)',
    headline: 'The cluster accepts no writes: check etcd and its quota',
    since: newest(leases.map(({ renewedAt }) => renewedAt)),
    command: inNamespace(
      SYSTEM_NAMESPACE,
      'get',
      'leases',
      '-o',
      'custom-columns=NAME:.metadata.name,RENEWED:.spec.renewTime',
    ),
    evidence: inFixedOrder(
      controlPlanePods(cluster)
        .filter(({ labels }) => isComponent(labels, 'etcd'))
        .map(({ namespace, name }) => ({ kind: 'Pod', namespace, name })),
    ),
    explains: ({ reason }) => ['LeaderLost', 'LeaderElection', 'AutoscalerStopped'].includes(reason),
  };
}
