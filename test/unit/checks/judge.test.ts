import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHECK_IDS, CHECKS } from '../../../electron/checks/check-list.ts';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { CHECK_FAILED } from '../../../electron/checks/engine/run-check.ts';
import { nodeRows, presentState } from '../../../electron/checks/inventory.ts';
import { NODES } from '../../../electron/objects/kinds/nodes.ts';
import { PODS } from '../../../electron/objects/kinds/pods.ts';
import { DAEMON_SETS, DEPLOYMENTS } from '../../../electron/objects/kinds/workloads.ts';
import { MINUTE } from '../../../shared/time.ts';
import { gap, judged, observationOf } from '../../support/judging.ts';
import {
  CONTROL_PLANE,
  CRASHING,
  is,
  lease,
  node,
  NOW,
  pod,
  running,
  staticPod,
  workers,
} from '../../support/saved-objects.ts';

const CRASH = { unready: 1, container: CRASHING };
const broken = [...workers(2), node('x', { down: 9 }), pod('p', CRASH)];
const api = { lookup: { result: 'resolved', host: 'h' }, readiness: { result: 'ready', through: 'list' } } as const;

test('lists every check in order, and sums up the worst', () => {
  const verdict = judged(broken);
  expect(verdict.checks.map(({ id }) => id)).toEqual(CHECK_IDS);
  expect(verdict).toMatchObject({
    status: 'degraded',
    partial: false,
    summary: '1 of 3 nodes is not ready, and 1 more problem',
  });
  expect(judged([...broken, lease('kube-scheduler', 99)]).summary).toBe(
    'kube-scheduler has no leader, and 2 more problems',
  );
});

test('an unchanged cluster has an unchanged verdict', () => {
  const observation = observationOf(broken);
  expect(judge({ ...observation, now: NOW + 90 * MINUTE }).verdict).toEqual(judge(observation).verdict);
});

test.each(['connecting', 'unreachable', 'sign-in-needed', 'misconfigured', 'paused'] as const)(
  '%s is unknown',
  (state) => {
    const verdict = judged(broken, { observation: { api, connection: { state, message: 'Why' } } });
    expect(verdict).toMatchObject({ status: 'unknown', summary: 'Why', brief: [] });
    expect(new Set(verdict.checks.map(({ status }) => status))).toEqual(new Set(['unknown']));
    expect(verdict.nodes).toBeUndefined();
  },
);

test('an ignored check is skipped', () => {
  const verdict = judged(broken, { ignore: ['nodes.ready', 'system.pods'] });
  expect(verdict).toMatchObject({ status: 'healthy', partial: false, brief: [] });
  expect(verdict.check('nodes.ready').status).toBe('skipped');
});

test('reachability is judged on the api checks alone', () => {
  const verdict = judged([], {
    monitor: 'reachability',
    observation: { api },
    gaps: [gap(NODES, { cause: 'loading' })],
  });
  expect(verdict).toMatchObject({ status: 'healthy', partial: false, summary: 'The API server is ready' });
  const unsure = { ...api, readiness: { result: 'unknown', why: 'Blocked' } } as const;
  expect(judged([], { monitor: 'reachability', observation: { api: unsure } })).toMatchObject({
    status: 'unknown',
    summary: 'Blocked',
  });
});

test('a check that throws is unknown, and the others still run', () => {
  const { verdict } = judge(observationOf(broken, { expect: { pods: [{ namespace: 'a', selector: '((' }] } }));
  expect(verdict).toMatchObject({ status: 'degraded', partial: true });
  expect(verdict.checks.filter(({ status }) => status === 'unknown')).toMatchObject([
    { id: 'pods.selected', summary: expect.stringContaining(CHECK_FAILED) },
  ]);
});

test('a name is never taken for a flag or for shell syntax', () => {
  const { findings } = judged([...workers(3), node('--all', { down: 9 }), node('a $(b)', { down: 9 })]);
  expect(findings.map(({ command }) => command)).toEqual([
    'kubectl --context prod describe node -- --all',
    "kubectl --context prod describe node 'a $(b)'",
  ]);
});

describe('what cannot be seen', () => {
  test('forbidden nodes make the node checks unknown, and the rest is judged', () => {
    const verdict = judged([pod('p')], { gaps: [gap(NODES)] });
    expect(verdict).toMatchObject({ status: 'healthy', partial: true });
    expect(verdict.check('nodes.ready')).toMatchObject({ status: 'unknown', summary: 'May not list nodes' });
  });

  test.each(['stale', 'loading'] as const)(
    '%s nodes make the cluster unknown, unless something else is wrong',
    (cause) => {
      const gaps = [gap(NODES, { cause })];
      expect(judged([node('x', { down: 9 })], { gaps })).toMatchObject({
        status: 'unknown',
        summary: 'May not list nodes',
        brief: [],
      });
      expect(judged(broken, { gaps })).toMatchObject({ status: 'degraded', partial: true });
    },
  );

  test('neither nodes nor pods is unknown', () => {
    expect(judged([], { gaps: [gap(NODES), gap(PODS)], observation: { api } }).status).toBe('unknown');
  });

  test('pods that cannot be seen are not missing', () => {
    const dns = running('Deployment', 'coredns', [], { wants: 2, labels: { 'k8s-app': 'kube-dns' } });
    const verdict = judged([...workers(1), ...dns], {
      gaps: [gap(PODS, { cause: 'stale' })],
      expect: { apps: ['etcd'], pods: [{ namespace: 'a', selector: 'b' }] },
    });
    expect(verdict).toMatchObject({ status: 'unknown', partial: true, brief: [] });
    expect(verdict.check('system.apps').status).toBe('unknown');
  });

  test('a problem in the part that can be seen is still reported', () => {
    const verdict = judged(
      [...workers(1), ...['shop', 'bank'].flatMap((namespace) => running('Deployment', 'a', [CRASH], { namespace }))],
      {
        namespaces: ['shop', 'bank'],
        gaps: [gap(PODS, { namespace: 'bank' })],
      },
    );
    expect(verdict).toMatchObject({ partial: true, brief: ['workloads degraded a CrashLoop'] });
    expect(verdict.check('workloads').summary).toContain('May not list pods');
  });

  test('a user confined to one namespace is told about that namespace', () => {
    const gaps = [gap(NODES), ...[PODS, DEPLOYMENTS, DAEMON_SETS].map((kind) => gap(kind, { except: ['shop'] }))];
    const confined = (first: object, given = { gaps }) =>
      judged([...workers(1), ...running('Deployment', 'a', [first], { namespace: 'shop' })], {
        ...given,
        observation: { namespace: 'shop' },
      });
    expect(confined({})).toMatchObject({
      status: 'healthy',
      partial: true,
      summary: '1 of 1 pod ready in 1 workload of shop',
    });
    expect(confined(CRASH).brief).toEqual(['workloads degraded a CrashLoop']);
    expect(confined(CRASH, { gaps: [] }).brief).toEqual([]);
  });
});

describe('inventory', () => {
  const labels = {
    'karpenter.sh/nodepool': 'b',
    'kops.k8s.io/instancegroup': 'a',
    'failure-domain.beta.kubernetes.io/zone': 'z',
    'kubernetes.io/hostname': 'h',
  };
  const observation = observationOf([
    node('a', { labels, addresses: ['10.0.0.1'] }),
    node('b', { cordoned: true }),
    node('c', { conditions: [is('DiskPressure', 'True')] }),
    node('d', { down: 1 }),
    node('e', { joining: 1 }),
    node('f', { deleted: 1 }),
    node('z', { labels: CONTROL_PLANE }),
    staticPod('etcd', 'z'),
    pod('crashing', { ...CRASH, labels: { 'k8s-app': 'crashing' } }),
  ]);

  test('the node table starts with the control plane', () => {
    const rows = nodeRows(observation);
    expect(rows.map(({ name, state }) => `${name} ${state}`).join(', ')).toBe(
      'z ready, a ready, b cordoned, c impaired, d not-ready, e joining, f leaving',
    );
    expect(rows[1]).toMatchObject({
      role: 'worker',
      group: 'a',
      zone: 'z',
      hostname: 'h',
      addresses: ['10.0.0.1'],
      usable: true,
    });
  });

  test('expecting what is there now adds no finding', () => {
    const present = presentState(observation);
    expect(present).toMatchObject({ controlPlane: 1, apps: ['etcd'], groups: { a: 1 } });
    const findingsOf = (it: typeof observation) => judge(it).verdict.checks.flatMap(({ findings }) => findings);
    expect(findingsOf({ ...observation, settings: { ...observation.settings, expect: present } })).toEqual(
      findingsOf(observation),
    );
  });
});

test('docs/checks.md lists exactly the reasons that the checks declare, and each has a test', () => {
  const read = (file: string) => readFileSync(new URL(file, import.meta.url), 'utf8');
  const documented = [...read('../../../docs/checks.md').matchAll(/^\| `([A-Z]\w+)` /gm)].map(([, reason]) => reason);
  const declared = new Set(CHECKS.flatMap(({ reasons }) => reasons));
  expect(new Set(documented)).toEqual(declared);
  const tested = new Set(readdirSync(import.meta.dirname).flatMap((name) => read(name).split(/\W+/)));
  expect([...declared].filter((reason) => !tested.has(reason))).toEqual([]);
});
