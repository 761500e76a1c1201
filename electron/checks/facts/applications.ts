/** Workloads that are neither platform nor watched. Only their counts are read, and only having no ready pod matters. */
import { findingId } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { desiredPods } from '../../objects/kinds/workloads.ts';
import { conditionWith, explained } from '../conditions.ts';
import { sharedFact, sharedFactFor, type CheckContext } from '../engine/check-context.ts';
import type { Need, Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { describe } from '../kubectl.ts';
import { byName, shareIs } from '../phrases.ts';
import { observedOnset } from './onset.ts';
import { ownersIn, presentPods } from './owners.ts';
import { PENDING_POD_NEEDS, pendingPods, pendingPodsNeed } from './pending-pods.ts';
import { platformWorkloads } from './platform.ts';
import { causeOf, unreadySince } from './pod-state.ts';
import { applicationLevel, watchedNamespaces } from './watched.ts';
import { allWorkloads, hasNoReadyPod, pathName, unavailableSince, type NamedWorkload } from './workloads.ts';
import { isInGrace, isScaledToZero } from './zero-nodes.ts';

const GRACE = 5 * MINUTE;

interface DownApplication extends NamedWorkload {
  since: number | undefined;
}

const applicationsWithNoPod = sharedFact((cluster): NamedWorkload[] => {
  const [platform, watched] = [platformWorkloads(cluster), new Set(watchedNamespaces(cluster))];
  return allWorkloads(cluster).filter(
    (it) => hasNoReadyPod(it) && !platform.has(it.workload) && !watched.has(it.namespace),
  );
});

const ownersByWorkload = sharedFactFor(
  (cluster, namespace: string) => new Map(ownersIn(cluster, namespace).map((owner) => [owner.workload, owner])),
);

function downSince(cluster: CheckContext, { namespace, workload }: NamedWorkload): number | undefined {
  const reported = unavailableSince(workload) ?? workload.statusChangedAt;
  if (reported !== undefined) return reported;
  const owner = ownersByWorkload(cluster, namespace).get(workload);
  return newest((owner ? presentPods(owner) : []).map(unreadySince));
}

const downApplications = sharedFact((cluster): DownApplication[] =>
  applicationsWithNoPod(cluster).flatMap((application) => {
    const since = observedOnset(cluster, `down ${findingId(application)}`) ?? downSince(cluster, application);
    const { createdAt, conditions } = application.workload;
    const graceFrom = since ?? newest([createdAt, ...conditions.map(({ updatedAt }) => updatedAt)]);
    return isInGrace(cluster, graceFrom, GRACE) ? [] : [{ ...application, since }];
  }),
);

export const APPLICATION_NEEDS: Need[] = [
  ...PENDING_POD_NEEDS,
  {
    kind: PODS,
    namespaces: (cluster) => [...new Set(applicationsWithNoPod(cluster).map((it) => it.namespace))],
    ifRead: true,
  },
  pendingPodsNeed((cluster) => !isScaledToZero(cluster) && downApplications(cluster).length > 0),
];

export function applicationSymptoms(cluster: CheckContext): Symptom[] {
  const down = downApplications(cluster);
  const pending = down.length > 0 ? pendingPods(cluster).toSorted((a, b) => byName(b.pod, a.pod)) : [];
  const firstPending = new Map(pending.map(({ owner, pod }) => [owner.workload, pod]));
  return down.map(({ since, workload, ...subject }): Symptom => {
    const pod = firstPending.get(workload);
    const failure = conditionWith(workload, 'ReplicaFailure', 'True');
    const cause = failure
      ? explained('pods cannot be created', failure)
      : pod && `${pod.name}: ${causeOf(cluster, pod)}`;
    return {
      level: applicationLevel(cluster, since),
      subject,
      reason: 'ApplicationDown',
      message: `${shareIs(0, desiredPods(workload), 'pod')} ready${cause ? `; ${cause}` : ''}`,
      headline: `${pathName(subject)} is down`,
      since,
      down: true,
      command: describe(subject.kind.toLowerCase(), subject),
      evidence: [subject, ...(pod ? [{ kind: 'Pod', namespace: pod.namespace, name: pod.name }] : [])],
    };
  });
}
