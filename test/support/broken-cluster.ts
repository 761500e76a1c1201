import type { Given } from './judging.ts';
import {
  apiService,
  autoscalerStatus,
  CONTROL_PLANE,
  CRASHING,
  GARDENER,
  gardenerMachine,
  is,
  lease,
  machineSet,
  node,
  running,
  saved,
  staticPod,
  unschedulablePod,
  workers,
  yamlStatus,
} from './saved-objects.ts';

export const CRASH = { unready: 9, container: CRASHING };
export const dnsLabels = { labels: { 'k8s-app': 'kube-dns' } };

/** Something of every kind, most of it broken. */
export const BROKEN = [
  ...workers(3, { labels: { 'karpenter.sh/nodepool': 'pool' }, addresses: ['10.0.0.1'] }),
  node('cp1', { labels: CONTROL_PLANE, addresses: ['fd00::1'] }),
  node('cp2', { labels: CONTROL_PLANE, down: 20 }),
  node('new', { joining: 2 }),
  node('full', {
    cordoned: true,
    conditions: [is('DiskPressure', 'True', 3)],
    taints: ['node.kubernetes.io/disk-pressure'],
  }),
  ...running('Deployment', 'coredns', [CRASH, CRASH], dnsLabels),
  ...running('Deployment', 'kube-dns', [{ unready: 1 }], dnsLabels),
  ...running('DaemonSet', 'cni', [{ unready: 1 }, { unready: 2 }, { on: 'cp2' }], {
    namespace: 'net',
    priority: 'system-node-critical',
    wants: 9,
  }),
  ...running('DaemonSet', 'kube-apiserver', [{ on: 'cp1' }], { status: { numberReady: 0 } }),
  ...running('StatefulSet', 'db', [{ deleted: 2 }, CRASH], { namespace: 'shop', labels: { app: 'db' } }),
  unschedulablePod('waiting', 30),
  staticPod('kube-scheduler', 'cp1', { command: ['--leader-elect=true'], container: { state: { running: {} } } }),
  lease('kube-scheduler', 300),
  lease('kube-controller-manager', 20),
  { ...saved('v1 ComponentStatus', 'etcd-0'), conditions: [is('Healthy', 'False')] },
  apiService('v1.metrics', is('Available', 'False', 3)),
  autoscalerStatus(yamlStatus([{ name: 'pool', registered: 1, target: 3, neverJoined: 1, scaleUp: 'Backoff' }])),
  saved('karpenter.sh/v1 NodePool', 'pool', { status: { conditions: [is('Ready', 'False')] } }),
  saved('karpenter.sh/v1 NodeClaim', 'claim', { age: 4 }),
  machineSet(`${GARDENER} MachineDeployment`, 'pool', 2, {
    failedMachines: [{ name: 'm' }],
    conditions: [is('Frozen', 'True')],
  }),
  gardenerMachine('m1', 'Pending', undefined, { age: 3 }),
  gardenerMachine('m2', 'Terminating', 'full', { deleted: 3 }),
  machineSet('cluster.x-k8s.io/v1beta2 MachineDeployment', 'md', 9, { readyReplicas: 1 }),
  machineSet('cluster.x-k8s.io/v1beta1 MachinePool', 'mp', 2, { phase: 'Failed' }),
  machineSet('controlplane.cluster.x-k8s.io/v1beta2 KubeadmControlPlane', 'kcp', 3, { observedGeneration: 1 }),
  saved('cluster.x-k8s.io/v1beta2 Machine', 'cm', { namespace: 'fleet', status: { phase: 'Failed' } }),
];
export const GIVEN: Given = {
  namespaces: ['shop'],
  machines: { namespace: 'fleet' },
  expect: {
    nodes: ['10.0.0.1', 'cp1', 'gone'],
    controlPlane: ['fd00::1', 'cp2'],
    groups: { pool: 4 },
    apps: ['kube-dns', 'etcd'],
    pods: [{ namespace: 'shop', selector: 'app=db' }],
  },
};
