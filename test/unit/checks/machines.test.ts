import { describe, expect, test } from 'vitest';
import { GARDENER_DEPLOYMENTS } from '../../../electron/objects/kinds/machines.ts';
import { MINUTE } from '../../../shared/time.ts';
import { gap, judged, storeOf, trimmed } from '../../support/judging.ts';
import {
  CONTROL_PLANE,
  GARDENER,
  gardenerMachine,
  is,
  machineSet,
  node,
  NOW,
  saved,
  workers,
} from '../../support/saved-objects.ts';

const DEPLOYMENT = `${GARDENER} MachineDeployment`;
const AVAILABLE = is('Available', 'True');
const machines = { namespace: 'fleet' };

describe("Gardener's deployments", () => {
  const pool = (status: object, options = {}, given = {}) =>
    judged([...workers(1), machineSet(DEPLOYMENT, 'pool', 3, status, options)], given);

  test.each<[object[], string, string]>([
    [[is('Available', 'False', 14)], 'progressing pool MachinesUnavailable', 'Not available'],
    [[is('Available', 'Unknown', 15)], 'degraded pool MachinesUnavailable', 'Not available'],
    [[], 'degraded pool MachinesUnavailable', 'Not available'],
    [[AVAILABLE, is('Progressing', 'False', 0, 'Late', 'Slow.')], 'degraded pool MachineRolloutStuck', 'Slow (Late)'],
    [[AVAILABLE, is('ReplicaFailure', 'True', 0, 'Quota')], 'degraded pool MachineReplicaFailure', '(Quota)'],
    [[AVAILABLE, is('Frozen', 'True', 0, 'Overshoot')], 'degraded pool MachinesFrozen', '(Overshoot)'],
    [[AVAILABLE, is('Progressing', 'Unknown')], 'notice pool MachinesPaused', 'Paused'],
  ])('conditions, case %#', (conditions, brief, message) => {
    const verdict = pool({ conditions });
    expect(verdict.brief).toEqual([`machines.deployments ${brief}`]);
    expect(verdict.messages[0]).toContain(message);
  });

  test('a new one has 15 minutes to become available, and one being deleted is not judged', () => {
    expect(pool({ conditions: [] }, { age: 14 }).status).toBe('progressing');
    expect(pool({ conditions: [] }, { deleted: 60 }).brief).toEqual([]);
  });

  test('each failed machine is a finding', () => {
    const failedMachines = ['m1', 'm2'].map((name) => ({ name, lastOperation: { description: `No ${name}` } }));
    expect(pool({ failedMachines }).findings).toMatchObject([
      { name: 'm1', level: 'degraded', reason: 'MachineFailed', message: 'A machine of pool failed: No m1' },
      { name: 'm2', command: 'kubectl --context prod -n fleet describe machines.machine.sapcloud.io m2' },
    ]);
  });

  test('an unobserved generation becomes degraded only under a running monitor', () => {
    const behind = (minutes?: number) =>
      pool(
        { observedGeneration: undefined },
        {},
        { observation: { memory: minutes && { wasMonitoring: true, earliest: () => NOW - minutes * MINUTE } } },
      ).brief;
    expect(behind()).toEqual(['machines.deployments progressing pool GenerationNotObserved']);
    expect(behind(4)).toEqual(behind());
    expect(behind(5)).toEqual(['machines.deployments degraded pool GenerationNotObserved']);
  });
});

describe.each([
  'cluster.x-k8s.io/v1beta1 MachineDeployment',
  'cluster.x-k8s.io/v1beta2 MachineDeployment',
  'cluster.x-k8s.io/v1beta2 MachinePool',
  'controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane',
])('%s', (type) => {
  const resting = ['Paused', 'Deleting', 'ScalingUp', 'ScalingDown', 'RollingOut', 'Remediating'].map((it) =>
    is(it, 'False'),
  );

  test.each<[object, string?]>([
    [{ conditions: resting }],
    [{ conditions: undefined, observedGeneration: undefined }],
    [{ phase: 'Failed' }, 'degraded a MachinesFailed'],
    [{ failureMessage: 'Bad image' }, 'degraded a MachinesFailed'],
    [{ deprecated: { v1beta1: { failureMessage: 'Bad image' } } }, 'degraded a MachinesFailed'],
    [{ readyReplicas: 2 }, 'degraded a MachinesUnavailable'],
    [{ readyReplicas: 2, conditions: undefined }, 'progressing a MachinesUnavailable'],
    [{ conditions: [is('Ready', 'False', 15)] }, 'degraded a MachinesUnavailable'],
    [{ conditions: [is('Available', 'False'), is('Remediating', 'True', 1)] }, 'degraded a MachinesUnavailable'],
    [{ conditions: [is('Available', 'False', 14)] }, 'progressing a MachinesUnavailable'],
    [{ readyReplicas: 2, conditions: [is('Available', 'True', 14)] }, 'progressing a MachinesUnavailable'],
    [{ conditions: [is('Paused', 'True')] }, 'notice a MachinesPaused'],
    [{ observedGeneration: 1 }, 'progressing a GenerationNotObserved'],
  ])('status, case %#', (status, brief) => {
    const verdict = judged([...workers(1), machineSet(type, 'a', 3, status)]);
    expect(verdict.brief).toEqual(brief ? [`machines.deployments ${brief}`] : []);
  });
});

describe('machines.scaling', () => {
  const two = [gardenerMachine('m1', 'Running', 'w1'), gardenerMachine('m2', 'Running', 'w2')];
  const scaling = (desired: number, more: object[], status = {}) =>
    judged([...workers(2), ...two, machineSet(DEPLOYMENT, 'pool', desired, status), ...more], { machines }).check(
      'machines.scaling',
    );
  const cordoned = node('x', { cordoned: true });
  const leaving = (deleted: number) => gardenerMachine('m3', 'Terminating', 'x', { deleted });

  test.each<[string, number, object[], string, string]>([
    [
      'a Machine was never made',
      4,
      [gardenerMachine('m3', 'Pending', undefined, { age: 1 })],
      'degraded TooFewMachines',
      'only 3 Machines',
    ],
    [
      'one failed',
      3,
      [gardenerMachine('m3', 'CrashLoopBackOff'), gardenerMachine('m4', 'Pending')],
      'degraded MachineFailed',
      'CrashLoopBackOff',
    ],
    [
      'one is starting',
      3,
      [gardenerMachine('m3', undefined, undefined, { age: 19 })],
      'progressing MachineStarting',
      '2 of 3 desired nodes',
    ],
    [
      'one is late',
      3,
      [gardenerMachine('m3', 'Pending', undefined, { age: 20 })],
      'degraded MachineStarting',
      'Pending',
    ],
    [
      'one is replaced',
      3,
      [leaving(1), gardenerMachine('m4', 'Pending', undefined, { age: 1 })],
      'progressing MachineStarting',
      'Pending',
    ],
    ['none is starting', 3, [gardenerMachine('m3', 'Running')], 'degraded TooFewNodes', 'no Machine is starting'],
    ['a cordoned node has no Machine', 2, [cordoned], 'degraded CordonedNodeStays', 'has no Machine'],
    [
      'its Machine stays',
      2,
      [cordoned, gardenerMachine('m3', 'Running', 'x')],
      'degraded CordonedNodeStays',
      'not being deleted',
    ],
    ['none is drained', 1, [], 'degraded TooManyNodes', '2 nodes are registered for 1 desired'],
    ['one is draining', 2, [cordoned, leaving(14)], 'progressing NodeDraining', 'x is draining'],
    ['one is stuck draining', 2, [cordoned, leaving(15)], 'degraded NodeDraining', 'disruption budget or a finalizer'],
  ])('%s', (_, desired, more, brief, message) => {
    const { findings } = scaling(desired, more);
    expect(findings.map(({ level, reason }) => `${level} ${reason}`)).toEqual([brief]);
    expect(findings[0]?.message).toContain(message);
  });

  test.each([
    ['MachineSetUpdated', 'MachinesRolling', 'progressing'],
    ['NewMachineSetAvailable', 'TooManyNodes', 'degraded'],
  ])('a surplus while Progressing for %s', (why, reason, level) => {
    const { findings } = scaling(1, [], { conditions: [AVAILABLE, is('Progressing', 'True', 1, why)] });
    expect(findings).toMatchObject([{ reason, level }]);
  });

  test('leaves out unmanaged nodes, deleted deployments and other namespaces', () => {
    const more = [
      node('x', { metadata: { annotations: { 'node.machine.sapcloud.io/not-managed-by-mcm': '1' } } }),
      machineSet(DEPLOYMENT, 'old', 5, {}, { deleted: 1 }),
      machineSet(DEPLOYMENT, 'theirs', 5, {}, { namespace: 'other' }),
    ];
    expect(scaling(2, more)).toMatchObject({ status: 'healthy', summary: '2 of 2 desired nodes are ready' });
  });

  test("under Cluster API, the control plane's machines and nodes are left out", () => {
    const machine = (name: string, phase: string, labels = {}) =>
      saved('cluster.x-k8s.io/v1beta2 Machine', name, {
        namespace: 'fleet',
        age: 5,
        labels,
        status: { phase, nodeRef: { name } },
      });
    const objects = [
      ...workers(1),
      node('cp', { labels: CONTROL_PLANE }),
      machineSet('cluster.x-k8s.io/v1beta2 MachineDeployment', 'md', 2),
      machine('cp', 'Failed', { 'cluster.x-k8s.io/control-plane': '' }),
      machine('w1', 'Running'),
      machine('w2', 'Provisioning'),
    ];
    expect(judged(objects, { machines }).brief).toEqual(['machines.scaling progressing w2 MachineStarting']);
  });

  test('nothing is compared without the setting, or with a namespace that has no deployments', () => {
    const seed = [...workers(2), machineSet(DEPLOYMENT, 'pool', 9)];
    expect(judged(seed).check('machines.scaling').status).toBe('skipped');
    expect(judged(seed, { machines: { namespace: 'typo' } }).check('machines.scaling').status).toBe('unknown');
  });

  test('a Cluster API v1beta1 surge is a rolling update until every Machine is up to date', () => {
    const surge = (updatedReplicas: number) =>
      judged(
        [
          ...workers(3),
          machineSet('cluster.x-k8s.io/v1beta1 MachineDeployment', 'md', 2, { replicas: 3, updatedReplicas }),
        ],
        { machines },
      ).brief;
    expect(surge(1)).toEqual(['machines.scaling progressing fleet MachinesRolling']);
    expect(surge(3)).toEqual(['machines.scaling degraded fleet TooManyNodes']);
  });

  describe('with a paired context', () => {
    const seed = trimmed([
      machineSet(DEPLOYMENT, 'pool', 1, { conditions: [] }),
      machineSet(DEPLOYMENT, 'theirs', 1, { conditions: [] }, { namespace: 'other' }),
    ]);
    const paired = (objects = storeOf(seed)) =>
      judged([node('x', { joining: 1 })], {
        machines,
        observation: { paired: { objects, kubectl: { context: 'seed' } } },
      });

    test('only the given namespace is judged, and commands go to that context', () => {
      expect(paired().findings.map(({ command }) => command)).toEqual([
        'kubectl --context prod describe node x',
        'kubectl --context seed -n fleet describe machinedeployments.machine.sapcloud.io pool',
        'kubectl --context seed -n fleet get machines.machine.sapcloud.io -o wide',
      ]);
    });

    test('failing to read it makes both checks unknown', () => {
      const verdict = paired(storeOf(seed, [gap(GARDENER_DEPLOYMENTS, { cause: 'stale' })]));
      expect([verdict.check('machines.deployments').status, verdict.check('machines.scaling').status]).toEqual([
        'unknown',
        'unknown',
      ]);
    });
  });
});
