import { describe, expect, test } from 'vitest';
import { judged } from '../../support/judging.ts';
import {
  ago,
  CONTROL_PLANE,
  CRASHING,
  is,
  node,
  pod,
  running,
  saved,
  unschedulablePod,
  workers,
  workload,
  type NodeOptions,
  type PodOptions,
} from '../../support/saved-objects.ts';

const CRASH: PodOptions = { unready: 0.1, container: CRASHING };
const withPod = (options: PodOptions, host: NodeOptions = {}, others = 2) =>
  judged([...workers(others), node('x', host), pod('p', { on: 'x', ...options })]);

describe('system.pods', () => {
  test('an unready pod has 5 minutes', () => {
    expect(withPod({ unready: 4.9 }).brief).toEqual(['system.pods progressing p PodNotReady']);
    expect(withPod({ unready: 5 }).findings).toMatchObject([
      {
        level: 'degraded',
        kind: 'Pod',
        namespace: 'kube-system',
        message: 'Not ready on x: Probe',
        since: ago(5),
        command: 'kubectl --context prod -n kube-system describe pod p',
      },
    ]);
  });

  test('without Ready, the time is that of PodScheduled, or else of creation', () => {
    expect(judged([...workers(1), unschedulablePod('p', 4, { age: 60 })])).toMatchObject({
      brief: ['system.pods progressing p Unschedulable'],
      messages: ['Not ready: cannot be scheduled: No room (Unschedulable)'],
    });
    expect(withPod({ age: 4, status: { conditions: [] } }).status).toBe('progressing');
    expect(withPod({ age: 6, status: { conditions: [] } }).status).toBe('degraded');
  });

  test.each<[NodeOptions, string]>([
    [{ age: 14 }, 'progressing'],
    [{ up: 4 }, 'progressing'],
    [{ age: 15 }, 'degraded'],
    [{ cordoned: true }, 'degraded'],
  ])('long unready on a node with %j is %s', (host, status) => {
    expect(withPod({ unready: 10 }, host).status).toBe(status);
  });

  test('pods starting on a new node or stopping on a leaving one are routine in a large cluster', () => {
    expect(withPod({ unready: 1 }, { age: 2 }, 10).status).toBe('healthy');
    expect(withPod({ unready: 1 }, { cordoned: true }, 10).status).toBe('healthy');
    expect(withPod({ unready: 1 }, {}, 10).status).toBe('progressing');
  });

  test.each<[string, PodOptions, string]>([
    ['backing off', CRASH, 'container main is in CrashLoopBackOff (last exit OOMKilled, code 137; restarted 3 times)'],
    [
      'just terminated',
      { unready: 0, container: { restartCount: 3, state: { terminated: { exitCode: 2 } } } },
      'last exit with code 2',
    ],
    [
      'in an init container',
      { unready: 0, status: { initContainerStatuses: [{ name: 'setup', ...CRASHING }] } },
      'init container setup',
    ],
  ])('a crash loop %s has no grace, even on a new node', (_, options, message) => {
    const verdict = withPod(options, { age: 2 });
    expect(verdict.brief).toEqual(['system.pods degraded p CrashLoop']);
    expect(verdict.messages[0]).toContain(message);
  });

  test.each([
    { ...CRASHING, restartCount: 2 },
    { ...CRASHING, state: { running: {} } },
    { restartCount: 9, state: { terminated: { exitCode: 0 } } },
  ])('%j is no crash loop', (container) => {
    expect(withPod({ unready: 1, container }).brief).toEqual(['system.pods progressing p PodNotReady']);
  });

  test('the container with something to tell is the one quoted', () => {
    const containerStatuses = [
      { name: 'a', state: { waiting: { reason: 'ContainerCreating' } } },
      { name: 'b', state: { waiting: { reason: 'ErrImagePull', message: 'Not found.' } } },
    ];
    expect(withPod({ unready: 9, status: { containerStatuses } }).messages).toEqual([
      'Not ready on x: container b is waiting: Not found (ErrImagePull)',
    ]);
  });

  test.each<PodOptions>([
    { status: { phase: 'Succeeded' } },
    { status: { phase: 'Failed' } },
    { status: { reason: 'Terminated' } },
    { deleted: 60 },
  ])('a finished pod (%j) is neither judged nor present', (finished) => {
    const objects = running('Deployment', 'app', [{ unready: 60, container: CRASHING, ...finished }]);
    expect(judged([...workers(1), ...objects]).brief).toEqual(['system.apps degraded app PodsMissing']);
  });

  test("a Job's pod is at most a notice", () => {
    expect(withPod({ ...CRASH, owner: 'Job/install' }).brief).toEqual(['system.pods notice install CrashLoop']);
  });

  test("an owner's pods are one finding, told by the worst", () => {
    const verdict = judged([...workers(3), ...running('DaemonSet', 'proxy', [{ unready: 1 }, CRASH, {}])]);
    expect(verdict).toMatchObject({
      summary: 'proxy is crash-looping',
      brief: ['system.pods degraded proxy CrashLoop'],
    });
    expect(verdict.messages[0]).toMatch(/^2 of 3 pods are not ready; proxy-2 on w2: /);
  });

  test('outside kube-system, a critical priority class makes a workload platform', () => {
    const priority = 'system-cluster-critical';
    const verdict = judged([
      ...workers(1),
      ...running('DaemonSet', 'cni', [CRASH], { namespace: 'net', priority: 'system-node-critical' }),
      ...running('Deployment', 'typha', [CRASH], { namespace: 'net', priority }),
      ...running('Deployment', 'ordinary', [CRASH], { namespace: 'net' }),
      ...running('DaemonSet', 'logs', [CRASH], { namespace: 'other' }),
      ...running('Deployment', 'alone', [CRASH], { namespace: 'other', priority }),
    ]);
    expect(verdict.brief).toEqual([
      'system.pods degraded cni CrashLoop',
      'system.pods degraded typha CrashLoop',
      'system.pods degraded alone CrashLoop',
    ]);
  });

  test('a new cluster waits for its second pod', () => {
    const host = { labels: CONTROL_PLANE, age: 3 };
    expect(withPod({}, host).brief).toEqual(['system.pods progressing kube-system SystemPodsAppearing']);
    expect(withPod({}, { ...host, age: 15 }).brief).toEqual([]);
    expect(judged([node('w1', host), pod('a'), pod('b')]).brief).toEqual([]);
  });
});

describe('system.apps', () => {
  test.each<[string, PodOptions, object, string]>([
    ['nothing has changed', {}, {}, 'degraded'],
    ['a pod is new', { age: 4 }, {}, 'progressing'],
    ['a pod was just deleted', { deleted: 4 }, {}, 'progressing'],
    ['it is new', {}, { age: 4 }, 'progressing'],
    [
      'a condition was updated',
      {},
      { status: { conditions: [{ ...is('Progressing', 'True'), lastUpdateTime: ago(4) }] } },
      'progressing',
    ],
  ])('a missing pod, when %s', (_, first, options, level) => {
    const verdict = judged([...workers(1), ...running('Deployment', 'app', [first], { wants: 2, ...options })]);
    expect(verdict.brief).toEqual([`system.apps ${level} app PodsMissing`]);
  });

  test('pods are believed over a status, and a Deployment over one with a longer name', () => {
    const objects = [
      ...running('DaemonSet', 'proxy', [{}], { status: { numberReady: 0, currentNumberScheduled: 0 } }),
      workload('Deployment', 'app', 1),
      ...running('Deployment', 'app-helper', [{}]),
    ];
    expect(judged([...workers(1), ...objects])).toMatchObject({
      brief: ['system.apps degraded app PodsMissing'],
      messages: ['1 of 1 pod is missing'],
    });
  });

  test.each<NodeOptions>([{ down: 60 }, { cordoned: true }, { age: 14 }, { up: 4 }])(
    "a node with %j excuses its own DaemonSet pod, and no other node's",
    (host) => {
      const statusWith = (...hosts: string[]) =>
        judged([
          ...workers(2),
          node('x', host),
          ...running(
            'DaemonSet',
            'proxy',
            hosts.map((on) => ({ on })),
            { wants: 3 },
          ),
        ]).check('system.apps').status;
      expect(statusWith('w1', 'w2')).toBe('healthy');
      expect(statusWith('w1', 'x')).toBe('degraded');
      expect(statusWith('w1', 'w1')).toBe('degraded');
    },
  );

  test("a new node's pod does not renew the grace of the pod that an old node lacks", () => {
    const proxy = running('DaemonSet', 'proxy', [{}, { on: 'x', age: 1 }], { wants: 3 });
    expect(judged([...workers(2), node('x', { age: 1 }), ...proxy]).brief).toEqual([
      'system.apps degraded proxy PodsMissing',
    ]);
  });

  test.each([
    [is('Progressing', 'False', 1, 'ProgressDeadlineExceeded', 'Timed out.'), 'RolloutStuck', 'Timed out'],
    [is('ReplicaFailure', 'True', 1, 'FailedCreate', 'Over quota'), 'ReplicaFailure', 'Over quota'],
  ])('$reason is degraded at once', (condition, reason, message) => {
    const verdict = judged([
      ...workers(1),
      ...running('Deployment', 'app', [{}], { status: { conditions: [condition] } }),
    ]);
    expect(verdict.brief).toEqual([`system.apps degraded app ${reason}`]);
    expect(verdict.messages[0]).toContain(message);
  });

  test('a workload that wants nothing, or is being deleted, is fine', () => {
    const objects = [workload('DaemonSet', 'gpu', 0), workload('Deployment', 'old', 2, { deleted: 60 })];
    expect(judged([...workers(1), ...objects]).brief).toEqual([]);
  });

  test('an expected app needs a ready pod under either label', () => {
    const objects = [
      pod('a', { labels: { component: 'etcd' } }),
      ...running('DaemonSet', 'proxy', [CRASH], { labels: { 'k8s-app': 'kube-proxy' } }),
    ];
    expect(judged([...workers(1), ...objects], { expect: { apps: ['etcd', 'kube-proxy', 'absent'] } }).brief).toEqual([
      'system.apps degraded absent AppNotRunning',
      'system.apps degraded proxy AppNotRunning',
    ]);
  });
});

describe('DNS', () => {
  const dns = (pods: PodOptions[], nodes = workers(2), wants = pods.length) =>
    judged([...nodes, ...running('Deployment', 'coredns', pods, { labels: { 'k8s-app': 'coredns' }, wants })]);
  const DOWN = ['system.apps critical coredns DNSDown'];
  const STARTING = ['system.apps progressing coredns DNSStarting'];

  test.each<[string, PodOptions[], string[]]>([
    ['one of two is ready', [{}, CRASH], ['system.pods degraded coredns CrashLoop']],
    ['none has been ready for 2 minutes', [{ unready: 2 }], DOWN],
    ['the only one is being moved', [{ unready: 1.9 }], STARTING],
    ['the only one has just crashed again', [CRASH], DOWN],
    ['none is wanted', [], []],
  ])('%s', (_, pods, brief) => {
    expect(dns(pods).brief).toEqual(brief);
  });

  test('the finding gives the cause too', () => {
    expect(dns([CRASH, CRASH]).messages[0]).toMatch(/^Cluster DNS is down: 0 of 2 pods are ready\. .*OOMKilled/);
  });

  test('no pod at all is critical, except on a new cluster', () => {
    expect(dns([], workers(2), 2).brief).toEqual(DOWN);
    expect(dns([{ unready: 10 }], workers(2, { age: 10 })).brief).toEqual(STARTING);
  });

  test('is reported even when a dead node is the cause', () => {
    const { brief } = dns([{ on: 'x' }], [...workers(2), node('x', { down: 3 })]);
    expect(brief).toEqual(['nodes.ready degraded x NodeNotReady', ...DOWN]);
  });

  test("OpenShift's is found, and its empty kube-system is normal", () => {
    const openShift = (first: PodOptions) =>
      judged([
        ...workers(1),
        ...running('DaemonSet', 'dns-default', [first], {
          namespace: 'openshift-dns',
          priority: 'system-node-critical',
        }),
      ]);
    expect(openShift({}).brief).toEqual([]);
    expect(openShift(CRASH).brief).toEqual(['system.apps critical dns-default DNSDown']);
  });
});

describe('pods.selected', () => {
  const selecting = (selector: string, ...pods: PodOptions[]) =>
    judged([...workers(2), ...running('Deployment', 'web', pods, { namespace: 'shop', labels: { app: 'web' } })], {
      expect: { pods: [{ namespace: 'shop', selector }] },
    });

  test('no match is degraded, and a finished pod is no match', () => {
    expect(selecting('app in (web)', { deleted: 1 }).findings).toMatchObject([
      {
        level: 'degraded',
        reason: 'NoPodMatches',
        message: 'No pod in shop matches app in (web)',
        command: "kubectl --context prod -n shop get pods -l 'app in (web)'",
      },
    ]);
  });

  test('only the matches are judged', () => {
    const pods = [{ unready: 1 }, { ...CRASH, labels: { app: 'web', canary: 'yes' } }];
    expect(selecting('app,!canary', ...pods).brief).toEqual(['pods.selected progressing web PodNotReady']);
  });
});

describe('workloads', () => {
  const watching = (...objects: object[]) => judged([...workers(2), ...objects], { namespaces: ['shop'] });
  const namespace = 'shop';

  test.each(['Deployment', 'StatefulSet', 'DaemonSet'])('a %s is judged by the pod and owner rules', (kind) => {
    expect(watching(...running(kind, 'a', [CRASH], { namespace })).findings).toMatchObject([
      { check: 'workloads', kind, level: 'degraded', reason: 'CrashLoop' },
    ]);
    expect(watching(workload(kind, 'a', 1, { namespace })).findings).toMatchObject([
      { reason: 'PodsMissing', command: `kubectl --context prod -n shop describe ${kind.toLowerCase()} a` },
    ]);
  });

  test("bare pods and Jobs' pods are not", () => {
    const objects = [
      pod('a', { ...CRASH, namespace }),
      pod('b', { ...CRASH, namespace, owner: 'Job/b' }),
      saved('batch/v1 Job', 'b'),
      ...running('Deployment', 'c', [{}], { namespace }),
    ];
    expect(watching(...objects).brief).toEqual([]);
  });

  test("a StatefulSet's pod that is stuck on a dead node is not missing, but leaves it down", () => {
    const verdict = watching(
      node('x', { down: 60 }),
      ...running('StatefulSet', 'db', [{ on: 'x', deleted: 55 }], { namespace }),
    );
    expect(verdict.brief).toEqual(['nodes.ready degraded x NodeNotReady', 'workloads degraded db ApplicationDown']);
  });

  test('an owner that three checks see is one finding, and the others point to it', () => {
    const verdict = judged([...workers(1), ...running('Deployment', 'a', [CRASH], { labels: { app: 'a' } })], {
      namespaces: ['kube-system'],
      expect: { pods: [{ namespace: 'kube-system', selector: 'app=a' }] },
    });
    expect(verdict.brief).toEqual(['pods.selected degraded a CrashLoop']);
    expect(verdict.messages[0]?.match(/OOMKilled/g)).toHaveLength(1);
    expect(verdict.check('system.pods').summary).toBe('0 of 1 pod ready; see pods.selected');
  });
});
