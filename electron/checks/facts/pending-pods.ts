/** Why the Pending pods of workloads do not start, and which causes several teams have in common. */
import { findingId, type Level } from '../../../shared/health.ts';
import { DAY, MINUTE } from '../../../shared/time.ts';
import { byFields } from '../../objects/kind.ts';
import { EVENTS, type KubeEvent } from '../../objects/kinds/events.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import { conditionOf } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { byName, compareText } from '../phrases.ts';
import { groupBy } from './group-by.ts';
import { controllerOf, unreadyNodeNames } from './owners.ts';
import { isFinished } from './pod-state.ts';
import { isSpareReplica, unschedulable, waitsForItsOwn } from './scheduling.ts';
import { ALL_WORKLOADS, allWorkloads, isShort, pathName, type NamedWorkload } from './workloads.ts';
import { graceLevel, isInGrace, ZERO_NODES_NEEDS } from './zero-nodes.ts';

const FEWEST = { workloads: 3, namespaces: 2 };
const LONGEST_WAIT = 7 * DAY;
/** An autoscaler needs longer than a kubelet does. */
const QUIET = { unschedulable: 5 * MINUTE, otherwise: 2 * MINUTE };
const GRACE = 10 * MINUTE;
const PULL_WAITS = ['ErrImagePull', 'ImagePullBackOff'];
const CREATION_WAITS = ['ContainerCreating', 'PodInitializing'];
const NO_SUCH_IMAGE = /not ?found|manifest unknown|repository does not exist/i;
/** All that a kubelet before 1.32 says between two pulls. The event that says why expires after an hour. */
const BARE_BACK_OFF = /^(Back-off pulling image "[^"]*")?$/;
const OWN_OBJECT_MISSING = /(secrets?|configmaps?|persistentvolumeclaims?) "[^"]*" not found|references non-existent/i;

const PENDING = byFields('status.phase=Pending', ({ phase }: Pod) => phase === 'Pending');
const POD_WARNINGS = byFields(
  'type=Warning,involvedObject.kind=Pod',
  ({ type, aboutKind }: KubeEvent) => type === 'Warning' && aboutKind === 'Pod',
);

export interface PendingPod {
  pod: Pod;
  owner: NamedWorkload;
  since: number;
}

export interface StuckPod extends PendingPod {
  cause: 'unschedulable' | 'creating' | 'pulling';
  /** The reason of the warning event, or the registry. */
  detail: string;
  /** What the scheduler or the kubelet last said, and when. */
  said: string;
  saidAt: number;
}

export interface StuckGroup {
  pods: [StuckPod, ...StuckPod[]];
  /** Each once, in the order in which they got stuck. */
  workloads: NamedWorkload[];
  /** When the group grew large enough to be no single team's doing. */
  since: number;
  level: Level;
}

function isAcrossTeams(workloads: readonly NamedWorkload[]): boolean {
  return (
    workloads.length >= FEWEST.workloads &&
    new Set(workloads.map(({ namespace }) => namespace)).size >= FEWEST.namespaces
  );
}

export function pendingPodsNeed(when: Need['when']): Need {
  return { kind: PODS, parts: () => [{ filter: PENDING }], when };
}

/** Those of workloads that are meant to start now. */
export const pendingPods = sharedFact((cluster): PendingPod[] => {
  const pods = cluster.objects.list(PODS, undefined, PENDING);
  if (pods.length === 0) return [];
  const owners = new Map(allWorkloads(cluster).map((owner) => [findingId(owner), owner]));
  const down = unreadyNodeNames(cluster);
  return pods.flatMap((pod) => {
    const { namespace, createdAt } = pod;
    const isDeployment = (name: string): boolean => owners.has(findingId({ kind: 'Deployment', namespace, name }));
    const [kind, name] = controllerOf(pod, isDeployment);
    const owner = owners.get(findingId({ kind, namespace, name }));
    const leftOut = isFinished(pod) || pod.priority < 0 || down.has(pod.nodeName) || createdAt === undefined;
    if (!owner || leftOut || !cluster.timer.within(createdAt, LONGEST_WAIT)) return [];
    return [{ pod, owner, since: conditionOf(pod, 'PodScheduled')?.changedAt ?? createdAt }];
  });
});

export const PENDING_POD_NEEDS: Need[] = [
  { kind: NODES },
  ...ALL_WORKLOADS,
  { ...pendingPodsNeed(undefined), ifRead: true },
];

const warningsByPod = sharedFact(({ objects }): Map<string, KubeEvent[]> =>
  groupBy(objects.list(EVENTS, undefined, POD_WARNINGS), ({ namespace, about }) =>
    pathName({ namespace, name: about }),
  ),
);

/** A dump that was saved without events has only the pods' own statuses to go by. */
function lacksEvents({ objects }: CheckContext): boolean {
  return !objects.gap(EVENTS) && objects.list(EVENTS).length === 0;
}

const seenAt = ({ seriesSeenAt, lastSeenAt, createdAt }: KubeEvent): number =>
  seriesSeenAt ?? lastSeenAt ?? createdAt ?? 0;

function registryOf(image: string): string {
  const [host = '', ...path] = image.split('/');
  return path.length > 0 && /[.:]|^localhost$/.test(host) ? host : 'docker.io';
}

function whyStuck(cluster: CheckContext, pending: PendingPod): StuckPod | undefined {
  const { pod, owner, since } = pending;
  if (!pod.nodeName) {
    const condition = unschedulable(pod);
    if (!condition || waitsForItsOwn(pod) || isSpareReplica(pod, owner.workload.ready)) return undefined;
    return { ...pending, cause: 'unschedulable', detail: '', said: condition.message, saidAt: since };
  }
  // A StatefulSet's pod has the name of the one before it, whose events may still be there.
  const warnings = (warningsByPod(cluster).get(pathName(pod)) ?? [])
    .filter((event) => event.reason !== 'FailedScheduling' && seenAt(event) >= (pod.createdAt ?? 0))
    .sort((a, b) => seenAt(b) - seenAt(a) || byName(a, b));
  const containers = [...pod.initContainers, ...pod.containers];
  const pulling = containers.find(({ waiting }) => PULL_WAITS.includes(waiting?.reason ?? ''));
  if (pulling) {
    const event = warnings.find(({ message }) => message.startsWith('Failed to pull'));
    const said = event?.message ?? pulling.waiting?.message ?? '';
    if (NO_SUCH_IMAGE.test(`${said} ${pulling.waiting?.message ?? ''}`)) return undefined;
    const image = /image "([^"]+)"/.exec(said)?.[1] ?? pulling.image;
    const saidAt = event ? seenAt(event) : BARE_BACK_OFF.test(said) ? 0 : since;
    return { ...pending, cause: 'pulling', detail: registryOf(image), said, saidAt };
  }
  const [event] = warnings;
  const creating = containers.every(({ waiting }) => CREATION_WAITS.includes(waiting?.reason ?? ''));
  if (!creating || warnings.some(({ message }) => OWN_OBJECT_MISSING.test(message))) return undefined;
  if (!event) {
    const unexplained = containers.length > 0 && lacksEvents(cluster);
    return unexplained ? { ...pending, cause: 'creating', detail: '', said: '', saidAt: since } : undefined;
  }
  return { ...pending, cause: 'creating', detail: event.reason, said: event.message, saidAt: seenAt(event) };
}

function groupOf(cluster: CheckContext, pods: StuckGroup['pods']): StuckGroup[] {
  // With no reason given for any of them, these may all be mistyped tags.
  const isUnexplained = ({ cause, said }: StuckPod): boolean => cause === 'pulling' && BARE_BACK_OFF.test(said);
  if (pods.every(isUnexplained) && !lacksEvents(cluster)) return [];
  pods.sort((a, b) => a.since - b.since || compareText(pathName(a.pod), pathName(b.pod)));
  const workloads = new Set<NamedWorkload>();
  const namespaces = new Set<string>();
  let since: number | undefined;
  for (const { owner, since: stuckAt } of pods) {
    workloads.add(owner);
    namespaces.add(owner.namespace);
    if (workloads.size >= FEWEST.workloads && namespaces.size >= FEWEST.namespaces) since ??= stuckAt;
  }
  const quiet = pods[0].cause === 'unschedulable' ? QUIET.unschedulable : QUIET.otherwise;
  if (since === undefined || isInGrace(cluster, since, quiet)) return [];
  return [{ pods, workloads: [...workloads], since, level: graceLevel(cluster, since, GRACE) }];
}

export const stuckGroups = sharedFact((cluster): StuckGroup[] => {
  const stuck = pendingPods(cluster).flatMap((pending) => whyStuck(cluster, pending) ?? []);
  const byCause = groupBy(stuck, ({ cause, detail }) => `${cause}/${detail}`);
  return [...byCause.values()].flatMap((pods) => groupOf(cluster, pods));
});

/** What must be read to find the groups. A cluster whose workloads are not short costs nothing. */
export const STUCK_GROUP_READS: Need[] = [
  pendingPodsNeed((cluster) => isAcrossTeams(allWorkloads(cluster).filter(isShort))),
  {
    kind: EVENTS,
    parts: () => [{ filter: POD_WARNINGS }],
    when(cluster) {
      // Half the quiet time leaves the other half to read them in.
      const slow = pendingPods(cluster).filter(
        ({ pod, since }) => pod.nodeName && !cluster.timer.within(since, QUIET.otherwise / 2),
      );
      return isAcrossTeams([...new Set(slow.map(({ owner }) => owner))]);
    },
  },
];

export const STUCK_GROUP_NEEDS: Need[] = [
  ...STUCK_GROUP_READS,
  ...PENDING_POD_NEEDS,
  ...ZERO_NODES_NEEDS,
  { kind: EVENTS, ifRead: true },
];
