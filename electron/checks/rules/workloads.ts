import { isProblem, type Level } from '../../../shared/health.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { NAMESPACES } from '../../objects/kinds/namespaces.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { desiredPods, WORKLOAD_KINDS } from '../../objects/kinds/workloads.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Need, Outcome, Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { APPLICATION_NEEDS, applicationSymptoms } from '../facts/applications.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { podsReady, wantedCount, type Owner } from '../facts/owners.ts';
import { aboutOwner, shortfall, waitsForSpares } from '../facts/shortfall.ts';
import { POD_GRACE, POD_JUDGING_NEEDS, unreadyPods } from '../facts/unready-pods.ts';
import {
  mayListAllWorkloads,
  namedNamespaces,
  needsNamespaceNames,
  watchedNamespaces,
  watchedOwners,
  watchedPodNamespaces,
} from '../facts/watched.ts';
import { allWorkloads, pathName, unavailableSince, workloadsIn } from '../facts/workloads.ts';
import { isInGrace, unlessScalingToZero } from '../facts/zero-nodes.ts';
import { isOrAre, shareIs } from '../phrases.ts';

function rollout(owner: Owner): Symptom[] {
  const { workload, name } = owner;
  if (!workload || !('paused' in workload) || workload.paused || waitsForSpares(owner)) return [];
  const { generation, observedGeneration, updated, existing } = workload;
  const desired = desiredPods(workload);
  const unobserved = observedGeneration < generation;
  if (!unobserved && (observedGeneration === 0 || (updated >= desired && existing <= updated))) return [];
  const message = unobserved
    ? 'Its controller has not seen the last change yet'
    : updated < desired
      ? `${shareIs(updated, desired, 'pod')} updated`
      : `${counted(existing - updated, 'old pod is', 'old pods are')} still running`;
  return [
    { ...aboutOwner(owner), level: 'progressing', reason: 'RollingOut', message, headline: `${name} is rolling out` },
  ];
}

const downLevel = ({ settings }: CheckContext): Level => (settings.production ? 'critical' : 'degraded');

/** Its pods are counted in their nodes' findings, but that it is down is news of its own. */
function strandedWorkload(cluster: CheckContext, owner: Owner): Symptom[] {
  const { named } = nodeFacts(cluster);
  const hosts = [...owner.stranded, ...owner.finished].map((pod) => named.get(pod.nodeName));
  const down = [...new Set(hosts)].flatMap((state) => (state?.ready === false ? [state] : []));
  const since = newest(down.map((state) => state.since));
  if (down.length === 0 || isInGrace(cluster, since, POD_GRACE)) return [];
  const where = `${listed(down.map(({ name }) => name).sort())}, which ${isOrAre(down.length)} not ready`;
  return [
    {
      ...aboutOwner(owner),
      level: downLevel(cluster),
      reason: 'ApplicationDown',
      message: `${shareIs(0, wantedCount(owner), 'pod')} ready; it runs only on ${where}`,
      headline: `${pathName(owner)} is down`,
      since,
      down: true,
    },
  ];
}

/** A pod that is inside its grace period may yet bring a workload up, unless that has been down for longer. */
function mayComeUp(cluster: CheckContext, owner: Owner): boolean {
  const since = owner.workload && unavailableSince(owner.workload);
  if (since !== undefined && !isInGrace(cluster, since, POD_GRACE)) return false;
  return owner.unready.some((pod) => unreadyPods(cluster, owner, [pod]).some(({ level }) => !isProblem(level)));
}

function watchedWorkload(cluster: CheckContext, owner: Owner): Symptom[] {
  const symptoms = [...unreadyPods(cluster, owner), ...shortfall(cluster, owner)];
  const hasNoPod = !owner.podsUnread && owner.ready.length === 0 && wantedCount(owner) > 0;
  if (symptoms.length === 0) return [...(hasNoPod ? strandedWorkload(cluster, owner) : []), ...rollout(owner)];
  if (!hasNoPod || mayComeUp(cluster, owner)) return symptoms;
  const level = downLevel(cluster);
  return symptoms.map((symptom) =>
    isProblem(symptom.level) ? { ...symptom, level, down: true, headline: `${pathName(owner)} is down` } : symptom,
  );
}

function emptyNamespaces(cluster: CheckContext): string[] {
  const { objects } = cluster;
  // A dump that leaves out a namespace's pods has left out its workloads too.
  const isRead = (name: string): boolean =>
    WORKLOAD_KINDS.every((kind) => !objects.gap(kind, name)) && objects.gap(PODS, name)?.cause !== 'omitted';
  return namedNamespaces(cluster).filter((name) => isRead(name) && workloadsIn(cluster, name).length === 0);
}

/** A user whose rights come from Roles inside a namespace has no need to ask whether it exists. */
function mustAskIfTheyExist(cluster: CheckContext): boolean {
  return mayListAllWorkloads(cluster) && emptyNamespaces(cluster).length > 0;
}

function emptyNamespace(cluster: CheckContext, name: string): Symptom {
  const known = mustAskIfTheyExist(cluster) ? cluster.objects.list(NAMESPACES) : [];
  const missing = known.length > 0 && !known.some((namespace) => namespace.name === name);
  const headline = `The namespace ${name} ${missing ? 'does not exist' : 'has no workloads'}`;
  return {
    level: missing ? 'degraded' : 'notice',
    subject: { kind: 'Namespace', name },
    reason: missing ? 'NamespaceMissing' : 'NamespaceEmpty',
    message: `${headline}, although the namespaces setting names it`,
    headline,
    command: ['get', 'namespaces'],
  };
}

function summaryOf(cluster: CheckContext): string {
  const [namespaces, owners] = [watchedNamespaces(cluster), watchedOwners(cluster)];
  if (namespaces.length === 0)
    return `Checked ${counted(allWorkloads(cluster).length, 'workload')}; use the namespaces setting to check their pods too`;
  const where = `${counted(owners.length, 'workload')} of ${listed(namespaces)}`;
  return watchedPodNamespaces(cluster).length < namespaces.length
    ? `Checked ${where}`
    : `${podsReady(owners)} in ${where}`;
}

function run(cluster: CheckContext): Outcome {
  const symptoms = [
    ...watchedOwners(cluster).flatMap((owner) => watchedWorkload(cluster, owner)),
    ...applicationSymptoms(cluster),
  ];
  const empty = emptyNamespaces(cluster).map((name) => emptyNamespace(cluster, name));
  return { summary: summaryOf(cluster), symptoms: [...unlessScalingToZero(cluster, symptoms), ...empty] };
}

export const workloads: Check = {
  id: 'workloads',
  title: 'Workloads',
  reasons: [
    'PodNotReady',
    'Unschedulable',
    'CrashLoop',
    'PodsMissing',
    'RolloutStuck',
    'ReplicaFailure',
    'RollingOut',
    'ApplicationDown',
    'NamespaceMissing',
    'NamespaceEmpty',
  ],
  general: true,
  reads: [
    { kind: PODS, namespaces: watchedPodNamespaces },
    ...WORKLOAD_KINDS.flatMap((kind): Need[] => [
      { kind, namespaces: watchedNamespaces },
      // A user who may read only the watched namespaces gets a verdict on those.
      {
        kind,
        when: (cluster) => watchedNamespaces(cluster).length === 0 || cluster.objects.gap(kind)?.cause !== 'forbidden',
      },
    ]),
    { kind: NAMESPACES, when: (cluster) => needsNamespaceNames(cluster) || mustAskIfTheyExist(cluster) },
  ],
  consults: [...POD_JUDGING_NEEDS, ...APPLICATION_NEEDS],
  run,
};
