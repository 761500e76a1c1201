import type {
  V1DaemonSet,
  V1Deployment,
  V1DeploymentCondition,
  V1ManagedFieldsEntry,
  V1NodeSelectorTerm,
  V1StatefulSet,
  V1Toleration,
} from '@kubernetes/client-node';
import { at, flag, integer, labels, list, mapped, optional, shapeOf, time, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditionFields, metadata } from '../metadata.ts';
import { requirements } from '../selectors.ts';
import { containerOptions } from './pods.ts';

const write = shapeOf<V1ManagedFieldsEntry>()({ part: at('subresource', word), at: at('time', time) });
const lastStatusWrite = mapped(list(write), (writes) => writes.findLast(({ part }) => part === 'status')?.at);
const condition = shapeOf<V1DeploymentCondition>()({ ...conditionFields, updatedAt: at('lastUpdateTime', time) });

const workloadFields = {
  ...metadata,
  labels: at('metadata.labels', labels()),
  generation: at('metadata.generation', integer),
  /** The only time that a StatefulSet or a DaemonSet gives for its counts. kubectl leaves it out of what it prints. */
  statusChangedAt: at('metadata.managedFields', lastStatusWrite),
  selector: at('spec.selector.matchLabels', labels()),
  podLabels: at('spec.template.metadata.labels', labels()),
  priorityClass: at('spec.template.spec.priorityClassName', word),
  options: at('spec.template.spec.containers', containerOptions),
  observedGeneration: at('status.observedGeneration', integer),
  conditions: at('status.conditions', list(condition)),
};

const replicaFields = {
  ...workloadFields,
  desired: at('spec.replicas', optional(integer)),
  existing: at('status.replicas', integer),
  ready: at('status.readyReplicas', integer),
  updated: at('status.updatedReplicas', integer),
};

const statefulSet = shapeOf<V1StatefulSet>()(replicaFields);
const deployment = shapeOf<V1Deployment>()({ ...replicaFields, paused: at('spec.paused', flag) });
export type Deployment = Decoded<typeof deployment>;

const nodeTerm = shapeOf<V1NodeSelectorTerm>()({
  labels: at('matchExpressions', requirements),
  fields: at('matchFields', requirements),
});
const toleration = shapeOf<V1Toleration>()({
  key: at('key', word),
  operator: at('operator', word),
  value: at('value', word),
  effect: at('effect', word),
});

const daemonSet = shapeOf<V1DaemonSet>()({
  ...workloadFields,
  nodeSelector: at('spec.template.spec.nodeSelector', labels()),
  nodeTerms: at(
    'spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms',
    list(nodeTerm),
  ),
  tolerations: at('spec.template.spec.tolerations', list(toleration)),
  desired: at('status.desiredNumberScheduled', integer),
  existing: at('status.currentNumberScheduled', integer),
  ready: at('status.numberReady', integer),
  available: at('status.numberAvailable', integer),
});
export type DaemonSet = Decoded<typeof daemonSet>;

export type Workload = Decoded<typeof statefulSet> | Deployment | DaemonSet;

const APPS = { group: 'apps', essential: true } as const;
export const DEPLOYMENTS: Kind<Deployment> = {
  ...APPS,
  kind: 'Deployment',
  resource: 'deployments',
  codec: deployment,
};
export const STATEFUL_SETS: Kind<Workload> = {
  ...APPS,
  kind: 'StatefulSet',
  resource: 'statefulsets',
  codec: statefulSet,
};
export const DAEMON_SETS: Kind<DaemonSet> = { ...APPS, kind: 'DaemonSet', resource: 'daemonsets', codec: daemonSet };
/** Argo's Rollout has a Deployment's fields. */
const ROLLOUTS: Kind<Workload> = {
  kind: 'Rollout',
  group: 'argoproj.io',
  resource: 'rollouts',
  codec: statefulSet,
  optional: true,
};

export const WORKLOAD_KINDS: Kind<Workload>[] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, ROLLOUTS];

export function desiredPods({ desired = 1, deletedAt }: Workload): number {
  return deletedAt === undefined ? desired : 0;
}
