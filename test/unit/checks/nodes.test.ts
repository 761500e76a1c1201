import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../../shared/time.ts';
import { judged } from '../../support/judging.ts';
import {
  ago,
  application,
  is,
  node,
  NOW,
  running,
  unplaced,
  workers,
  type NodeOptions,
} from '../../support/saved-objects.ts';

const withNode = (options: NodeOptions, others = 2) => judged([...workers(others), node('x', options)]);

describe('nodes.ready', () => {
  test('a dead node is one finding, with its pods counted in it', () => {
    const verdict = judged(
      [
        ...workers(5),
        node('x', { down: 0.1 }),
        ...running('DaemonSet', 'proxy', [{}, { on: 'x' }]),
        ...running('Deployment', 'metrics', [{ on: 'x', unready: 30 }]),
        ...running('StatefulSet', 'db', [{ on: 'x' }], { namespace: 'shop' }),
        ...running('Deployment', 'unwatched', [{ on: 'x' }], { namespace: 'blog' }),
      ],
      { namespaces: ['shop'] },
    );
    expect(verdict).toMatchObject({ summary: '1 of 6 nodes is not ready', nodes: { ready: 5, total: 6 } });
    expect(verdict.findings).toEqual([
      {
        id: 'Node//x',
        evidence: [{ kind: 'Node', name: 'x' }],
        check: 'nodes.ready',
        level: 'degraded',
        kind: 'Node',
        name: 'x',
        reason: 'NodeNotReady',
        message: 'No word; 2 system pods and 1 watched pod are affected',
        since: ago(0.1),
        command: 'kubectl --context prod describe node x',
      },
    ]);
  });

  test.each<[string, NodeOptions, string]>([
    ['no Ready condition', { status: {} }, 'The kubelet has never reported a Ready condition'],
    [
      'no network',
      { conditions: [is('NetworkUnavailable', 'True', 60, 'NoRoute')] },
      'The network is unavailable (NoRoute)',
    ],
  ])('%s is not ready', (_, options, message) => {
    expect(withNode(options)).toMatchObject({ brief: ['nodes.ready degraded x NodeNotReady'], messages: [message] });
  });

  test('a node has 15 minutes to join, and the verdict says when they end', () => {
    const joining = withNode({ joining: 14 });
    expect(joining).toMatchObject({ summary: '1 of 3 nodes is joining', nextChangeAt: NOW + MINUTE });
    expect(joining.brief).toEqual(['nodes.ready progressing x NodeJoining']);
    expect(withNode({ age: 15, down: 1 }).brief).toEqual(['nodes.ready degraded x NodeNotReady']);
  });

  test.each<NodeOptions>([
    { cordoned: true },
    { deleted: 1 },
    { taints: ['ToBeDeletedByClusterAutoscaler'] },
    { taints: ['karpenter.sh/disrupted'] },
    { taints: ['cloud.google.com/impending-node-termination'] },
    { taints: ['aws-node-termination-handler/spot-itn'] },
    { labels: { 'karpenter.sh/capacity-type': 'spot' } },
    { labels: { 'eks.amazonaws.com/capacityType': 'SPOT' } },
    { labels: { 'cloud.google.com/gke-spot': 'true' } },
    { labels: { 'cloud.google.com/gke-preemptible': 'true' } },
    { labels: { 'kubernetes.azure.com/scalesetpriority': 'spot' } },
  ])('an unready node with %j has 15 minutes to leave', (options) => {
    expect(withNode({ ...options, down: 14 }).brief).toEqual(['nodes.ready progressing x NodeLeaving']);
    expect(withNode({ ...options, down: 15 }).brief).toEqual(['nodes.ready degraded x NodeNotReady']);
  });

  const reporting = (...conditions: object[]): NodeOptions => ({ age: 10, status: { conditions } });
  test.each<[string, NodeOptions, string]>([
    ['has never reported', reporting(), 'NodeJoining'],
    ['has a kubelet that never posted', reporting(is('Ready', 'Unknown', 9, 'NodeStatusNeverUpdated')), 'NodeJoining'],
    [
      'was registered before its kubelet started',
      reporting(is('MemoryPressure', 'False', 9), is('Ready', 'False', 9)),
      'NodeJoining',
    ],
    [
      'still waits for its network plugin',
      reporting(is('Ready', 'False', 9, 'KubeletNotReady', 'cni plugin not initialized')),
      'NodeJoining',
    ],
    ['has a kubelet that stopped posting', { age: 10, down: 10 }, 'NodeNotReady'],
    ['was ready for a minute', reporting(is('MemoryPressure', 'False', 10), is('Ready', 'False', 9)), 'NodeNotReady'],
    ['died while it was leaving', { age: 10, down: 1, cordoned: true }, 'NodeLeaving'],
  ])('a new node that %s', (_, options, reason) => {
    expect(withNode(options).findings).toMatchObject([{ reason }]);
  });

  test('deallocated AKS nodes are notices outside the majority, until pods lack room', () => {
    const taints = ['node.cloudprovider.kubernetes.io/shutdown'];
    const stopped = workers(3, { down: 600, taints, labels: { 'kubernetes.azure.com/agentpool': 'a' } });
    const lacking = (minutes: number) =>
      ['a/a', 'b/b', 'c/c'].flatMap((path) => application(path, [unplaced(minutes)]));
    const levels = (...objects: object[]) =>
      judged([node('x'), ...objects])
        .check('nodes.ready')
        .findings.map(({ level, reason }) => `${level} ${reason}`);
    expect(levels(...stopped, ...lacking(9))).toEqual(Array(3).fill('notice NodeDeallocated'));
    expect(levels(...stopped, ...lacking(10))).toEqual(Array(3).fill('critical NodeNotReady'));
    expect(levels(...stopped, node('y'), node('z', { down: 9, taints }))[0]).toBe('degraded NodeNotReady');
  });

  test('an on-demand node is not leaving', () => {
    expect(withNode({ down: 1, labels: { 'eks.amazonaws.com/capacityType': 'ON_DEMAND' } }).status).toBe('degraded');
  });

  test.each<[string, NodeOptions[], string]>([
    ['half are down', [{}, { down: 9 }], 'degraded'],
    ['more than half are down', [{}, { down: 9 }, { down: 9 }], 'critical'],
    ['most are only leaving', [{}, { down: 9, cordoned: true }, { down: 9, cordoned: true }], 'progressing'],
    ['the last one is leaving', [{ down: 1, cordoned: true }], 'critical'],
    ['the first one is joining', [{ joining: 2 }], 'progressing'],
  ])('%s', (_, nodes, status) => {
    expect(judged(nodes.map((options, index) => node(`n${index}`, options))).check('nodes.ready').status).toBe(status);
  });

  test('churn is a notice while it is at most a tenth of the ready nodes', () => {
    expect(withNode({ joining: 2 }, 10)).toMatchObject({
      status: 'healthy',
      summary: '10 of 11 nodes are ready',
      brief: ['nodes.ready notice x NodeJoining'],
    });
    expect(withNode({ joining: 2 }, 9).status).toBe('progressing');
    expect(withNode({ down: 16, cordoned: true }, 50).status).toBe('degraded');
  });
});

describe('nodes.schedulable', () => {
  test('a condition and its taint are one finding', () => {
    const conditions = [is('DiskPressure', 'True', 7, 'Full', 'No space.')];
    const verdict = withNode({ conditions, taints: ['node.kubernetes.io/disk-pressure'], cordoned: true });
    expect(verdict.brief).toEqual(['nodes.schedulable degraded x NodePressure']);
    expect(verdict.findings[0]).toMatchObject({
      message: 'Low on disk space: No space (DiskPressure); Cordoned, so it takes no new pods',
      since: ago(7),
    });
  });

  test.each([
    ['MemoryPressure', 'True', 'NodePressure'],
    ['PIDPressure', 'True', 'NodePressure'],
    ['KernelDeadlock', 'True', 'NodeFault'],
    ['ReadonlyFilesystem', 'True', 'NodeFault'],
    ['KernelReady', 'False', 'NodeFault'],
    ['StorageReady', 'False', 'NodeFault'],
    ['NetworkingReady', 'False', 'NodeFault'],
    ['ContainerRuntimeReady', 'False', 'NodeFault'],
    ['ContainerRuntimeUnhealthy', 'True', 'NodeFault'],
  ])('%s=%s is degraded, and Unknown is not', (type, status, reason) => {
    const verdict = withNode({ conditions: [is(type, status)] });
    expect(verdict.brief).toEqual([`nodes.schedulable degraded x ${reason}`]);
    expect(verdict.messages[0]).toContain(type);
    expect(withNode({ conditions: [is(type, 'Unknown')] }).brief).toEqual([]);
  });

  test('other conditions and taints mean nothing', () => {
    const conditions = [is('EtcdIsVoter', 'True'), is('SysctlChanged', 'True'), is('GPUReady', 'False')];
    const taints = ['dedicated', 'karpenter.sh/disrupted', 'node.kubernetes.io/memory-pressure:PreferNoSchedule'];
    expect(withNode({ conditions, taints }).brief).toEqual([]);
  });

  test('a built-in taint is degraded', () => {
    expect(withNode({ taints: ['node.kubernetes.io/out-of-service:NoExecute'] })).toMatchObject({
      brief: ['nodes.schedulable degraded x NodeTainted'],
      messages: ['Tainted node.kubernetes.io/out-of-service'],
    });
  });

  test.each(['node.cloudprovider.kubernetes.io/uninitialized', 'node.kubernetes.io/not-ready'])(
    '%s has 15 minutes from creation',
    (taint) => {
      expect(withNode({ age: 14, taints: [taint] }).brief).toEqual([
        'nodes.schedulable progressing x NodeInitializing',
      ]);
      expect(withNode({ age: 14, taints: [taint] }, 10).status).toBe('healthy');
      expect(withNode({ age: 15, taints: [taint] }).brief).toEqual(['nodes.schedulable degraded x NodeTainted']);
    },
  );

  test('a taint that lags behind its condition, or behind an uncordon, means nothing', () => {
    const unreachable = ['node.kubernetes.io/unreachable:NoExecute'];
    expect(withNode({ taints: ['node.kubernetes.io/unschedulable'] }, 0).brief).toEqual([]);
    expect(withNode({ taints: unreachable, up: 1.9 }, 0).brief).toEqual([]);
    expect(
      withNode({ taints: ['node.kubernetes.io/disk-pressure'], conditions: [is('DiskPressure', 'False', 1)] }).brief,
    ).toEqual([]);
    expect(withNode({ taints: unreachable, up: 2 }).brief).toEqual(['nodes.schedulable degraded x NodeTainted']);
  });

  test('a cordon is a notice', () => {
    expect(withNode({ cordoned: true })).toMatchObject({
      status: 'healthy',
      brief: ['nodes.schedulable notice x NodeCordoned'],
    });
  });

  test('no usable node is critical, unless a node is new', () => {
    expect(withNode({ cordoned: true }, 0)).toMatchObject({ status: 'critical', summary: 'No node can take new pods' });
    expect(withNode({ cordoned: true, age: 5 }, 0).status).toBe('healthy');
  });
});

describe('nodes.expected', () => {
  const nodes = [node('a', { addresses: ['10.0.0.1', 'fd00::1'] }), node('b', { addresses: ['10.0.0.2'] })];

  test.each([[['a', 'b']], [['FD00:0:0::0001', '::ffff:10.0.0.2']], [['a', '10.0.0.1', 'b']]])(
    '%j matches',
    (entries) => {
      expect(judged(nodes, { expect: { nodes: entries } }).check('nodes.expected').status).toBe('healthy');
    },
  );

  test('reports both the missing and the extra', () => {
    const verdict = judged(nodes, { expect: { nodes: ['a', '10.0.0.20'] } });
    expect(verdict.brief).toEqual([
      'nodes.expected degraded 10.0.0.20 NodeMissing',
      'nodes.expected degraded b NodeUnexpected',
    ]);
    expect(verdict.messages[1]).toBe('b (10.0.0.2) is registered, but expect.nodes does not list it');
  });

  test('an address that two nodes share stands for one of them', () => {
    const twins = [...nodes, node('c', { addresses: ['10.0.0.2'] })];
    expect(judged(twins, { expect: { nodes: ['a', '10.0.0.2'] } }).brief).toEqual([
      'nodes.expected degraded c NodeUnexpected',
    ]);
    expect(judged(twins, { expect: { nodes: ['a', '10.0.0.2', 'b'] } }).brief).toEqual([]);
  });
});
