import { MINUTE } from '../../../shared/time.ts';
import { counted } from '../../../shared/wording.ts';
import { qualifiedResource, type Kind } from '../../objects/kind.ts';
import {
  CLUSTER_API_CONTROL_PLANES,
  CLUSTER_API_DEPLOYMENTS,
  CLUSTER_API_POOLS,
  GARDENER_DEPLOYMENTS,
  GARDENER_MACHINES,
  type ClusterApiSet,
  type GardenerDeployment,
} from '../../objects/kinds/machines.ts';
import type { ObjectReader } from '../../objects/store.ts';
import { conditionOf, conditionWith, explained, type FailedState } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Need, type Outcome, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { machineNamespace, type MachineSet } from '../facts/machine-fleet.ts';
import { describe } from '../kubectl.ts';
import { shareIs } from '../phrases.ts';

const SET_KINDS: Kind<MachineSet>[] = [
  GARDENER_DEPLOYMENTS,
  CLUSTER_API_DEPLOYMENTS,
  CLUSTER_API_POOLS,
  CLUSTER_API_CONTROL_PLANES,
];
const UNOBSERVED_GRACE = 5 * MINUTE;
const AVAILABILITY_GRACE = 15 * MINUTE;
const FAILURES = [
  { type: 'Progressing', status: 'False', reason: 'MachineRolloutStuck', what: 'The rollout is stuck' },
  { type: 'ReplicaFailure', status: 'True', reason: 'MachineReplicaFailure', what: 'Machines cannot be made' },
  { type: 'Frozen', status: 'True', reason: 'MachinesFrozen', what: 'Frozen by its controller' },
] as const;

function gardenerProblems({ timer }: CheckContext, set: GardenerDeployment): FailedState[] {
  const problems = FAILURES.flatMap(({ type, status, reason, what }): FailedState[] => {
    const why = conditionWith(set, type, status);
    return why ? [{ level: 'degraded', reason, what, why, since: why.changedAt }] : [];
  });
  const why = conditionOf(set, 'Available');
  if (why?.status === 'True') return problems;
  const since = why?.changedAt ?? set.createdAt;
  const what = `Not available, with ${set.ready} of ${counted(set.desired, 'machine')} ready`;
  return [
    ...problems,
    { level: timer.grace(since, AVAILABILITY_GRACE), reason: 'MachinesUnavailable', what, why, since },
  ];
}

function clusterApiProblems({ timer }: CheckContext, set: ClusterApiSet): FailedState[] {
  const problems: FailedState[] = [];
  const message = set.failureMessage ?? set.deprecatedFailureMessage;
  if (set.phase === 'Failed' || message) {
    problems.push({ level: 'degraded', reason: 'MachinesFailed', what: 'Failed', why: { message } });
  }
  const why = conditionWith(set, 'Available', 'False') ?? conditionWith(set, 'Ready', 'False');
  if (why ?? set.ready < set.desired) {
    // Remediation keeps changing the other conditions.
    const telling = set.conditions.filter(({ type }) => type === 'Available' || type === 'Ready');
    const since = newest(telling.map(({ changedAt }) => changedAt));
    const level = since === undefined ? 'progressing' : timer.grace(since, AVAILABILITY_GRACE);
    const what = `${shareIs(set.ready, set.desired, 'machine')} ready${why ? `, and ${why.type} is False` : ''}`;
    problems.push({ level, reason: 'MachinesUnavailable', what, why, since });
  }
  return problems;
}

function commonProblems({ timer, memory, now }: CheckContext, set: MachineSet, resource: string): FailedState[] {
  const problems: FailedState[] = [];
  const { generation, observedGeneration } = set;
  // Not every Cluster API provider reports a generation, whereas Gardener leaves out only a zero.
  if (observedGeneration < generation && (observedGeneration > 0 || 'failedMachines' in set)) {
    const since = memory?.earliest([resource, set.namespace, set.name, observedGeneration].join('/'), now);
    problems.push({
      level: since === undefined ? 'progressing' : timer.grace(since, UNOBSERVED_GRACE),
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
    command: describe(qualifiedResource(GARDENER_MACHINES), { namespace, name }),
  }));
}

function symptomsOf(cluster: CheckContext, kind: Kind, set: MachineSet): Symptom[] {
  const resource = qualifiedResource(kind);
  const isGardeners = 'failedMachines' in set;
  const problems = isGardeners ? gardenerProblems(cluster, set) : clusterApiProblems(cluster, set);
  const symptoms = [...problems, ...commonProblems(cluster, set, resource)].map(
    ({ what, why, ...problem }): Symptom => ({
      ...problem,
      subject: { kind: kind.kind, namespace: set.namespace, name: set.name },
      message: explained(what, why),
      headline: `${set.name}: ${what}`,
      command: describe(resource, set),
    }),
  );
  return isGardeners ? [...symptoms, ...failedMachines(set)] : symptoms;
}

function run(cluster: CheckContext): Outcome {
  const { objects, paired, settings } = cluster;
  const sources: { objects: ObjectReader; namespace?: string; paired?: true }[] = [{ objects }];
  if (paired && settings.machines) {
    sources.push({ objects: paired.objects, namespace: settings.machines.namespace, paired: true });
  }

  // A cluster that is paired with itself lists its own deployments twice.
  const judged = new Map<string, Symptom[]>();
  for (const source of sources) {
    for (const kind of SET_KINDS) {
      for (const set of source.objects.list(kind, source.namespace)) {
        if (set.deletedAt !== undefined) continue;
        const symptoms = symptomsOf(cluster, kind, set).map((symptom) => ({ ...symptom, paired: source.paired }));
        judged.set([qualifiedResource(kind), set.namespace, set.name].join('/'), symptoms);
      }
    }
  }
  if (judged.size === 0) return skipped('There are no Gardener or Cluster API deployments');
  return { summary: `Checked ${counted(judged.size, 'machine deployment')}`, symptoms: [...judged.values()].flat() };
}

export const machinesDeployments: Check = {
  id: 'machines.deployments',
  title: 'Machine deployments',
  reasons: [
    'MachinesUnavailable',
    'MachineRolloutStuck',
    'MachineReplicaFailure',
    'MachinesFrozen',
    'MachinesFailed',
    'MachineFailed',
    'GenerationNotObserved',
    'MachinesPaused',
  ],
  reads: SET_KINDS.flatMap((kind): Need[] => [{ kind }, { kind, namespaces: machineNamespace, paired: true }]),
  // For a user who may not list them across the cluster.
  consults: SET_KINDS.map((kind) => ({ kind, namespaces: ({ namespace = 'default' }) => [namespace] })),
  run,
};
