import { expect, test } from 'vitest';
import { CRASH, dnsLabels } from '../../support/broken-cluster.ts';
import { judged, type Given } from '../../support/judging.ts';
import {
  ago,
  apiService,
  application,
  CLUSTER_OPERATOR,
  CONTROL_PLANE,
  is,
  lease,
  loadBalancer,
  node,
  pod,
  reporting,
  running,
  saved,
  staticPod,
  unavailable,
  unplaced,
  waiting,
  webhook,
  WEEK,
  workers,
  workload,
} from '../../support/saved-objects.ts';

const COMPONENTS = ['kube-apiserver', 'kube-scheduler', 'kube-controller-manager'];
const ETCD = { 'node-role.kubernetes.io/etcd': 'true' };
const dns = (first = {}) => application('kube-system/coredns', [first], dnsLabels);
const leases = COMPONENTS.slice(1).map((name) => lease(name, 2));
const controlPlane = [node('cp', { labels: CONTROL_PLANE }), ...COMPONENTS.map((it) => staticPod(it, 'cp')), ...leases];
const pool = saved('karpenter.sh/v1 NodePool', 'general-purpose');
const rebooted = {
  restartCount: 40,
  state: { running: { startedAt: ago(1) } },
  lastState: { terminated: { exitCode: 255, reason: 'Unknown', startedAt: ago(9), finishedAt: ago(2) } },
};
const openShiftPod = (component: string, app: string) =>
  pod(`${component}-cp`, {
    on: 'cp',
    namespace: `openshift-${component}`,
    labels: { app },
    metadata: { annotations: { 'kubernetes.io/config.mirror': 'a' } },
  });
const openShift = [
  node('cp', { labels: CONTROL_PLANE }),
  reporting(CLUSTER_OPERATOR, 'dns', [is('Available', 'True'), is('Degraded', 'False')]),
  pod('installer-7-cp', { on: 'cp', namespace: 'openshift-kube-apiserver', unready: 60 }),
  openShiftPod('kube-apiserver', 'openshift-kube-apiserver'),
  openShiftPod('kube-controller-manager', 'kube-controller-manager'),
  openShiftPod('kube-scheduler', 'openshift-kube-scheduler'),
];
const teams = ['a', 'b', 'c'];

test.each<[string, object[], Given?]>([
  [
    'EKS, GKE, AKS and Gardener',
    [...workers(2), ...dns(), ...leases, workload('DaemonSet', 'windows-agent', 0), webhook('hook')],
  ],
  ['EKS Auto Mode', [...workers(1), pool]],
  ['EKS Auto Mode with no nodes', [pool]],
  [
    'GKE Autopilot',
    [...dns(unplaced(600)), apiService('v1.metrics', is('Available', 'False'))],
    { groups: ['allowlistedworkloads.auto.gke.io'] },
  ],
  [
    'k3s, k0s and MicroK8s',
    [
      node('w1', { labels: { ...CONTROL_PLANE, ...ETCD } }),
      ...dns(),
      pod('helm-install-traefik', { owner: 'Job/helm-install-traefik', unready: 600, status: { phase: 'Succeeded' } }),
    ],
  ],
  ['kind and minikube', [...workers(1), ...controlPlane, ...dns({ container: rebooted }), loadBalancer('a/web', 600)]],
  [
    'RKE2 and Talos',
    [
      ...workers(1),
      ...controlPlane,
      ...dns(),
      ...teams.map((name) => node(name, { labels: ETCD, taints: ['node-role.kubernetes.io/etcd:NoExecute'] })),
    ],
  ],
  ['OpenShift', openShift],
  [
    'a shared cluster',
    [
      ...workers(2),
      ...teams.flatMap((namespace) => [
        ...application(`${namespace}/forgotten`, [CRASH, unplaced(3 * WEEK)], unavailable(3 * WEEK)),
        ...running('Job', 'queued', [unplaced(90)], { namespace }),
        ...application(`${namespace}/typo`, [{}, waiting(90, 'ErrImagePull', 'web:v1.x: not found', 'web:v1.x')]),
      ]),
    ],
  ],
])('%s is healthy, even in production', (_, objects, given) => {
  expect(judged(objects, { production: true, ...given })).toMatchObject({ status: 'healthy', partial: false });
});

test("OpenShift's static pods and Leases are looked for in its own namespaces", () => {
  expect(judged(openShift.slice(0, -1)).findings).toMatchObject([
    { reason: 'StaticPodMissing', namespace: 'openshift-kube-scheduler' },
  ]);
  const stopped = {
    ...lease('kube-scheduler', 300),
    metadata: { name: 'kube-scheduler', namespace: 'openshift-kube-scheduler' },
  };
  expect(judged([...openShift, stopped]).brief).toEqual([
    'control-plane.components critical kube-scheduler LeaderLost',
  ]);
});
