import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { autoscalerTime, parseAutoscalerStatus } from '../../../electron/checks/facts/autoscaler-status.ts';
import { NODE_POOLS } from '../../../electron/objects/kinds/karpenter.ts';
import { GROUP_LABELS } from '../../../electron/objects/kinds/nodes.ts';
import { gap, judged } from '../../support/judging.ts';
import {
  ago,
  apiService,
  autoscalerStatus,
  is,
  node,
  NOW,
  saved,
  textStatus,
  unschedulablePod,
  WEEK,
  workers,
  workload,
  yamlStatus,
  type GroupCounts,
} from '../../support/saved-objects.ts';

const STEADY: GroupCounts = { name: 'asg', registered: 3, target: 3, neverJoined: 0, scaleUp: 'NoActivity' };
const nodePool = (ready = 'True') =>
  saved('karpenter.sh/v1 NodePool', 'pool', { status: { conditions: [is('Ready', ready, 9, 'NoClass')] } });
const claim = (age: number, registered = 'Unknown', nodeName?: string) =>
  saved('karpenter.sh/v1 NodeClaim', 'claim', {
    age,
    status: { nodeName, conditions: [is('Registered', registered, 1)] },
  });

test('with nothing to go by, the check says what it needs', () => {
  expect(judged(workers(1)).check('nodes.groups')).toMatchObject({
    status: 'skipped',
    summary: expect.stringContaining('expect.groups'),
  });
});

test.each(GROUP_LABELS)('expect.groups counts registered nodes by %s', (label) => {
  const nodes = [...workers(2, { labels: { [label]: 'a' } }), node('x', { labels: { [label]: 'a' }, joining: 1 })];
  const verdict = judged(nodes, { expect: { groups: { a: 3, b: 1 } } });
  expect(verdict.check('nodes.groups').findings).toMatchObject([
    { name: 'b', level: 'degraded', reason: 'GroupTooSmall', message: '0 of 1 expected node registered' },
  ]);
});

describe.each([
  ['YAML', yamlStatus],
  ['text', textStatus],
])("the autoscaler's status in %s", (_, format) => {
  const withGroup = (group: Partial<GroupCounts>, nodes = 3, minutesOld = 0) =>
    judged([
      ...workers(nodes),
      autoscalerStatus(
        format(
          [
            { ...STEADY, name: 'other' },
            { ...STEADY, ...group },
          ],
          minutesOld,
        ),
      ),
    ]);

  test.each<[Partial<GroupCounts>, string, string]>([
    [{ target: 4 }, 'progressing asg GroupScalingUp', '3 of 4 wanted nodes registered'],
    [{ neverJoined: 2 }, 'degraded asg MachineNeverJoined', '2 machines never joined the cluster'],
    [{ scaleUp: 'Backoff', target: 5 }, 'degraded asg ScaleUpBackoff', 'cannot add nodes'],
  ])('%j', (group, brief, message) => {
    const verdict = withGroup(group);
    expect(verdict.brief).toEqual([`nodes.groups ${brief}`]);
    expect(verdict.messages[0]).toContain(message);
  });

  test('a small scale-up of a large cluster is routine', () => {
    expect(withGroup({ target: 5 }, 20).brief).toEqual(['nodes.groups notice asg GroupScalingUp']);
    expect(withGroup({ target: 6 }, 20).status).toBe('progressing');
  });

  test('between 10 minutes and 7 days old, it says only that the autoscaler has stopped', () => {
    expect(withGroup({}, 3, 10).check('nodes.groups').status).toBe('healthy');
    for (const minutes of [11, WEEK - 1]) {
      expect(withGroup({ scaleUp: 'Backoff' }, 3, minutes)).toMatchObject({
        brief: ['nodes.groups degraded cluster-wide AutoscalerStopped'],
        messages: [`The cluster autoscaler has stopped: it last wrote its status at ${ago(minutes)}`],
      });
    }
    expect(withGroup({ scaleUp: 'Backoff' }, 3, WEEK)).toMatchObject({ partial: false, brief: [] });
    expect(judged([...workers(1), nodePool(), autoscalerStatus(format([STEADY], 11))]).brief).toEqual([]);
  });

  test("the autoscaler's own Unhealthy is one finding", () => {
    const status = format([STEADY]).replaceAll('Healthy', 'Unhealthy');
    expect(judged([...workers(3), autoscalerStatus(status)]).brief).toEqual([
      'nodes.groups degraded asg AutoscalerUnhealthy',
    ]);
  });

  test('any groups are read back as written', () => {
    const group = fc.record(
      {
        name: fc.stringMatching(/^[\w][\w:/.-]{0,60}$/),
        registered: fc.nat(5000),
        target: fc.nat(5000),
        neverJoined: fc.nat(9),
        scaleUp: fc.constantFrom('NoActivity', 'InProgress', 'Backoff'),
      },
      { noNullPrototype: true },
    );
    fc.assert(
      fc.property(fc.array(group, { maxLength: 5 }), (groups) => {
        const report = parseAutoscalerStatus(format(groups));
        expect(report?.groups).toMatchObject(groups);
        expect(autoscalerTime(report!.writtenAt)).toBe(NOW);
      }),
    );
  });

  test('no damage to it crashes a check', () => {
    const whole = format([STEADY, { ...STEADY, scaleUp: 'Backoff' }]);
    fc.assert(
      fc.property(fc.nat(whole.length), fc.nat(80), fc.string({ unit: 'binary' }), (at, cut, junk) => {
        const verdict = judged([...workers(3), autoscalerStatus(whole.slice(0, at) + junk + whole.slice(at + cut))]);
        expect(verdict.check('nodes.groups').status).not.toBe('skipped');
      }),
    );
  });
});

test('backoffInfo is quoted', () => {
  const { messages } = judged([...workers(3), autoscalerStatus(yamlStatus([{ ...STEADY, scaleUp: 'Backoff' }]))]);
  expect(messages[0]).toContain('The zone is full (OutOfStock)');
});

test("the autoscaler's time is read in its own zone", () => {
  expect(autoscalerTime('2030-06-15 14:00:00.5 +0200 CEST m=+12.5')).toBe(NOW);
});

test('a status in an unknown format is unknown', () => {
  expect(judged([...workers(1), autoscalerStatus('all is well')]).check('nodes.groups').status).toBe('unknown');
});

describe('Karpenter', () => {
  test('a NodeClaim has 15 minutes to register', () => {
    expect(judged([...workers(3), claim(14)]).brief).toEqual(['nodes.groups progressing claim NodeClaimNotRegistered']);
    expect(judged([...workers(3), claim(60, 'True')]).brief).toEqual([]);
    expect(judged([...workers(30), claim(15)]).findings).toMatchObject([
      { level: 'degraded', command: 'kubectl --context prod describe nodeclaims.karpenter.sh claim' },
    ]);
  });

  test('a joining node and its claim are one node of churn', () => {
    const joining = node('x', { joining: 1 });
    expect(judged([...workers(10), joining, claim(1, 'Unknown', 'x')]).status).toBe('healthy');
    expect(judged([...workers(10), joining, claim(1)]).status).toBe('progressing');
  });

  test('a NodePool whose nodes do not register is one finding, and a notice after a day with no claim pending', () => {
    const failing = (minutes: number, ...claims: object[]) => {
      const conditions = [is('Ready', 'True'), is('NodeRegistrationHealthy', 'False', minutes)];
      return judged([...workers(1), saved('karpenter.sh/v1 NodePool', 'pool', { status: { conditions } }), ...claims])
        .brief;
    };
    const degraded = ['nodes.groups degraded pool NodeRegistrationFailing'];
    expect(failing(24 * 60 - 1)).toEqual(degraded);
    expect(failing(24 * 60, claim(60, 'True'))).toEqual(['nodes.groups notice pool NodeRegistrationFailing']);
    expect(failing(24 * 60, claim(15))).toEqual(degraded);
  });

  test('a NodePool that is not ready is degraded', () => {
    expect(judged([...workers(1), nodePool('False')])).toMatchObject({
      brief: ['nodes.groups degraded pool NodePoolNotReady'],
      messages: ['It cannot make nodes (NoClass)'],
    });
  });
});

describe('no nodes', () => {
  const waiting = [
    workload('Deployment', 'kube-dns', 2, { labels: { 'k8s-app': 'kube-dns' } }),
    unschedulablePod('kube-dns-1', 600, { owner: 'Deployment/kube-dns' }),
    unschedulablePod('kube-dns-autoscaler-1', 600),
    apiService('v1.metrics', is('Available', 'False')),
  ];

  test.each<[string, object[], string[]]>([
    ['Karpenter', [nodePool()], []],
    ['the autoscaler', [autoscalerStatus(yamlStatus([]))], []],
    ['Autopilot', [], ['auto.gke.io', 'allowlistedworkloads.auto.gke.io']],
  ])('is one notice with %s', (_, objects, groups) => {
    const verdict = judged([...waiting, ...objects], { groups });
    expect(verdict).toMatchObject({
      status: 'healthy',
      summary: 'Scaled to zero',
      brief: ['nodes.ready notice nodes ScaledToZero'],
    });
  });

  test.each<[object[], string]>([
    [[], 'No autoscaler was found'],
    [[autoscalerStatus(yamlStatus([], 11))], 'last wrote its status at'],
    [
      [autoscalerStatus(yamlStatus([])), unschedulablePod('aws-cluster-autoscaler', 1)],
      'aws-cluster-autoscaler is itself waiting',
    ],
    [[nodePool(), unschedulablePod('karpenter', 1, { namespace: 'karpenter' })], 'karpenter is itself waiting'],
  ])('is critical when none will come (%#)', (objects, why) => {
    const verdict = judged(objects);
    expect(verdict.brief[0]).toBe('nodes.ready critical nodes NoNodes');
    expect(verdict.messages[0]).toContain(why);
  });

  test('is not critical while the NodePools cannot be read', () => {
    expect(judged([], { gaps: [gap(NODE_POOLS)] }).check('nodes.ready').status).toBe('unknown');
  });
});
