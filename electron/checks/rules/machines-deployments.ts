import type { Level } from '../../../shared/health.ts';
import type { KubectlTarget } from '../../../shared/shell.ts';
import { MINUTE } from '../../../shared/time.ts';
import { counted } from '../../../shared/wording.ts';
import type { ClusterObjects } from '../../objects/cluster-objects.ts';
import { KINDS, qualifiedResource, type ObjectOf } from '../../objects/kinds.ts';
import type { ClusterApiSet } from '../../objects/machine.ts';
import { describe, skipped, unknown, type Outcome, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import { shareIs } from '../phrases.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

const SET_KINDS = [
  'gardenerDeployments',
  'clusterApiDeployments',
  'clusterApiPools',
  'clusterApiControlPlanes',
] as const;
const UNOBSERVED_GRACE = 5 * MINUTE;
const AVAILABILITY_GRACE = 15 * MINUTE;
const FAILURES = [
  { type: 'Progressing', status: 'False', reason: 'MachineRolloutStuck', what: 'The rollout is stuck' },
  { type: 'ReplicaFailure', status: 'True', reason: 'MachineReplicaFailure', what: 'Machines cannot be made' },
  { type: 'Frozen', status: 'True', reason: 'MachinesFrozen', what: 'Frozen by its controller' },
] as const;

type GardenerDeployment = ObjectOf<'gardenerDeployments'>;
type MachineSet = GardenerDeployment | ClusterApiSet;

interface SetProblem {
  level: Level;
  reason: string;
  what: string;
  why?: { reason?: string; message?: string };
  since?: number;
}

function gardenerProblems({ clock }: CheckContext, set: GardenerDeployment): SetProblem[] {
  const problems = FAILURES.flatMap(({ type, status, reason, what }): SetProblem[] => {
    const why = conditionWith(set, type, status);
    return why ? [{ level: 'degraded', reason, what, why, since: why.changedAt }] : [];
  });
  const why = conditionOf(set, 'Available');
  if (why?.status === 'True') return problems;
  const since = why?.changedAt ?? set.createdAt;
  const what = `Not available, with ${set.ready} of ${counted(set.desired, 'machine')} ready`;
  return [
    ...problems,
    { level: clock.grace(since, AVAILABILITY_GRACE), reason: 'MachinesUnavailable', what, why, since },
  ];
}

function clusterApiProblems({ clock }: CheckContext, set: ClusterApiSet): SetProblem[] {
  const problems: SetProblem[] = [];
  const message = set.failureMessage ?? set.deprecatedFailureMessage;
  if (set.phase === 'Failed' || message) {
    problems.push({ level: 'degraded', reason: 'MachinesFailed', what: 'Failed', why: { message } });
  }
  const why = conditionWith(set, 'Available', 'False') ?? conditionWith(set, 'Ready', 'False');
  if (why ?? set.ready < set.desired) {
    const since = newest(set.conditions.map(({ changedAt }) => changedAt));
    const level = since === undefined ? 'progressing' : clock.grace(since, AVAILABILITY_GRACE);
    const what = `${shareIs(set.ready, set.desired, 'machine')} ready${why ? `, and ${why.type} is False` : ''}`;
    problems.push({ level, reason: 'MachinesUnavailable', what, why, since });
  }
  return problems;
}

function commonProblems({ clock, firstSeen }: CheckContext, set: MachineSet, resource: string): SetProblem[] {
  const problems: SetProblem[] = [];
  const { generation, observedGeneration } = set;
  // Not every Cluster API provider reports a generation, whereas Gardener leaves out only a zero.
  if (observedGeneration < generation && (observedGeneration > 0 || 'failedMachines' in set)) {
    const since = firstSeen?.([resource, set.namespace, set.name, observedGeneration].join('/'));
    problems.push({
      level: since === undefined ? 'progressing' : clock.grace(since, UNOBSERVED_GRACE),
      reason: 'GenerationNotObserved',
      what: `Its controller has seen generation ${observedGeneration}, not yet ${generation}`,
      since,
    });
  }
  const progress = conditionOf(set, 'Progressing');
  const pause = conditionWith(set, 'Paused', 'True') ?? (progress?.status === 'Unknown' ? progress : undefined);
  if (set.paused || pause) {
    problems.push({ level: 'notice', reason: 'MachinesPaused', what: 'Paused', since: pause?.changedAt });
  }
  return problems;
}

function failedMachines({ failedMachines, namespace, name: deployment }: GardenerDeployment): Symptom[] {
  return failedMachines.map(({ name, description }) => ({
    level: 'degraded',
    subject: { kind: 'Machine', namespace, name },
    reason: 'MachineFailed',
    message: explained(`A machine of ${deployment} failed`, { message: description }),
    headline: `The machine ${name} failed`,
    look: describe(qualifiedResource(KINDS.gardenerMachines), { namespace, name }),
  }));
}

function symptomsOf(cluster: CheckContext, kind: (typeof SET_KINDS)[number], set: MachineSet): Symptom[] {
  const resource = qualifiedResource(KINDS[kind]);
  const isGardeners = 'failedMachines' in set;
  const problems = isGardeners ? gardenerProblems(cluster, set) : clusterApiProblems(cluster, set);
  const symptoms = [...problems, ...commonProblems(cluster, set, resource)].map(
    ({ what, why, ...problem }): Symptom => ({
      ...problem,
      subject: { kind: KINDS[kind].kind, namespace: set.namespace, name: set.name },
      message: explained(what, why),
      headline: `${set.name}: ${what}`,
      look: describe(resource, set),
    }),
  );
  return isGardeners ? [...symptoms, ...failedMachines(set)] : symptoms;
}

export function machinesDeployments(cluster: CheckContext): Outcome {
  const { objects, paired, settings } = cluster;
  const sources: { objects: ClusterObjects; kubectl?: KubectlTarget; namespace?: string }[] = [{ objects }];
  if (paired && settings.machines) sources.push({ ...paired, namespace: settings.machines.namespace });

  // A cluster that is paired with itself lists its own deployments twice.
  const judged = new Map<string, Symptom[]>();
  for (const { objects, kubectl, namespace } of sources) {
    for (const kind of SET_KINDS) {
      for (const set of objects[kind]) {
        if (set.deletedAt !== undefined || (namespace !== undefined && set.namespace !== namespace)) continue;
        const symptoms = symptomsOf(cluster, kind, set).map((symptom) => ({ ...symptom, kubectl }));
        judged.set([kind, set.namespace, set.name].join('/'), symptoms);
      }
    }
  }
  const unseen = sources.map((source) => whyUnseen(source.objects, SET_KINDS, [source.namespace])).find(Boolean);
  if (judged.size === 0) {
    return unseen === undefined ? skipped('There are no Gardener or Cluster API deployments') : unknown(unseen);
  }
  return {
    summary: `Checked ${counted(judged.size, 'machine deployment')}`,
    symptoms: [...judged.values()].flat(),
    unseen,
  };
}
