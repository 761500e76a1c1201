import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECKS } from '../../../electron/checks/check-list.ts';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { kindsOf, planChecks, readsToMake } from '../../../electron/checks/engine/plan.ts';
import { exitCodeFor } from '../../../electron/cli/exit-code.ts';
import { API_SERVICES } from '../../../electron/objects/kinds/api-services.ts';
import { COMPONENT_STATUSES } from '../../../electron/objects/kinds/component-statuses.ts';
import { NODE_POOLS } from '../../../electron/objects/kinds/karpenter.ts';
import { NODES } from '../../../electron/objects/kinds/nodes.ts';
import { PODS } from '../../../electron/objects/kinds/pods.ts';
import { DAEMON_SETS, DEPLOYMENTS, STATEFUL_SETS } from '../../../electron/objects/kinds/workloads.ts';
import { isProblem } from '../../../shared/health.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import { HOUR, MINUTE, timestamp } from '../../../shared/time.ts';
import { BROKEN, CRASH, GIVEN } from '../../support/broken-cluster.ts';
import { gap, judged, observationOf, type Given } from '../../support/judging.ts';
import { node, NOW, running, workers } from '../../support/saved-objects.ts';

const crashing = (namespace: string) => running('Deployment', 'a', [CRASH], { namespace });
const fine = (namespace: string) => running('Deployment', 'a', [{}], { namespace });
const api = (readiness) => ({ api: { lookup: { result: 'resolved', host: 'h' }, readiness } });

/** Judges one state after another, as a monitor does, and gives the last verdict. */
function after(...states: [object[], Given?][]) {
  let last;
  for (const [objects, given] of states) {
    const observation = observationOf(objects, given);
    last = judge(observation, planChecks(observation), last?.findings);
  }
  const findings = last.verdict.checks.flatMap((check) => check.findings);
  return { ...last.verdict, findings, exit: exitOf(last) };
}

const exitOf = ({ verdict, unread }) => exitCodeFor([{ ...verdict, unread, connection: { state: 'connected' } }]);

test('hiding any read from a broken cluster never yields a plain healthy, or exit 0 where it was permitted', () => {
  const healthy = [...workers(3), ...fine('kube-system'), ...fine('shop')];
  const settings = fc.constantFrom({ namespaces: ['shop'] }, { namespaces: ['shop'], machines: GIVEN.machines }, GIVEN);
  const cause = fc.constantFrom('forbidden', 'stale', 'loading');
  let broken = 0;
  fc.assert(
    fc.property(fc.subarray(BROKEN, { maxLength: 3 }), settings, cause, (faults, given, cause) => {
      const objects = [...healthy, ...faults];
      const whole = observationOf(objects, given);
      if (!isProblem(judge(whole).verdict.status)) return;
      broken++;
      for (const { kind, namespace } of readsToMake(planChecks(whole))) {
        const hidden = judge(observationOf(objects, { ...given, gaps: [gap(kind, { namespace, cause })] }));
        const { status, partial } = hidden.verdict;
        expect(status !== 'healthy' || partial, `${kind.resource} in ${namespace}`).toBe(true);
        if (cause !== 'forbidden') expect(exitOf(hidden), `${kind.resource} in ${namespace}`).not.toBe(0);
      }
    }),
    { numRuns: 2 * fc.readConfigureGlobal().numRuns },
  );
  expect(broken).toBeGreaterThan(50);
});

test('a finding outlasts the loss of any read, and ends when the cluster is seen to be well', () => {
  const { needed } = planChecks(observationOf(BROKEN, GIVEN));
  const problemsOf = ({ findings }) => findings.filter(({ level }) => level !== 'notice').map(({ id }) => id);
  fc.assert(
    fc.property(fc.subarray(needed, { minLength: 1, maxLength: 3 }), (lost) => {
      const gaps = lost.map(({ kind, namespace }) => gap(kind, { namespace, cause: 'stale' }));
      const seen = after([BROKEN, GIVEN]);
      const hidden = after([BROKEN, GIVEN], [BROKEN, { ...GIVEN, gaps }]);
      expect(problemsOf(hidden)).toEqual(expect.arrayContaining(problemsOf(seen)));
      expect(after([BROKEN, GIVEN], [BROKEN, { ...GIVEN, gaps }], [workers(1)])).toMatchObject({
        findings: [],
        exit: 0,
      });
    }),
  );
});

test.each([
  [PODS, 'unknown'],
  [DEPLOYMENTS, 'unknown'],
  [NODES, 'unknown'],
  [API_SERVICES, 'healthy'],
  [COMPONENT_STATUSES, 'healthy'],
  [NODE_POOLS, 'healthy'],
])('a failing read of $resource leaves a well cluster partial, with exit 3', (kind, status) => {
  expect(after([workers(1), { gaps: [gap(kind, { cause: 'stale' })] }])).toMatchObject({
    status,
    partial: true,
    exit: 3,
  });
});

test('a rollout elsewhere does not hide that pods cannot be read', () => {
  const joining = [...workers(1), node('new', { joining: 1 })];
  expect(after([joining]).status).toBe('progressing');
  expect(after([joining, { gaps: [gap(PODS, { cause: 'stale' })] }]).status).toBe('unknown');
});

test('a readiness that is rate-limited is unread, and one that is forbidden is not', () => {
  const exit = (more) => after([workers(1), { observation: api({ result: 'unknown', why: 'Why', ...more }) }]).exit;
  expect([exit({}), exit({ forbidden: true })]).toEqual([3, 0]);
});

test('a kept finding has its age, and keeps the cluster degraded', () => {
  const objects = [...workers(1), ...crashing('kube-system')];
  const later = (minutes) => ({ gaps: [gap(PODS, { cause: 'stale' })], observation: { now: NOW + minutes * MINUTE } });
  expect(after([objects], [objects, later(1)], [objects, later(9)])).toMatchObject({
    status: 'degraded',
    summary: 'a is crash-looping (when last read)',
    partial: true,
    exit: 1,
    findings: [{ reason: 'CrashLoop', lastSeen: timestamp(NOW) }],
  });
});

test('a finding is seen to end although another namespace, or something that it never rested on, is unread', () => {
  const namespaces = ['shop', 'bank'];
  const before = [[...workers(1), ...crashing('shop')], { namespaces, gaps: [gap(STATEFUL_SETS)] }];
  const gaps = [gap(STATEFUL_SETS), gap(PODS, { namespace: 'bank' })];
  expect(after(before, [[...workers(1), ...fine('shop')], { namespaces, gaps }]).findings).toEqual([]);
});

test('for a user with no rights, a failure of the API server ends when it is ready again', () => {
  const gaps = kindsOf(CHECKS, DEFAULT_CONTEXT_SETTINGS).map((kind) => gap(kind));
  const failing = { gaps, observation: api({ result: 'failing', failing: ['etcd'], detail: '' }) };
  expect(after([[], failing]).status).toBe('critical');
  const ready = { gaps, observation: api({ result: 'ready', through: 'readyz' }) };
  expect(after([[], failing], [[], ready])).toMatchObject({ status: 'unknown', findings: [] });
});

test('with no connection the cluster is unknown, and its findings stay unless their check is ignored', () => {
  const objects = [...workers(1), ...crashing('kube-system')];
  const observation = { connection: { state: 'unreachable', message: 'No route' } };
  expect(after([objects], [[], { observation }])).toMatchObject({ status: 'unknown', findings: [{ name: 'a' }] });
  expect(after([objects], [[], { observation, ignore: ['system.pods'] }]).findings).toEqual([]);
});

test('a finding behind a permission that was taken away is dropped after a day', () => {
  const objects = [...workers(1), ...crashing('kube-system')];
  const later = (hours) => [objects, { gaps: [gap(PODS)], observation: { now: NOW + hours * HOUR } }];
  expect([23, 25].map((hours) => after([objects], later(hours)).findings.length)).toEqual([1, 0]);
});

test("listed namespaces replace a context's own one where that may not be read", () => {
  const kinds = [PODS, DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS];
  const gaps = kinds.map((kind) => gap(kind, { except: ['shop', 'bank'] }));
  const verdict = judged([...fine('shop'), ...fine('bank')], { gaps, namespaces: ['shop', 'bank'] });
  expect(verdict.check('workloads')).toMatchObject({
    status: 'healthy',
    summary: expect.stringContaining('shop and bank'),
  });
});
