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
    metadata: { ownerReferences: owner ? [{ ...reference, controller: true }] : undefined, ...options.metadata },
    spec: { nodeName: on || undefined, containers: [{ name: 'main', command }], ...options.spec },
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
  /** More of its pod template's spec. */
  podSpec?: object;
}

export function workload(kind: string, name: string, wanted: number, options: WorkloadOptions = {}) {
  const counts =
    kind === 'DaemonSet'
      ? { desiredNumberScheduled: wanted, currentNumberScheduled: wanted, numberReady: wanted, numberAvailable: wanted }
      : { replicas: wanted, readyReplicas: wanted };
  return saved(`apps/v1 ${kind}`, name, {
    namespace: 'kube-system',
    ...options,
    spec: {
      replicas: wanted,
      selector: { matchLabels: options.labels },
      template: {
        metadata: { labels: options.labels },
        spec: { priorityClassName: options.priority, ...options.podSpec },
      },
      ...options.spec,
    },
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

/** A Deployment whose counts agree with its pods, and whose pods are labelled `app: NAME`. */
export function application(path: string, pods: PodOptions[], options: WorkloadOptions & { wants?: number } = {}) {
  const [namespace, name = ''] = path.split('/');
  const ready = pods.filter(({ unready, status }) => unready === undefined && !status).length;
  const status = { replicas: pods.length, readyReplicas: ready, ...options.status };
  return running('Deployment', name, pods, { namespace, labels: { app: name }, ...options, status });
}

export const unavailable = (minutes: number) => ({ status: { conditions: [is('Available', 'False', minutes)] } });

/** A Deployment with none of its one pod, because creating it failed with `message`. */
export function refused(path: string, message: string, minutes = 30) {
  const conditions = [
    is('Available', 'False', minutes),
    is('ReplicaFailure', 'True', minutes, 'FailedCreate', message),
  ];
  return application(path, [], { wants: 1, status: { conditions } });
}

/** The options of a Pending pod that no node fits. */
export function unplaced(minutes: number, why = '3 Insufficient cpu', reason = 'Unschedulable'): PodOptions {
  const message = `0/3 nodes are available: ${why}. preemption: 0/3 nodes are available: 3 No victims.`;
  return {
    on: '',
    age: minutes,
    status: { phase: 'Pending', conditions: [is('PodScheduled', 'False', minutes, reason, message)] },
  };
}

/** The options of a Pending pod on a node, whose container is waiting. */
export function waiting(minutes: number, reason: string, message?: string, image?: string): PodOptions {
  const conditions = [is('PodScheduled', 'True', minutes), is('Ready', 'False', minutes)];
  return {
    age: minutes,
    container: { image, state: { waiting: { reason, message } } },
    status: { phase: 'Pending', conditions },
  };
}

export function podEvent(path: string, reason: string, message: string, minutes = 1, type = 'Warning') {
  const [namespace, name] = path.split('/');
  const about = { type, reason, message, lastTimestamp: ago(minutes), involvedObject: { kind: 'Pod', name } };
  return { ...saved('v1 Event', `${name}.${reason}.${minutes}`, { namespace }), ...about };
}

/** It selects the pods labelled `app: NAME`. */
export function service(path: string, options: Common = {}) {
  const [namespace, name = ''] = path.split('/');
  return saved('v1 Service', name, { namespace, ...options, spec: { selector: { app: name }, ...options.spec } });
}

export function loadBalancer(path: string, age: number, ip?: string) {
  return service(path, { age, spec: { type: 'LoadBalancer' }, status: { loadBalancer: { ingress: ip && [{ ip }] } } });
}

/** Without `changed`, it does not say when it last changed, as after a pod is deleted. */
export function endpointSlice(path: string, ready: boolean, changed?: number, metadata = {}) {
  const [namespace, name = ''] = path.split('/');
  const annotations = changed === undefined ? {} : { 'endpoints.kubernetes.io/last-change-trigger-time': ago(changed) };
  const options = { namespace, labels: { 'kubernetes.io/service-name': name }, metadata: { annotations, ...metadata } };
  return {
    ...saved('discovery.k8s.io/v1 EndpointSlice', `${name}-x`, options),
    endpoints: [{ conditions: { ready } }],
  };
}

export const rulesFor = (group: string, resource: string, operation = 'CREATE') => ({
  rules: [{ apiGroups: [group], operations: [operation], resources: [resource] }],
});

/** A configuration with one webhook for new pods, behind the Service at `path` or, without one, a URL. */
export function webhook(name: string, path?: string, more: object = {}, type = 'Validating') {
  const [namespace, serviceName] = path?.split('/') ?? [];
  const clientConfig = path ? { service: { namespace, name: serviceName } } : { url: 'https://hook.invalid' };
  return {
    ...saved(`admissionregistration.k8s.io/v1 ${type}WebhookConfiguration`, name),
    webhooks: [{ name, clientConfig, ...rulesFor('', 'pods'), ...more }],
  };
}

export function signingRequest(on: string, age: number, outcome?: string, signer = 'kubelet-serving') {
  return saved('certificates.k8s.io/v1 CertificateSigningRequest', `${on}-${signer}-${age}`, {
    age,
    spec: { username: `system:node:${on}`, signerName: `kubernetes.io/${signer}` },
    status: { conditions: outcome && [is(outcome, 'True', age)] },
  });
}

export function disruptionBudget(name: string, disruptionsAllowed: number, expectedPods = 2) {
  return saved('policy/v1 PodDisruptionBudget', name, {
    namespace: 'shop',
    status: { disruptionsAllowed, expectedPods },
  });
}

/** A custom resource with these conditions. */
export function reporting(type: string, name: string, conditions: object[], options: Common = {}) {
  return saved(type, name, { ...options, status: { conditions, ...options.status } });
}

export const KUSTOMIZATION = 'kustomize.toolkit.fluxcd.io/v1 Kustomization';
export const HELM_RELEASE = 'helm.toolkit.fluxcd.io/v2 HelmRelease';
export const CLUSTER_OPERATOR = 'config.openshift.io/v1 ClusterOperator';

/** Its times are in days from now. */
export function certificate(life: number, left: number, renewIn = left - life / 3) {
  const inDays = (days: number) => ago(-days * 24 * 60);
  const status = { notBefore: inDays(left - life), notAfter: inDays(left), renewalTime: inDays(renewIn) };
  return saved('cert-manager.io/v1 Certificate', 'tls', { namespace: 'shop', status });
}

export function cephCluster(health: string) {
  const ceph = { health, details: { OSD_FULL: { message: '1 full osd(s)' } } };
  return saved('ceph.rook.io/v1 CephCluster', 'ceph', { namespace: 'rook', status: { ceph } });
}

export function argoApplication(health: string, minutes?: number, destination: object = {}, metadata = {}) {
  return saved('argoproj.io/v1alpha1 Application', 'store', {
    namespace: 'argocd',
    metadata,
    spec: { destination },
    status: { health: { status: health, lastTransitionTime: minutes && ago(minutes) } },
  });
}
