/** Gardener's and Cluster API's Machines, and the objects that keep a number of them. */
import { at, flag, integer, labels, list, optional, shape, text, word, type Codec, type Decoded } from '../codec.ts';
import type { Kind, Named } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

const machineSetFields = {
  ...metadata,
  generation: at('metadata.generation', integer),
  observedGeneration: at('status.observedGeneration', integer),
  desired: at('spec.replicas', integer),
  ready: at('status.readyReplicas', integer),
  paused: at('spec.paused', flag),
  conditions: at('status.conditions', conditions),
};

const failedMachine = shape({ name: at('name', text), description: at('lastOperation.description', text) });

const gardenerDeployment = shape({
  ...machineSetFields,
  failedMachines: at('status.failedMachines', list(failedMachine)),
});
export type GardenerDeployment = Decoded<typeof gardenerDeployment>;

const gardenerMachine = shape({
  ...metadata,
  nodeName: at('metadata.labels.node', text),
  phase: at('status.currentStatus.phase', word),
  description: at('status.lastOperation.description', text),
});
export type Machine = Decoded<typeof gardenerMachine>;

/** A MachineDeployment, MachinePool or KubeadmControlPlane. */
const clusterApiSet = shape({
  ...machineSetFields,
  phase: at('status.phase', word),
  existing: at('status.replicas', integer),
  /** Only v1beta1 has it. */
  updated: at('status.updatedReplicas', optional(integer)),
  failureMessage: at('status.failureMessage', optional(text)),
  /** Where v1beta2 keeps it. */
  deprecatedFailureMessage: at('status.deprecated.v1beta1.failureMessage', optional(text)),
});
export type ClusterApiSet = Decoded<typeof clusterApiSet>;

const clusterApiMachine = shape({
  ...metadata,
  labels: at('metadata.labels', labels()),
  nodeName: at('status.nodeRef.name', text),
  phase: at('status.phase', word),
  description: at('status.failureMessage', text),
});

function customKind<T extends Named>(group: string, kind: string, codec: Codec<T>): Kind<T> {
  return { group, kind, resource: `${kind.toLowerCase()}s`, codec, optional: true };
}

const GARDENER = 'machine.sapcloud.io';
export const GARDENER_DEPLOYMENTS = customKind(GARDENER, 'MachineDeployment', gardenerDeployment);
export const GARDENER_MACHINES = customKind(GARDENER, 'Machine', gardenerMachine);

const CLUSTER_API = 'cluster.x-k8s.io';
export const CLUSTER_API_DEPLOYMENTS = customKind(CLUSTER_API, 'MachineDeployment', clusterApiSet);
export const CLUSTER_API_POOLS = customKind(CLUSTER_API, 'MachinePool', clusterApiSet);
export const CLUSTER_API_CONTROL_PLANES = customKind(
  `controlplane.${CLUSTER_API}`,
  'KubeadmControlPlane',
  clusterApiSet,
);
export const CLUSTER_API_MACHINES = customKind(CLUSTER_API, 'Machine', clusterApiMachine);
