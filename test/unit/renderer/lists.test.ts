import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSections, mergedByReason } from '../../../renderer/cluster/check-order.ts';
import {
  cellsPath,
  gridFor,
  NODE_STATES,
  nodeAt,
  nodeGroups,
  sortedNodes,
  WORST_FIRST,
} from '../../../renderer/cluster/node-layout.ts';
import { signInGroups } from '../../../shared/sign-ins.ts';
import { matchingClusters } from '../../../renderer/search.ts';
import { findingSubject } from '../../../renderer/vocabulary.ts';
import { findingId } from '../../../shared/health.ts';

const cluster = (label, more = {}) => ({
  label,
  context: label,
  status: 'healthy',
  summary: '',
  connection: { state: 'connected' },
  settings: {},
  snoozes: [],
  failing: [],
  affected: [],
  ...more,
});
const node = (name, more = {}) => ({ name, role: 'worker', group: '', zone: '', state: 'ready', ready: true, ...more });

test('the filter puts the exact name first, then other names, then causes', () => {
  const fleet = [
    cluster('shop', { summary: 'prod-db is not ready' }),
    cluster('prod-2'),
    cluster('dev'),
    cluster('Prod'),
  ];
  const found = (query) => matchingClusters(fleet, query).map(({ label }) => label);
  expect(found('prod ')).toEqual(['Prod', 'prod-2', 'shop']);
  expect(found('ready shop')).toEqual(['shop']);
  expect(found('.*')).toEqual([]);
  expect(found('')).toEqual(['shop', 'prod-2', 'dev', 'Prod']);
});

test.each([
  ['pinned', { settings: { pinned: true } }],
  ['quiet', { settings: { quiet: true } }],
  ['current', { current: true }],
  ['partial', { partial: true }],
  ['snoozed', { snoozes: [{}] }],
  ['not ready', { nodes: { ready: 2, total: 3 } }],
  ['worker-7', { affected: ['worker-6', 'worker-7'] }],
  ['certificates', { failing: [{ title: 'Certificates' }] }],
  ['not monitored', { status: 'unknown', connection: { state: 'paused' } }],
])('the filter finds "%s"', (query, more) => {
  const fleet = [cluster('a', { nodes: { ready: 3, total: 3 } }), cluster('b', more)];
  expect(matchingClusters(fleet, query).map(({ label }) => label)).toEqual(['b']);
});

test('checks that are unknown for one reason share a row, unless they have findings to show', () => {
  const check = (title, summary, findings = []) => ({ title, summary, findings });
  const checks = [check('A', 'down'), check('B', 'forbidden'), check('C', 'down'), check('D', 'down', [{}])];
  expect(mergedByReason(checks)).toEqual([{ ...check('2 checks', 'down'), members: ['A', 'C'] }, checks[1], checks[3]]);
});

test('a snoozed finding is named from its id', () => {
  expect(findingSubject(findingId({ kind: 'Node', name: 'fd00::1' }, 'expected'))).toEqual({
    kind: 'Node',
    name: 'fd00::1',
  });
  expect(findingSubject(findingId({ kind: 'Pod', namespace: 'shop', name: 'db' }))).toEqual({
    kind: 'Pod',
    name: 'shop/db',
  });
});

test('a sign-in group shows every command that its button runs, once', () => {
  const waiting = (label, group, command) =>
    cluster(label, { connection: { signIn: { group, need: 'SSO', command } } });
  const fleet = [waiting('a', 'x', 'sso a'), cluster('b'), waiting('c', 'x', 'sso a'), waiting('d', 'x', 'sso d')];
  expect(signInGroups(fleet)).toEqual([
    { group: 'x', need: 'SSO', labels: ['a', 'c', 'd'], commands: ['sso a', 'sso d'] },
  ]);
});

test('checks are sectioned, with the worst failure on top', () => {
  const statuses = ['skipped', 'progressing', 'healthy', 'critical', 'unknown', 'degraded'];
  expect(checkSections(statuses.map((status) => ({ status })))).toEqual({
    failing: [{ status: 'critical' }, { status: 'degraded' }, { status: 'progressing' }],
    unknown: [{ status: 'unknown' }],
    passing: [{ status: 'healthy' }],
    skipped: [{ status: 'skipped' }],
  });
});

test('nodes sort as people count, and groups with a broken node come first', () => {
  const nodes = [
    node('n-10', { group: 'a' }),
    node('n-9', { group: 'a' }),
    node('cp', { role: 'control-plane' }),
    node('z-1', { group: 'z' }),
    node('z-2', { group: 'z', state: 'not-ready', ready: false }),
  ];
  expect(sortedNodes(nodes, 'state').map(({ name }) => name)).toEqual(['z-2', 'cp', 'n-9', 'n-10', 'z-1']);
  expect(nodeGroups(nodes, 'group').map(({ name, ready }) => [name, ready])).toEqual([
    ['z', 1],
    ['a', 2],
    ['Control plane', 1],
  ]);
  expect(nodeGroups(nodes, 'zone').map(({ name }) => name)).toEqual(['No zone']);
});

test('no two node states share a shape', () => {
  expect(new Set(WORST_FIRST.map((state) => NODE_STATES[state].shape(10))).size).toBe(WORST_FIRST.length);
});

test('every node is drawn once, and is the one found under its cell', () => {
  const states = fc.array(fc.constantFrom(...WORST_FIRST), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(states, fc.nat(5000), fc.nat(900), (all, total, width) => {
      const nodes = all.map((state, index) => node(`n${index}`, { state }));
      const grid = gridFor(total, width);
      for (const state of WORST_FIRST) {
        const corners = [...cellsPath(nodes, state, grid).matchAll(/M(\d+) (\d+)/g)];
        expect(corners.map(([, x, y]) => nodeAt(nodes, Number(x) + 1, Number(y) + 1, grid))).toEqual(
          nodes.filter((candidate) => candidate.state === state),
        );
      }
    }),
  );
});
