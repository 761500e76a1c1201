/** The Machines and nodes that `machines.scaling` compares, in words common to Gardener and Cluster API. */
import { qualifiedResource, type Kind, type Named } from '../../objects/kind.ts';
import {
  CLUSTER_API_DEPLOYMENTS,
  CLUSTER_API_MACHINES,
  CLUSTER_API_POOLS,
  GARDENER_DEPLOYMENTS,
  GARDENER_MACHINES,
  type ClusterApiSet,
  type GardenerDeployment,
  type Machine,
} from '../../objects/kinds/machines.ts';
import { UNMANAGED_ANNOTATION } from '../../objects/kinds/nodes.ts';
import type { ObjectReader } from '../../objects/store.ts';
import { conditionWith } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { NodeState } from './nodes.ts';

const CONTROL_PLANE_LABEL = 'cluster.x-k8s.io/control-plane';

export const MACHINE_FLEET_KINDS: Kind[] = [
  GARDENER_DEPLOYMENTS,
  GARDENER_MACHINES,
  CLUSTER_API_DEPLOYMENTS,
  CLUSTER_API_POOLS,
  CLUSTER_API_MACHINES,
];

export function machineNamespace({ settings }: CheckContext): string[] {
  return settings.machines ? [settings.machines.namespace] : [];
}

export type MachineSet = GardenerDeployment | ClusterApiSet;

export interface MachineFleet {
  desired: number;
  rolling: boolean;
  machines: readonly Machine[];
  /** The Machines' resource, as kubectl names it. */
  resource: string;
  nodes: NodeState[];
}

function isRolling(set: MachineSet): boolean {
  const progress = conditionWith(set, 'Progressing', 'True');
  if (progress) return progress.reason !== 'NewMachineSetAvailable';
  // Cluster API's v1beta1 has no such condition. There a rollout shows as Machines that are not yet up to date.
  const outdated = 'updated' in set && set.updated !== undefined && set.updated < set.existing;
  return outdated || conditionWith(set, 'RollingOut', 'True') !== undefined;
}

function wishes(sets: readonly MachineSet[]): Pick<MachineFleet, 'desired' | 'rolling'> {
  const staying = sets.filter(({ deletedAt }) => deletedAt === undefined);
  return { desired: staying.reduce((sum, { desired }) => sum + desired, 0), rolling: staying.some(isRolling) };
}

/** Gives nothing where the namespace has no deployment of either family. */
export function machineFleet(objects: ObjectReader, namespace: string, all: NodeState[]): MachineFleet | undefined {
  const here = <T extends Named>(kind: Kind<T>): readonly T[] => objects.list(kind, namespace);
  const nodes = all.filter(({ node }) => !(UNMANAGED_ANNOTATION in node.annotations));

  const gardener = here(GARDENER_DEPLOYMENTS);
  if (gardener.length > 0) {
    const resource = qualifiedResource(GARDENER_MACHINES);
    return { ...wishes(gardener), machines: here(GARDENER_MACHINES), resource, nodes };
  }

  const clusterApi = [...here(CLUSTER_API_DEPLOYMENTS), ...here(CLUSTER_API_POOLS)];
  if (clusterApi.length === 0) return undefined;
  const machines = here(CLUSTER_API_MACHINES);
  const controlPlane = new Set(machines.filter(({ labels }) => CONTROL_PLANE_LABEL in labels).map((it) => it.nodeName));
  return {
    ...wishes(clusterApi),
    machines: machines.filter(({ labels }) => !(CONTROL_PLANE_LABEL in labels)),
    resource: qualifiedResource(CLUSTER_API_MACHINES),
    nodes: nodes.filter((state) => !state.controlPlane && !controlPlane.has(state.name)),
  };
}
