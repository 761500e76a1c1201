import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nodeRows, presentState } from '../../../electron/checks/inventory.ts';
import { CHECK_CRASHED, judge } from '../../../electron/checks/engine/judge.ts';
import { CHECK_IDS } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import { DOCUMENTED_REASONS, gap, judged, observationOf } from '../../support/judging.ts';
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
    gaps: [gap('nodes', { cause: 'loading' })],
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
    { id: 'pods.selected', summary: expect.stringContaining(CHECK_CRASHED) },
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
    const verdict = judged([pod('p')], { gaps: [gap('nodes')] });
    expect(verdict).toMatchObject({ status: 'healthy', partial: true });
    expect(verdict.check('nodes.ready')).toMatchObject({ status: 'unknown', summary: 'May not list nodes' });
  });

  test.each(['stale', 'loading'] as const)(
    '%s nodes make the cluster unknown, unless something else is wrong',
    (cause) => {
      const gaps = [gap('nodes', { cause })];
      expect(judged([node('x', { down: 9 })], { gaps })).toMatchObject({
        status: 'unknown',
        summary: 'May not list nodes',
        brief: [],
      });
      expect(judged(broken, { gaps })).toMatchObject({ status: 'degraded', partial: true });
    },
  );

  test('neither nodes nor pods is unknown', () => {
    expect(judged([], { gaps: [gap('nodes'), gap('pods')], observation: { api } }).status).toBe('unknown');
  });

  test('pods that cannot be seen are not missing', () => {
    const dns = running('Deployment', 'coredns', [], { wants: 2, labels: { 'k8s-app': 'kube-dns' } });
    const verdict = judged([...workers(1), ...dns], {
      gaps: [gap('pods', { cause: 'stale' })],
      expect: { apps: ['etcd'], pods: [{ namespace: 'a', selector: 'b' }] },
    });
    expect(verdict).toMatchObject({ status: 'healthy', partial: true, brief: [] });
    expect(verdict.check('system.apps').status).toBe('unknown');
  });

  test('a problem in the part that can be seen is still reported', () => {
    const verdict = judged([...workers(1), ...running('Deployment', 'a', [CRASH], { namespace: 'shop' })], {
      namespaces: ['shop', 'bank'],
      gaps: [gap('pods', { namespace: 'bank' })],
    });
    expect(verdict).toMatchObject({ partial: true, brief: ['workloads degraded a CrashLoop'] });
    expect(verdict.check('workloads').summary).toContain('May not list pods');
  });

  test('a user confined to one namespace is told about that namespace', () => {
    const gaps = [
      gap('nodes'),
      ...(['pods', 'deployments', 'daemonSets'] as const).map((kind) => gap(kind, { except: ['shop'] })),
    ];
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
    node('e', { down: 1, age: 1 }),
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

// `judged` holds the other direction: every reason that a test meets is on the page.
test.each(['../../../electron/checks/', './'])('every reason in docs/checks.md occurs in %s', (folder) => {
  const url = new URL(folder, import.meta.url);
  const files = readdirSync(url, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const words = new Set(files.flatMap((name) => readFileSync(new URL(name, url), 'utf8').split(/\W+/)));
  expect(DOCUMENTED_REASONS.filter((reason) => !words.has(reason))).toEqual([]);
});
