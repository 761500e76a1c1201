/** Healthy objects, already trimmed, from which the demo's clusters are made. */
import { DAY } from '../../shared/time.ts';
import type { Labels } from '../objects/codec.ts';
import { forbidden } from '../objects/gap.ts';
import type { Kind, ObjectOf } from '../objects/kind.ts';
import { API_SERVICES } from '../objects/kinds/api-services.ts';
import { ELECTED_COMPONENTS, LEADER_LEASES, type Lease } from '../objects/kinds/leases.ts';
import { HOSTNAME_LABEL, NODES, ROLE_PREFIX, type Node } from '../objects/kinds/nodes.ts';
import { PODS, type Pod } from '../objects/kinds/pods.ts';
import { DAEMON_SETS, DEPLOYMENTS, type DaemonSet, type Deployment } from '../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE, type Condition } from '../objects/metadata.ts';
import { completeStore, type Listing, type ObjectStore } from '../objects/store.ts';

const AGE = 41 * DAY;
const STATIC_PODS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
const CONTROL_PLANE_LABEL = `${ROLE_PREFIX}control-plane`;
/** Those from which Kubernetes makes the random part of a name. */
const NAME_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

export interface Layout {
  version: string;
  zones: string[];
  /** The label that names a node's pool, and each pool's size. */
  poolLabel: string;
  pools: Record<string, number>;
  controlPlane?: number;
  nodeName: (node: { pool: string; number: number; address: string }) => string;
  networkPlugin: string;
  /** The user's own Deployments, as `namespace/name`, with their replicas. */
  apps?: Record<string, number>;
}

export interface SampleObjects {
  nodes: Node[];
  pods: Pod[];
  deployments: Deployment[];
  daemonSets: DaemonSet[];
  leases: Lease[];
  apiServices: ObjectOf<typeof API_SERVICES>[];
  /** Objects of further kinds, which a failure brings with it. */
  others: Listing[];
  forbidden: Kind[];
}

export function storeOf(objects: SampleObjects): ObjectStore {
  return completeStore(
    [
      { kind: NODES, objects: objects.nodes },
      { kind: PODS, objects: objects.pods },
      { kind: DEPLOYMENTS, objects: objects.deployments },
      { kind: DAEMON_SETS, objects: objects.daemonSets },
      { kind: LEADER_LEASES, objects: objects.leases },
      { kind: API_SERVICES, objects: objects.apiServices },
      ...objects.others,
      ...objects.forbidden.map((kind) => ({ kind, objects: [], gap: forbidden({ kind }) })),
    ],
    objects.others.map(({ kind }) => kind.group),
  );
}

/** Letters that look random but are always the same for one `seed`. */
export function suffix(seed: string, length = 5): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < seed.length; at++) hash = Math.imul(hash ^ seed.charCodeAt(at), 0x01000193);
  return Array.from({ length }, () => {
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + 1;
    return NAME_LETTERS.charAt((hash >>> 0) % NAME_LETTERS.length);
  }).join('');
}

export function condition(type: string, status: string, changedAt: number, reason = '', message = ''): Condition {
  return { type, status, changedAt, reason, message };
}

function sampleNodes(
  { pools, poolLabel, zones, version, controlPlane = 0, nodeName }: Layout,
  createdAt: number,
): Node[] {
  return Object.entries({ cp: controlPlane, ...pools }).flatMap(([pool, size], poolIndex) =>
    Array.from({ length: size }, (_, index): Node => {
      const address = `10.${20 + poolIndex}.${Math.floor(index / 8)}.${11 + ((index * 29) % 232)}`;
      const name = nodeName({ pool, number: index + 1, address });
      const role: Labels = pool === 'cp' ? { [CONTROL_PLANE_LABEL]: '' } : { [poolLabel]: pool };
      return {
        ...NODES.codec.empty,
        name,
        createdAt,
        version,
        labels: { ...role, [HOSTNAME_LABEL]: name, 'topology.kubernetes.io/zone': zones[index % zones.length] ?? '' },
        addresses: [{ type: 'InternalIP', address }],
        conditions: [condition('Ready', 'True', createdAt, 'KubeletReady')],
      };
    }),
  );
}

export function sampleObjects(layout: Layout, now: number): SampleObjects {
  const createdAt = now - AGE;
  const nodes = sampleNodes(layout, createdAt);
  const workers = nodes.filter(({ labels }) => !(CONTROL_PLANE_LABEL in labels));
  const conditions = [condition('Ready', 'True', createdAt)];
  const readyPod = (namespace: string, name: string, app: string, owner: [string, string], host?: Node): Pod => ({
    ...PODS.codec.empty,
    name,
    namespace,
    createdAt,
    conditions,
    phase: 'Running',
    nodeName: host?.name ?? '',
    labels: { 'k8s-app': app },
    owners: [{ kind: owner[0], name: owner[1], controller: true }],
  });

  const daemonSets = ['kube-proxy', layout.networkPlugin].map((name) => {
    const counts = { desired: nodes.length, existing: nodes.length, ready: nodes.length, available: nodes.length };
    return { ...DAEMON_SETS.codec.empty, ...counts, name, namespace: SYSTEM_NAMESPACE, createdAt };
  });
  const apps = { 'kube-system/coredns': 2, 'kube-system/metrics-server': 1, ...layout.apps };
  const deployments = Object.entries(apps).map(([path, desired]) => {
    const [namespace = '', name = ''] = path.split('/');
    const labels = { 'k8s-app': name === 'coredns' ? 'kube-dns' : name };
    return {
      ...DEPLOYMENTS.codec.empty,
      name,
      namespace,
      createdAt,
      labels,
      desired,
      existing: desired,
      ready: desired,
    };
  });

  const pods = [
    ...daemonSets.flatMap(({ name, namespace }) =>
      nodes.map((host) => readyPod(namespace, `${name}-${suffix(name + host.name)}`, name, ['DaemonSet', name], host)),
    ),
    ...deployments.flatMap(({ name, namespace, desired, labels }) => {
      const set = `${name}-${suffix(name, 10)}`;
      return Array.from({ length: desired }, (_, index) => {
        const host = workers[index % workers.length] ?? nodes[0];
        return readyPod(namespace, `${set}-${suffix(`${set}${index}`)}`, labels['k8s-app'], ['ReplicaSet', set], host);
      });
    }),
    ...nodes
      .filter(({ labels }) => CONTROL_PLANE_LABEL in labels)
      .flatMap((host) =>
        STATIC_PODS.map((app) => readyPod(SYSTEM_NAMESPACE, `${app}-${host.name}`, app, ['Node', host.name], host)),
      ),
  ];
  const metrics = {
    ...API_SERVICES.codec.empty,
    name: 'v1beta1.metrics.k8s.io',
    service: 'metrics-server',
    serviceNamespace: SYSTEM_NAMESPACE,
    conditions: [condition('Available', 'True', createdAt)],
  };
  const leases = ELECTED_COMPONENTS.map((name) => ({
    ...LEADER_LEASES.codec.empty,
    name,
    namespace: SYSTEM_NAMESPACE,
    holder: `leader_${suffix(name, 8)}`,
    renewedAt: now,
    observedAt: now,
  }));
  return { nodes, pods, deployments, daemonSets, leases, apiServices: [metrics], others: [], forbidden: [] };
}
