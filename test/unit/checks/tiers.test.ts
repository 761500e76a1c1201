import { describe, expect, test } from 'vitest';
import { matchesPattern } from '../../../shared/patterns.ts';
import { CRASH } from '../../support/broken-cluster.ts';
import { judged, type Given } from '../../support/judging.ts';
import {
  ago,
  apiService,
  application,
  endpointSlice,
  is,
  node,
  pod,
  running,
  saved,
  service,
  unavailable,
  unplaced,
  webhook,
  WEEK,
  workers,
  workload,
  type NodeOptions,
  type PodOptions,
} from '../../support/saved-objects.ts';

const cluster = (objects: object[], given?: Given) => judged([...workers(2), ...objects], given);
const downFor = (minutes: number, path = 'shop/web') => application(path, [{ unready: minutes }], unavailable(minutes));

describe('platform workloads', () => {
  const crashing = (labels?: object) => application('ns/svc', [{}, CRASH], labels && { labels });
  const FOUND = ['system.pods degraded svc CrashLoop'];

  test.each(
    (
      'ingress-nginx traefik gateway-helm contour haproxy-ingress kong istiod istio-ingress metallb kube-vip aws-load-balancer-controller ' +
      'longhorn-manager csi-attacher rook-ceph-osd aws-ebs-csi-driver cert-manager external-dns external-secrets karpenter ' +
      'aws-cluster-autoscaler keda-operator source-controller argocd-repo-server'
    ).split(' '),
  )('%s is one, under any of the three labels', (name) => {
    for (const key of ['app.kubernetes.io/name', 'app', 'k8s-app'])
      expect(cluster(crashing({ [key]: name })).brief).toEqual(FOUND);
  });

  test.each(['webhook', 'controller', 'envoy', 'velero', 'prometheus', 'traefik-demo'])('%s is not', (app) => {
    expect(cluster(crashing({ app })).brief).toEqual([]);
  });

  test('so is what serves an APIService, or a webhook that fails closed', () => {
    const behind = (caller: object) =>
      cluster([...crashing(), service('ns/svc'), endpointSlice('ns/svc', true), caller]).brief;
    expect(behind(apiService('v1.metrics', is('Available', 'True')))).toEqual(FOUND);
    expect(behind(webhook('hook', 'ns/svc'))).toEqual(FOUND);
    expect(behind(webhook('hook', 'ns/svc', { failurePolicy: 'Ignore' }))).toEqual([]);
  });

  test('one that is platform only by its label becomes a notice after 7 days down', () => {
    expect(cluster(downFor(WEEK - 1, 'edge/traefik')).brief).toEqual(['system.pods degraded traefik PodNotReady']);
    expect(cluster(downFor(WEEK, 'edge/traefik'))).toMatchObject({
      brief: ['system.pods notice traefik PodNotReady'],
      summary: 'All 2 nodes are ready; 1 app down',
    });
    expect(cluster(downFor(WEEK, 'kube-system/traefik')).status).toBe('degraded');
  });

  test('a pod that has been stuck for weeks does not excuse the one that fails today', () => {
    const ingress = running('DaemonSet', 'traefik', [{ unready: 2 * WEEK }, CRASH], {
      namespace: 'edge',
      labels: { app: 'traefik' },
    });
    expect(cluster(ingress).brief).toEqual(['system.pods degraded traefik CrashLoop']);
  });
});

describe('watched workloads', () => {
  const watching = (objects: object[], production = false) => cluster(objects, { namespaces: ['sh*'], production });

  test.each([
    ['*', 'a', true],
    ['shop-*', 'shop-eu', true],
    ['shop-*', 'shop', false],
    ['*-eu', 'shop-eu', true],
    ['a*b*a', 'aba', true],
    ['ab*ba', 'aba', false],
    ['a.c', 'abc', false],
  ])('%s against %s: %s', (pattern, name, matches) => {
    expect(matchesPattern(pattern, name)).toBe(matches);
  });

  test.each<[string, PodOptions[], string, string]>([
    ['inside its grace', [{ unready: 4.9 }], 'progressing', 'progressing'],
    ['past its grace', [{ unready: 5 }], 'degraded down', 'critical down'],
    ['all crash-looping', [CRASH, CRASH], 'degraded down', 'critical down'],
    ['with one pod ready', [{}, CRASH], 'degraded', 'degraded'],
    ['with one pod still starting', [{ unready: 1 }, CRASH], 'degraded', 'degraded'],
  ])('%s', (_, pods, elsewhere, inProduction) => {
    const told = (production: boolean) =>
      watching(application('shop/web', pods), production).findings.map(({ level, down }) =>
        down ? `${level} down` : level,
      );
    expect([told(false), told(true)]).toEqual([[elsewhere], [inProduction]]);
  });

  test('a new pod does not make one that has long been down look better', () => {
    expect(watching(application('shop/web', [{ unready: 1 }, CRASH], unavailable(30)), true)).toMatchObject({
      status: 'critical',
      summary: 'shop/web is down',
    });
  });

  test('one whose only pod is on a dead node is down after 5 minutes, which is critical in production', () => {
    const stranded = (down: number) => [
      node('x', { down }),
      ...running('StatefulSet', 'db', [{ on: 'x' }], { namespace: 'shop' }),
    ];
    expect(watching(stranded(4.9), true).brief).toEqual(['nodes.ready degraded x NodeNotReady']);
    expect(watching(stranded(5)).brief[1]).toBe('workloads degraded db ApplicationDown');
    expect(watching(stranded(5), true).findings[1]).toMatchObject({
      level: 'critical',
      message: '0 of 1 pod is ready; it runs only on x, which is not ready',
    });
  });

  test.each<[object, object, string[]]>([
    [{ observedGeneration: 1, updatedReplicas: 2 }, {}, ['Its controller has not seen the last change yet']],
    [{ updatedReplicas: 1 }, {}, ['1 of 2 pods is updated']],
    [{ updatedReplicas: 2, replicas: 3 }, {}, ['1 old pod is still running']],
    [{ updatedReplicas: 2 }, {}, []],
    [{ updatedReplicas: 1 }, { paused: true }, []],
  ])('a rollout with %j and %j', (status, spec, messages) => {
    const objects = application('shop/web', [{}, {}], {
      metadata: { generation: 2 },
      spec,
      status: { observedGeneration: 2, ...status },
    });
    expect(watching(objects)).toMatchObject({
      messages,
      brief: messages.map(() => 'workloads progressing web RollingOut'),
    });
    expect(cluster(objects).brief).toEqual([]);
  });

  test('a plain name must exist, and a pattern may match nothing', () => {
    const listed = ['default', 'empty'].map((name) => saved('v1 Namespace', name));
    expect(cluster(listed, { namespaces: ['typo', 'empty', 'none-*'] })).toMatchObject({
      brief: ['workloads degraded typo NamespaceMissing', 'workloads notice empty NamespaceEmpty'],
      messages: [
        'The namespace typo does not exist, although the namespaces setting names it',
        'The namespace empty has no workloads, although the namespaces setting names it',
      ],
    });
  });

  test("an Argo Rollout's pods are its own", () => {
    const rollout = { ...workload('Rollout', 'web', 1, { namespace: 'shop' }), apiVersion: 'argoproj.io/v1alpha1' };
    const replica = pod('p', {
      ...CRASH,
      namespace: 'shop',
      owner: 'ReplicaSet/web-5d',
      labels: { 'rollouts-pod-template-hash': '5d' },
    });
    expect(watching([rollout, replica]).findings).toMatchObject([
      { kind: 'Rollout', name: 'web', reason: 'CrashLoop' },
    ]);
  });
});

describe('other workloads', () => {
  test.each<[number, Given, string?]>([
    [4.9, { production: true }],
    [5, {}, 'notice'],
    [5, { production: true }, 'degraded'],
    [5, { production: true, namespaces: ['bank-*'] }, 'notice'],
    [WEEK - 1, { production: true }, 'degraded'],
    [WEEK, { production: true }, 'notice'],
  ])('down for %s min with %j: %s', (minutes, given, level) => {
    expect(cluster(downFor(minutes), given).brief).toEqual(level ? [`workloads ${level} web ApplicationDown`] : []);
  });

  test('those that are down are counted in the summary, and a Pending pod says why', () => {
    const verdict = cluster([...downFor(9), ...application('a/big', [unplaced(9)], unavailable(9))]);
    expect(verdict).toMatchObject({ status: 'healthy', summary: 'All 2 nodes are ready; 2 apps down' });
    expect(verdict.messages).toEqual([
      expect.stringMatching(/^0 of 1 pod is ready; big-1: .*Insufficient cpu/),
      '0 of 1 pod is ready',
    ]);
  });

  test('one with a ready pod, or scaled to zero, is fine', () => {
    expect(
      cluster([...application('a/web', [{}, CRASH]), ...application('a/off', [], unavailable(60))], {
        production: true,
      }).brief,
    ).toEqual([]);
  });

  test.each<[string, (minutes: number) => [PodOptions[], object]]>([
    ['its pods', (unready) => [[{ unready }], {}]],
    ['its creation', (age) => [[], { age }]],
    [
      'its last status',
      (minutes) => [[], { metadata: { managedFields: [{ subresource: 'status', time: ago(minutes) }] } }],
    ],
  ])('a StatefulSet has no conditions, and is timed by %s', (_, build) => {
    const after = (minutes: number) => {
      const [pods, options] = build(minutes);
      return cluster(
        running('StatefulSet', 'db', pods, { namespace: 'a', wants: 1, status: { readyReplicas: 0 }, ...options }),
      ).brief;
    };
    expect([after(4), after(5)]).toEqual([[], ['workloads notice db ApplicationDown']]);
  });
});

describe('a crash loop between its crashes', () => {
  const USUAL = { restartCount: 3, ran: 0.7, waited: 1, up: 0.5, exitCode: 1, reason: 'Error', nodeUp: 600 };

  test.each<[Partial<typeof USUAL>, boolean]>([
    [{}, true],
    [{ restartCount: 2 }, false],
    [{ ran: 9.9 }, true],
    [{ ran: 10 }, false],
    [{ exitCode: 0 }, false],
    [{ reason: 'Unknown' }, false],
    [{ waited: 20 / 60 }, true],
    [{ waited: 19 / 60 }, false],
    [{ up: 1.9 }, true],
    [{ up: 2 }, false],
    [{ ran: 3, up: 5.9 }, true],
    [{ ran: 3, up: 6 }, false],
    [{ ran: 9, up: 9.9 }, true],
    [{ ran: 9, up: 10 }, false],
    [{ nodeUp: 1 }, false],
  ])('%j: %s', (changes, looping) => {
    const { restartCount, ran, waited, up, exitCode, reason, nodeUp } = { ...USUAL, ...changes };
    const terminated = { exitCode, reason, startedAt: ago(up + waited + ran), finishedAt: ago(up + waited) };
    const container = {
      restartCount,
      ready: true,
      state: { running: { startedAt: ago(up) } },
      lastState: { terminated },
    };
    expect(judged([node('w1', { up: nodeUp }), pod('p', { container })]).brief).toEqual(
      looping ? ['system.pods degraded p CrashLoop'] : [],
    );
  });
});

test('a container that a reboot has just stopped is in no crash loop, however often that has happened', () => {
  const container = { restartCount: 12, state: { terminated: { exitCode: 255, reason: 'Unknown' } } };
  expect(judged([node('w1', { up: 1 }), pod('p', { unready: 1, container })]).status).toBe('progressing');
});

describe('a DaemonSet is excused only on a new node that it would run on', () => {
  const affinity = (operator: string) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key: 'gpu', operator }] }],
        },
      },
    },
  });

  test.each<[object, NodeOptions, boolean]>([
    [{ nodeSelector: { gpu: 'yes' } }, { labels: { gpu: 'yes' } }, true],
    [{ nodeSelector: { gpu: 'yes' } }, {}, false],
    [affinity('DoesNotExist'), {}, true],
    [affinity('Exists'), {}, false],
    [{}, { taints: ['team=a'] }, false],
    [{ tolerations: [{ key: 'team', value: 'a' }] }, { taints: ['team=a'] }, true],
    [{ tolerations: [{ key: 'team', value: 'b' }] }, { taints: ['team=a'] }, false],
    [{ tolerations: [{ operator: 'Exists' }] }, { taints: ['team=a'] }, true],
    [{}, { taints: ['node.kubernetes.io/not-ready'] }, true],
  ])('case %#', (podSpec, host, excused) => {
    const { findings } = cluster([
      node('x', { age: 3, ...host }),
      ...running('DaemonSet', 'agent', [{}], { wants: 2, podSpec }),
    ]).check('system.apps');
    expect(findings.map(({ message }) => message)).toEqual(excused ? [] : ['1 of 2 pods is missing']);
  });
});

test.each([
  ["1 node(s) didn't have free ports for the requested pod ports", {}, 'notice'],
  ["1 node(s) didn't match pod anti-affinity rules, 2 node(s) had untolerated taint {gpu: }", {}, 'notice'],
  ["1 node(s) didn't match pod anti-affinity rules, 2 Insufficient cpu", {}, 'degraded'],
  ["3 node(s) didn't have free ports for the requested pod ports", {}, 'degraded'],
  ["1 node(s) didn't have free ports for the requested pod ports", { unready: 60 }, 'degraded'],
])('a second replica and its stuck rollout, with "%s" and a first of %j: %s', (why, first, level) => {
  const status = { conditions: [is('Progressing', 'False', 50, 'ProgressDeadlineExceeded')] };
  expect(cluster(application('kube-system/operator', [first, unplaced(60, why)], { status })).findings).toMatchObject([
    { level },
  ]);
});
