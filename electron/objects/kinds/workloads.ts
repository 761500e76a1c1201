import type { V1DaemonSet, V1Deployment, V1DeploymentCondition, V1StatefulSet } from '@kubernetes/client-node';
import { at, integer, labels, list, optional, shapeOf, time, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditionFields, metadata } from '../metadata.ts';

const workloadFields = {
  ...metadata,
  labels: at('metadata.labels', labels()),
  podLabels: at('spec.template.metadata.labels', labels()),
  priorityClass: at('spec.template.spec.priorityClassName', word),
  conditions: at(
    'status.conditions',
    list(shapeOf<V1DeploymentCondition>()({ ...conditionFields, updatedAt: at('lastUpdateTime', time) })),
  ),
};

/** A Deployment or a StatefulSet. */
const replicated = shapeOf<V1Deployment | V1StatefulSet>()({
  ...workloadFields,
  desired: at('spec.replicas', optional(integer)),
  existing: at('status.replicas', integer),
  ready: at('status.readyReplicas', integer),
});
export type Replicated = Decoded<typeof replicated>;

const daemonSet = shapeOf<V1DaemonSet>()({
  ...workloadFields,
  desired: at('status.desiredNumberScheduled', integer),
  existing: at('status.currentNumberScheduled', integer),
  ready: at('status.numberReady', integer),
  available: at('status.numberAvailable', integer),
});
export type DaemonSet = Decoded<typeof daemonSet>;

const APPS = { group: 'apps', essential: true } as const;
export const DEPLOYMENTS: Kind<Replicated> = {
  ...APPS,
  kind: 'Deployment',
  resource: 'deployments',
  codec: replicated,
};
export const STATEFUL_SETS: Kind<Replicated> = {
  ...APPS,
  kind: 'StatefulSet',
  resource: 'statefulsets',
  codec: replicated,
};
export const DAEMON_SETS: Kind<DaemonSet> = { ...APPS, kind: 'DaemonSet', resource: 'daemonsets', codec: daemonSet };

export function hasCriticalPriority({ priorityClass }: DaemonSet | Replicated): boolean {
  return priorityClass === 'system-cluster-critical' || priorityClass === 'system-node-critical';
}
