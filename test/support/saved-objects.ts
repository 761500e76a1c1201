/** Objects as kubectl prints them, healthy and a month old unless told otherwise. Times are minutes before NOW. */
import { MINUTE, timestamp } from '../../shared/time.ts';

export const NOW = Date.parse('2030-06-15T12:00:00Z');
export const WEEK = 7 * 24 * 60;
const LONG_AGO = 30 * 24 * 60;
export const ago = (minutes: number) => timestamp(NOW - minutes * MINUTE);

export interface Saved {
  apiVersion: string;
  kind: string;
  metadata: Record<string, unknown> & { name: string };
  [field: string]: unknown;
}

interface Common {
  namespace?: string;
  age?: number;
  deleted?: number;
  labels?: Record<string, string>;
  metadata?: object;
  spec?: object;
  status?: object;
}

export function saved(type: string, name: string, options: Common = {}): Saved {
  const { namespace, age = LONG_AGO, deleted, labels, metadata, spec, status } = options;
  const times = { creationTimestamp: ago(age), deletionTimestamp: deleted === undefined ? undefined : ago(deleted) };
  const [apiVersion = '', kind = ''] = type.split(' ');
  return { apiVersion, kind, metadata: { name, namespace, labels, ...times, ...metadata }, spec, status };
}

export function is(type: string, status: string, since = LONG_AGO, reason?: string, message?: string) {
  return { type, status, lastTransitionTime: ago(since), reason, message };
}

export const CONTROL_PLANE = { 'node-role.kubernetes.io/control-plane': '' };

export interface NodeOptions extends Common {
  /** For how long it has been unready, or ready. */
  down?: number;
  up?: number;
  /** Its age, if it has never been ready. */
  joining?: number;
  version?: string;
  cordoned?: boolean;
  /** `key`, `key=value` or `key:Effect`. */
  taints?: string[];
  conditions?: object[];
  addresses?: string[];
}

export function node(name: string, options: NodeOptions = {}) {
  const { down, up = options.age, cordoned, taints = [], conditions = [], addresses = [] } = options;
  const { joining, version } = options;
  const ready =
    joining !== undefined
      ? is('Ready', 'False', joining, 'KubeletNotReady', 'No network plugin.')
      : down === undefined
        ? is('Ready', 'True', up)
        : is('Ready', 'Unknown', down, 'NodeStatusUnknown', 'No word.');
  return saved('v1 Node', name, {
    age: joining,
    spec: {
      unschedulable: cordoned,
      taints: [...taints, ...(cordoned ? ['node.kubernetes.io/unschedulable'] : [])].map((taint) => {
        const [pair = '', effect = 'NoSchedule'] = taint.split(':');
        const [key, value] = pair.split('=');
        return { key, value, effect };
      }),
    },
    status: {
      conditions: [...conditions, ready],
      addresses: addresses.map((address) => ({ type: 'InternalIP', address })),
      nodeInfo: { kubeletVersion: version },
    },
    ...options,
  });
}

/** `w1`, `w2` and so on. */
export function workers(count: number, options: NodeOptions = {}) {
  return Array.from({ length: count }, (_, index) => node(`w${index + 1}`, options));
}

export interface PodOptions extends Common {
  on?: string;
  /** `Kind/name`. */
  owner?: string;
  unready?: number;
  container?: object;
  command?: string[];
}

export const CRASHING = {
  restartCount: 3,
  state: { waiting: { reason: 'CrashLoopBackOff', message: 'back-off 40s' } },
  lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
};

export function pod(name: string, options: PodOptions = {}) {
  const { on = 'w1', owner = '', unready, container, command } = options;
  const [kind, ownerName] = owner.split('/');
  const hash = kind === 'Deployment' ? { 'pod-template-hash': '7c9f' } : undefined;
  const reference = hash ? { kind: 'ReplicaSet', name: `${ownerName}-7c9f` } : { kind, name: ownerName };
  return saved('v1 Pod', name, {
    namespace: 'kube-system',
    ...options,
    labels: { ...hash, ...options.labels },
    metadata: { ownerReferences: owner ? [{ ...reference, controller: true }] : undefined },
    spec: { nodeName: on || undefined, containers: [{ name: 'main', command }] },
    status: {
      phase: 'Running',
      conditions: [unready === undefined ? is('Ready', 'True', options.age) : is('Ready', 'False', unready, 'Probe')],
      containerStatuses: container && [{ name: 'main', ...container }],
      ...options.status,
    },
  });
}

/** It has no `Ready` condition and no container statuses. */
export function unschedulablePod(name: string, minutes: number, options: PodOptions = {}) {
  const conditions = [is('PodScheduled', 'False', minutes, 'Unschedulable', 'No room.')];
  return pod(name, { on: '', age: minutes, status: { phase: 'Pending', conditions }, ...options });
}

export interface WorkloadOptions extends Common {
  priority?: string;
}

export function workload(kind: string, name: string, wanted: number, options: WorkloadOptions = {}) {
  const counts =
    kind === 'DaemonSet'
      ? { desiredNumberScheduled: wanted, currentNumberScheduled: wanted, numberReady: wanted, numberAvailable: wanted }
      : { replicas: wanted, readyReplicas: wanted };
  return saved(`apps/v1 ${kind}`, name, {
    namespace: 'kube-system',
    ...options,
    spec: { replicas: wanted, template: { spec: { priorityClassName: options.priority } } },
    status: { ...counts, ...options.status },
  });
}

/** A workload and one pod for each entry of `pods`, on `w1`, `w2` and so on. */
export function running(
  kind: string,
  name: string,
  pods: PodOptions[],
  options: WorkloadOptions & { wants?: number } = {},
) {
  const { namespace = 'kube-system', labels, wants = pods.length } = options;
  const common = { namespace, labels, owner: `${kind}/${name}` };
  return [
    workload(kind, name, wants, options),
    ...pods.map((more, index) => pod(`${name}-${index + 1}`, { ...common, on: `w${index + 1}`, ...more })),
  ];
}

export function lease(name: string, secondsAgo: number, spec = {}) {
  return saved('coordination.k8s.io/v1 Lease', name, {
    namespace: 'kube-system',
    spec: { holderIdentity: 'cp1_a', leaseDurationSeconds: 15, renewTime: ago(secondsAgo / 60), ...spec },
  });
}

export function staticPod(component: string, on: string, options: PodOptions = {}) {
  return pod(`${component}-${on}`, { on, owner: `Node/${on}`, labels: { component }, ...options });
}

export function apiService(name: string, available: object, service: object | null = { namespace: 'ns', name: 'svc' }) {
  return saved('apiregistration.k8s.io/v1 APIService', name, {
    spec: { service },
    status: { conditions: [available] },
  });
}

export function autoscalerStatus(status: string) {
  return { ...saved('v1 ConfigMap', 'cluster-autoscaler-status', { namespace: 'kube-system' }), data: { status } };
}

const goTime = (minutes: number) => ago(minutes).replace('T', ' ').replace('Z', '.123456789 +0000 UTC');

export interface GroupCounts {
  name: string;
  registered: number;
  target: number;
  neverJoined: number;
  scaleUp: string;
}

export function yamlStatus(groups: GroupCounts[], minutesOld = 0) {
  const entries = groups.map(
    (group) => `
- name: ${JSON.stringify(group.name)}
  health:
    status: Healthy
    nodeCounts: { registered: { total: ${group.registered} }, longUnregistered: ${group.neverJoined} }
    cloudProviderTarget: ${group.target}
  scaleUp:
    status: ${group.scaleUp}
    backoffInfo: { errorCode: OutOfStock, errorMessage: The zone is full. }`,
  );
  return `time: ${goTime(minutesOld)}\nautoscalerStatus: Running\nnodeGroups:${entries.join('')}\n`;
}

export function textStatus(groups: GroupCounts[], minutesOld = 0) {
  const entries = groups.map(
    ({ name, registered, target, neverJoined, scaleUp }) => `
  Name:        ${name}
  Health:      Healthy (ready=1 unready=0 registered=${registered} longUnregistered=${neverJoined} cloudProviderTarget=${target} (minSize=0, maxSize=9))
  ScaleUp:     ${scaleUp} (ready=1 cloudProviderTarget=${target})
  ScaleDown:   NoCandidates (candidates=0)
`,
  );
  return `Cluster-autoscaler status at ${goTime(minutesOld)}:\nCluster-wide:\n  Health:      Healthy (registered=99 longUnregistered=0)\n\nNodeGroups:${entries.join('')}`;
}

export const GARDENER = 'machine.sapcloud.io/v1alpha1';

export function machineSet(type: string, name: string, replicas: number, status: object = {}, options: Common = {}) {
  return saved(type, name, {
    namespace: 'fleet',
    metadata: { generation: 2 },
    ...options,
    spec: { replicas: replicas || undefined, ...options.spec },
    status: { observedGeneration: 2, readyReplicas: replicas, conditions: [is('Available', 'True')], ...status },
  });
}

export function gardenerMachine(name: string, phase: string | undefined, on?: string, options: Common = {}) {
  const labels = on === undefined ? undefined : { node: on };
  return saved(`${GARDENER} Machine`, name, {
    namespace: 'fleet',
    labels,
    status: { currentStatus: { phase } },
    ...options,
  });
}
