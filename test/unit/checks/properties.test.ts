import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECKS } from '../../../electron/checks/check-list.ts';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { kindsOf } from '../../../electron/checks/engine/plan.ts';
import { CHECK_FAILED } from '../../../electron/checks/engine/run-check.ts';
import { nodeRows, presentState } from '../../../electron/checks/inventory.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import { gap, judged, observationOf, storeOf, trimmed, type Given } from '../../support/judging.ts';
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
  NOW,
  pod,
  running,
  saved,
  staticPod,
  unschedulablePod,
  workers,
  yamlStatus,
} from '../../support/saved-objects.ts';

const CRASH = { unready: 9, container: CRASHING };
const dnsLabels = { labels: { 'k8s-app': 'kube-dns' } };

/** Something of every kind, most of it in trouble. */
const TROUBLED = [
  ...workers(3, { labels: { 'karpenter.sh/nodepool': 'pool' }, addresses: ['10.0.0.1'] }),
  node('cp1', { labels: CONTROL_PLANE, addresses: ['fd00::1'] }),
  node('cp2', { labels: CONTROL_PLANE, down: 20 }),
  node('new', { age: 2, down: 2 }),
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
const GIVEN: Given = {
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
const cluster = fc.subarray(TROUBLED, { minLength: 10 });
const verdictOf = (objects: object[]) => judge(observationOf(objects, GIVEN));

test('the order of objects makes no difference', () => {
  const shuffled = cluster.chain((objects) =>
    fc.tuple(fc.constant(objects), fc.shuffledSubarray(objects, { minLength: objects.length })),
  );
  fc.assert(
    fc.property(shuffled, ([objects, reordered]) => void expect(verdictOf(reordered)).toEqual(verdictOf(objects))),
  );
});

test('nothing outside the judged namespaces makes a difference, so a dump and a live mirror agree', () => {
  const elsewhere = [
    ...running('Deployment', 'coredns', [CRASH, { on: 'cp2' }], {
      namespace: 'blog',
      priority: 'system-cluster-critical',
      ...dnsLabels,
    }),
    ...running('DaemonSet', 'logs', [CRASH], { namespace: 'blog', wants: 9 }),
    unschedulablePod('karpenter', 9, { namespace: 'blog' }),
    { ...lease('kube-scheduler', 900), metadata: { name: 'kube-scheduler', namespace: 'blog' } },
  ];
  fc.assert(
    fc.property(cluster, (objects) => void expect(verdictOf([...objects, ...elsewhere])).toEqual(verdictOf(objects))),
  );
});

test('unrelated healthy objects change no finding', () => {
  const healthy = [
    ...running('Deployment', 'fine', [{ on: 'elsewhere' }]),
    ...running('Deployment', 'fine', [{ on: 'elsewhere' }], { namespace: 'shop' }),
    pod('bare', { on: 'elsewhere' }),
    apiService('v1.fine', is('Available', 'True')),
  ];
  fc.assert(
    fc.property(
      cluster,
      (objects) =>
        void expect(judged([...objects, ...healthy], GIVEN).findings).toEqual(judged(objects, GIVEN).findings),
    ),
  );
});

test('no two findings have one key, and nothing changes before nextChangeAt', () => {
  fc.assert(
    fc.property(cluster, (objects) => {
      const {
        findings,
        checks,
        nextChangeAt = NOW + 1e9,
      } = judged(
        objects.filter(({ kind }) => kind !== 'Lease'),
        GIVEN,
      );
      expect(new Set(findings.map((it) => it.id)).size).toBe(findings.length);
      const later = { ...GIVEN, observation: { now: nextChangeAt - 1 } };
      expect(
        judged(
          objects.filter(({ kind }) => kind !== 'Lease'),
          later,
        ).checks,
      ).toEqual(checks);
    }),
  );
});

const KINDS = kindsOf(CHECKS, DEFAULT_CONTEXT_SETTINGS);

test('whatever cannot be seen, no check crashes and an unknown one sets partial', () => {
  fc.assert(
    fc.property(cluster, fc.subarray(KINDS), (objects, hidden) => {
      const { checks, partial } = judged(objects, { ...GIVEN, gaps: hidden.map((kind) => gap(kind)) });
      expect(partial || checks.every(({ status }) => status !== 'unknown')).toBe(true);
    }),
  );
});

/** Copies of `value`, each with one field, at any depth, replaced. */
function* damaged(value: unknown, replacement: unknown): Generator {
  yield replacement;
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const changed of damaged(inner, replacement)) {
      yield Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: changed });
    }
  }
}

test.each([[undefined], [null], ['text'], [-1e300], [[{}]], [{}]])(
  'any one field set to %j crashes nothing',
  (replacement) => {
    const whole = observationOf(TROUBLED, GIVEN);
    const listings = trimmed(TROUBLED);
    for (const original of TROUBLED) {
      const kind = KINDS.find((it) => it.kind === original.kind && original.apiVersion.startsWith(it.group))!;
      const others = whole.objects.list(kind).filter(({ name }) => name !== original.metadata.name);
      for (const object of damaged(original, replacement)) {
        const objects = storeOf([...listings, { kind, objects: [...others, kind.codec.fromJson(object)] }]);
        const observation = { ...whole, objects, paired: { objects, kubectl: {} } };
        const output = JSON.stringify([judge(observation).verdict, nodeRows(observation), presentState(observation)]);
        expect(output).not.toMatch(new RegExp(`${CHECK_FAILED}|undefined|NaN`));
      }
    }
  },
);
