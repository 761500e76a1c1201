import { describe, expect, test } from 'vitest';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { COMPONENT_STATUSES } from '../../../electron/objects/kinds/component-statuses.ts';
import { LEADER_LEASES } from '../../../electron/objects/kinds/leases.ts';
import { MINUTE } from '../../../shared/time.ts';
import { gap, judged, observationOf, storeOf, trimmed } from '../../support/judging.ts';
import {
  ago,
  autoscalerStatus,
  CONTROL_PLANE,
  CRASHING,
  lease,
  node,
  NOW,
  pod,
  running,
  saved,
  staticPod,
  workers,
  yamlStatus,
  type NodeOptions,
} from '../../support/saved-objects.ts';

const controlPlane = (...nodes: NodeOptions[]) =>
  nodes.map((options, index) =>
    node(`cp${index + 1}`, { labels: CONTROL_PLANE, addresses: [`10.0.0.${index + 1}`], ...options }),
  );
const staticPods = (on: string) =>
  ['kube-apiserver', 'kube-scheduler', 'kube-controller-manager'].map((it) => staticPod(it, on));

describe('control-plane.nodes', () => {
  const statusOf = (nodes: object[]) => judged(nodes).check('control-plane.nodes').status;

  test.each<[string, NodeOptions, string]>([
    ['a', { labels: { 'node-role.kubernetes.io/master': '' } }, 'healthy'],
    ['a', { labels: { 'node.kubernetes.io/microk8s-controlplane': 'x' } }, 'healthy'],
    ['a', { taints: ['node-role.kubernetes.io/control-plane'] }, 'healthy'],
    ['a', { labels: { 'node-role.kubernetes.io/etcd': 'true' } }, 'healthy'],
    ['master', {}, 'healthy'],
    ['e2e-master', {}, 'healthy'],
    ['e2e-master-x7f', {}, 'healthy'],
    ['webmaster', {}, 'skipped'],
    ['e2e-master', { labels: { 'node-role.kubernetes.io/worker': '' } }, 'skipped'],
    ['e2e-master', { labels: { 'karpenter.sh/nodepool': 'a' } }, 'skipped'],
  ])('a node called %s with %j: %s', (name, options, status) => {
    expect(statusOf([...workers(1), node(name, options)])).toBe(status);
  });

  test('lists names and addresses', () => {
    const { summary } = judged(controlPlane({}, {})).check('control-plane.nodes');
    expect(summary).toBe('2 of 2 nodes ready: cp1 (10.0.0.1) and cp2 (10.0.0.2)');
  });

  test('half is no majority', () => {
    const verdict = judged([...workers(3), ...controlPlane({}, { down: 9 })]);
    expect(verdict.brief[0]).toBe('control-plane.nodes critical control-plane ControlPlaneMajorityLost');
    expect(verdict.messages[0]).toBe(
      '1 of 2 control-plane nodes is ready, which is no majority; not ready: cp2 (10.0.0.2)',
    );
    expect(statusOf(controlPlane({}, {}, { down: 9 }))).toBe('healthy');
  });

  test('where nodes have the etcd role, the majority is theirs', () => {
    const etcd = (...nodes: NodeOptions[]) =>
      nodes.map((options, at) => node(`e${at}`, { labels: { 'node-role.kubernetes.io/etcd': 'true' }, ...options }));
    expect(statusOf([...controlPlane({}, { down: 9 }), ...etcd({}, {}, {})])).toBe('healthy');
    expect(judged([...controlPlane({}, {}, {}), ...etcd({}, { down: 9 }, { down: 9 })]).messages[0]).toBe(
      '1 of 3 etcd nodes is ready, which is no majority; not ready: e1 and e2',
    );
    expect(judged([...controlPlane({}), ...etcd({}, {})]).brief).toEqual([
      'control-plane.nodes notice control-plane TwoEtcdMembers',
    ]);
  });

  test('three members are not two while one is drained', () => {
    expect(judged(controlPlane({}, {}, { cordoned: true })).brief).toEqual([
      'nodes.schedulable notice cp3 NodeCordoned',
    ]);
  });

  test('joining and leaving ones are not counted', () => {
    expect(statusOf(controlPlane({}, { joining: 1 }, { down: 1, cordoned: true }))).toBe('healthy');
  });

  test.each<[number | string[], string, string]>([
    [3, 'degraded control-plane ControlPlaneDiffers', '3 control-plane nodes are expected, but 2 are listed'],
    [1, 'degraded control-plane ControlPlaneDiffers', '1 control-plane node is expected, but 2 are listed'],
    [4, 'critical control-plane ControlPlaneMajorityLost', '2 of 4 control-plane nodes are ready'],
    [['cp1', '10.0.0.2', 'w1'], 'degraded control-plane ControlPlaneDiffers', 'Missing from the control plane: w1'],
    [['cp1'], 'degraded control-plane ControlPlaneDiffers', 'Not expected in the control plane: cp2 (10.0.0.2)'],
  ])('two where %j is expected', (expected, brief, message) => {
    const verdict = judged([...workers(1), ...controlPlane({}, {})], { expect: { controlPlane: expected } });
    expect(verdict.brief).toEqual([`control-plane.nodes ${brief}`]);
    expect(verdict.messages[0]).toContain(message);
  });
});

describe('static pods', () => {
  test.each([
    [4, 'progressing'],
    [5, 'degraded'],
  ])('one that is missing %s min after its node became ready is %s', (up, level) => {
    const verdict = judged([
      ...controlPlane({}, { up }, {}),
      ...['cp1', 'cp3'].flatMap(staticPods),
      ...staticPods('cp2').slice(1),
    ]);
    expect(verdict.brief).toEqual([`control-plane.components ${level} kube-apiserver-cp2 StaticPodMissing`]);
    expect(verdict.messages).toEqual(['The control-plane node cp2 is ready but runs no kube-apiserver pod']);
  });

  test('none is demanded of an unready node', () => {
    const verdict = judged([...controlPlane({}, {}, { down: 60 }), ...staticPods('cp1'), ...staticPods('cp2')]);
    expect(verdict.brief).toEqual(['nodes.ready degraded cp3 NodeNotReady']);
  });

  test('none is demanded for the sake of etcd, kube-proxy or a pod that no Node owns', () => {
    const pods = [
      staticPod('etcd', 'cp1'),
      staticPod('kube-proxy', 'cp1'),
      pod('s', { on: 'cp1', labels: { component: 'kube-scheduler' } }),
    ];
    expect(judged([...controlPlane({}), ...pods]).brief).toEqual([]);
  });
});

describe('components as DaemonSets', () => {
  const scheduler = (status: object, last: NodeOptions = {}) =>
    judged([
      ...controlPlane({}, {}, last),
      ...running('DaemonSet', 'kube-scheduler', [{ on: 'cp1' }, { on: 'cp2' }, { on: 'cp3' }], { status }),
    ]);

  test.each(['currentNumberScheduled', 'numberAvailable', 'numberReady'])('%s must equal desired', (field) => {
    expect(scheduler({ [field]: 2 }).brief).toEqual([
      'control-plane.components degraded kube-scheduler ComponentShort',
    ]);
  });

  test('none ready is critical', () => {
    expect(scheduler({ numberReady: 0 })).toMatchObject({
      status: 'critical',
      summary: 'kube-scheduler: 0 of 3 pods are ready',
    });
  });

  test("a dead node's share is counted in its finding", () => {
    expect(scheduler({ numberReady: 2 }, { down: 9 }).brief).toEqual(['nodes.ready degraded cp3 NodeNotReady']);
  });
});

describe('leaders', () => {
  const ELECTING = ['control-plane.components progressing kube-scheduler LeaderElection'];
  const LOST = ['control-plane.components critical kube-scheduler LeaderLost'];
  const WEEK = 7 * 24 * 3600;
  const schedulerPod = (options = {}) => pod('s', { labels: { 'k8s-app': 'kube-scheduler' }, ...options });
  const started = (minutes: number) => schedulerPod({ container: { state: { running: { startedAt: ago(minutes) } } } });

  test.each<[string, object[], string[]]>([
    ['fresh', [lease('kube-scheduler', 15)], []],
    ['expired', [lease('kube-scheduler', 60)], ELECTING],
    ['given up cleanly', [lease('kube-scheduler', 1, { holderIdentity: '' })], ELECTING],
    ['over a minute old', [lease('kube-scheduler', 61)], LOST],
    ['long, and not yet expired', [lease('kube-scheduler', 100, { leaseDurationSeconds: 137 })], []],
    ['old, with a container that has just started', [lease('kube-scheduler', 600), started(1)], ELECTING],
    ['old, with a container that started earlier', [lease('kube-scheduler', 600), started(2)], LOST],
    [
      'left over from before election was turned off',
      [lease('kube-scheduler', 600), schedulerPod({ command: ['--leader-elect=false'] })],
      [],
    ],
    ['over a week old, with no pod', [lease('kube-scheduler', WEEK + 1)], []],
    [
      'over a week old, with a pod',
      [lease('kube-scheduler', WEEK + 1), schedulerPod({ command: ['--leader-elect=true'] })],
      LOST,
    ],
  ])('a Lease that is %s', (_, objects, brief) => {
    expect(judged([...workers(1), ...objects]).brief).toEqual(brief);
  });

  test('a crash loop is no fresh start', () => {
    const container = { ...CRASHING, state: { terminated: { exitCode: 1, startedAt: ago(0.5) } } };
    const verdict = judged([...workers(1), lease('kube-scheduler', 600), schedulerPod({ unready: 1, container })]);
    expect(verdict.brief).toEqual([...LOST, 'system.pods degraded s CrashLoop']);
    expect(verdict.messages[0]).toContain('cp1_a has stopped renewing its Lease, so no new pod is scheduled');
  });

  test('a Lease is judged at the time of the reply that carried it', () => {
    const observation = observationOf([...workers(1), lease('kube-scheduler', 1)]);
    const leases = observation.objects.list(LEADER_LEASES).map((it) => ({ ...it, observedAt: NOW }));
    const later = {
      ...observation,
      now: NOW + 10 * MINUTE,
      objects: storeOf([...trimmed(workers(1)), { kind: LEADER_LEASES, objects: leases }]),
    };
    expect(judge(later).verdict.status).toBe('healthy');
  });
});

describe('a cluster that accepts no writes', () => {
  const identity = (name: string, seconds: number) => ({
    ...lease(name, seconds),
    metadata: { name, namespace: 'kube-system', labels: { 'apiserver.kubernetes.io/identity': 'kube-apiserver' } },
  });
  const ofNode = (seconds: number) => ({
    ...lease('w1', seconds),
    metadata: { name: 'w1', namespace: 'kube-node-lease' },
  });
  const STOPPED = ['WritesStopped'];
  const LOST = ['LeaderLost', 'LeaderLost'];

  test.each<[string, number, object[], string[]]>([
    ["the API server's Lease stopped with them", 900, [identity('a', 905)], STOPPED],
    ["a node's Lease stopped with them", 900, [ofNode(895)], STOPPED],
    ["the autoscaler's status stopped too", 900, [ofNode(895), autoscalerStatus(yamlStatus([], 15))], STOPPED],
    ['all stopped under a minute ago', 50, [ofNode(50)], ['LeaderElection', 'LeaderElection']],
    ['another API server still renews', 900, [identity('a', 905), identity('b', 5)], LOST],
    ['the node still renews', 900, [identity('a', 905), ofNode(5)], LOST],
    ['the third stopped at another time', 900, [ofNode(200)], LOST],
    ['there is no third', 900, [], LOST],
  ])('both leaders stopped, and %s', (_, seconds, others, reasons) => {
    const { findings } = judged([
      ...workers(1),
      lease('kube-scheduler', seconds),
      lease('kube-controller-manager', seconds),
      ...others,
    ]);
    expect(findings.map(({ reason }) => reason)).toEqual(reasons);
    if (reasons === STOPPED)
      expect(findings).toMatchObject([{ level: 'critical', message: expect.stringMatching(/etcd.*quota/) }]);
  });
});

describe('ComponentStatus', () => {
  const entry = (name: string, message: string) => ({
    ...saved('v1 ComponentStatus', name),
    conditions: [{ type: 'Healthy', status: 'False', message }],
  });
  const REFUSED = 'dial tcp 127.0.0.1:10251: connect: connection refused';

  test.each([
    ['etcd-0', REFUSED],
    ['scheduler', 'dial tcp 10.0.0.1:10251: connect: connection refused'],
    ['controller-manager', 'Get http://127.0.0.1:10252: status 500'],
  ])('%s with "%s" is degraded', (name, message) => {
    const verdict = judged([...workers(1), entry(name, message)]);
    expect(verdict.brief).toEqual([`control-plane.components degraded ${name} ComponentUnhealthy`]);
    expect(verdict.messages[0]).toContain(message);
  });

  test('the two known false alarms are passed over', () => {
    const objects = [
      entry('scheduler', REFUSED),
      entry('controller-manager', '500'),
      lease('kube-controller-manager', 1),
    ];
    expect(judged([...workers(1), ...objects]).brief).toEqual([]);
  });

  test('makes a result partial where it may not be read', () => {
    expect(judged(workers(1), { gaps: [gap(COMPONENT_STATUSES)] }).partial).toBe(true);
  });
});
