import { expect, test } from 'vitest';
import { rankClusters, worstFirst } from '../../../electron/fleet/ranking.ts';
import { menuModel } from '../../../electron/views/menu-model.ts';
import { summaryLine } from '../../../electron/views/overview.ts';
import { HOUR, MINUTE } from '../../../shared/time.ts';
import { EMPTY_ALERT_MEMORY } from '../../../shared/snooze.ts';
import { cluster, found, unseen } from '../../support/cluster-states.ts';

const NOW = new Date(2027, 0, 4, 12).getTime();

function menu(clusters, { snoozes = [], now = NOW, ...more } = {}) {
  const rankedClusters = worstFirst(rankClusters(clusters, { ...EMPTY_ALERT_MEMORY, snoozes }, now));
  const facts = { loaded: true, demo: false, offline: false, ...more };
  const rest = {
    icon: 'healthy',
    kubeconfig: { searched: [], problems: [] },
    notificationsPaused: false,
    warnings: [],
  };
  return menuModel({ ...rest, ...facts, rankedClusters, summary: summaryLine(rankedClusters, facts) }, now);
}
const labels = (entries) => entries.map(({ label }) => label ?? '-');
const find = (entries, start) => entries.find(({ label }) => label?.startsWith(start));
const everyEntry = (entries) => entries.flatMap((entry) => [entry, ...everyEntry(entry.items ?? [])]);

test('a summary, the clusters worst first, and the commands', () => {
  const entries = menu([cluster('a', [], { current: true, partial: true }), cluster('b', [found('n')])]);
  expect(labels(entries)).toEqual([
    ...['1 degraded, 1 partly visible', '-', 'b — n is not ready', 'a (current, partial)', '-'],
    ...['Open Masthead', 'Re-check all', 'Pause notifications', '-', 'Settings…', 'Quit Masthead'],
  ]);
  const { items } = find(entries, 'b');
  expect(labels(items).slice(1)).toEqual([
    '-',
    'Show details',
    'Use this context',
    '-',
    'Snooze',
    'Re-check',
    'Stop watching',
  ]);
  expect(items[0]).toMatchObject({
    mark: 'degraded',
    action: { open: { view: 'cluster', context: 'b', check: 'nodes.ready' } },
  });
});

test.each([
  [[cluster('a'), cluster('b')], {}, 'All 2 clusters are healthy'],
  [[cluster('a'), cluster('b', [], { partial: true })], {}, '1 healthy, 1 partly visible'],
  [
    [cluster('a'), unseen('b', 'connecting'), unseen('c'), unseen('d', 'paused')],
    {},
    '1 healthy, 1 connecting, 1 not connected, 1 not watched',
  ],
  [[cluster('a', [found('n')])], { snoozes: [{ context: 'a', until: NOW + HOUR }] }, '1 snoozed'],
  [[unseen('a', 'unreachable', { current: true })], { offline: true }, 'Offline: 1 out of sight'],
  [
    [cluster('a', [found('n')]), cluster('b'), unseen('c', 'connecting'), unseen('d'), unseen('e', 'paused')],
    {},
    '1 degraded, 1 healthy, 1 connecting, 2 others',
  ],
  [[], { loaded: false }, 'Reading the kubeconfig…'],
])('summary %#', (clusters, more, line) => {
  expect(menu(clusters, more)[0].label).toBe(line);
});

test('production is switched to only from a submenu that names it', () => {
  const use = find(find(menu([cluster('p', [], { settings: { production: true } })]), 'p').items, 'Use this context');
  expect(use.action).toBeUndefined();
  expect(use.items.at(-1)).toEqual({ label: 'Switch to p', action: { call: 'useContext', payload: { context: 'p' } } });
});

test('contexts that need one sign-in share a line and a button', () => {
  const connection = {
    state: 'sign-in-needed',
    message: 'Expired',
    signIn: { group: 'g', need: 'AWS sign-in', command: 'aws' },
  };
  const entries = menu(Array.from({ length: 8 }, (_, index) => unseen(`c${index}`, 'sign-in-needed', { connection })));
  const { items } = find(entries, '8 clusters need AWS sign-in');
  expect(find(items, 'Connect').action).toEqual({ call: 'connect', payload: { group: 'g' } });
});

test('a shared sign-in owns up to every command that "Connect" will run', () => {
  const waiting = (name) =>
    unseen(name, 'sign-in-needed', {
      connection: { state: 'sign-in-needed', message: '', signIn: { group: 'g', need: 'SSO', command: `sso ${name}` } },
    });
  const { items } = find(menu(['a', 'b', 'c', 'd', 'e'].map(waiting)), '5 clusters need SSO');
  expect(labels(items)).toEqual(['sso a', 'sso b', 'sso c', 'and 2 more commands', '-', 'Connect', 'Copy commands']);
  expect(items.at(-1).action.payload.text).toBe('sso a\nsso b\nsso c\nsso d\nsso e');
});

test('a cluster that answers but cannot be judged says why in full', () => {
  const summary = 'No permission to list nodes, nor to list pods in kube-system';
  const { items } = find(menu([unseen('a', 'connected', { summary, connection: cluster('a').connection })]), 'a');
  expect(items[0].label).toBe(summary);
});

test('a lost cluster keeps its last findings, with their time; snoozes show and can be ended', () => {
  const lastSeen = { ...cluster('a', [found('n')]), at: NOW - 24 * HOUR };
  const snoozes = [{ context: 'a', finding: 'Node//n', until: NOW + HOUR }];
  const { items } = find(
    menu([unseen('a', 'unreachable', { lastSeen, checks: lastSeen.checks })], { snoozes }),
    'a (snoozed)',
  );
  expect(labels(items).slice(0, 3)).toEqual([
    'The server did not answer',
    'Last seen Sun 12:00, degraded',
    expect.stringContaining('n is not ready'),
  ]);
  expect(find(items, 'n snoozed until 13:00').action).toEqual({
    call: 'unsnooze',
    payload: { context: 'a', finding: 'Node//n' },
  });
});

test('300 contexts fold into short menus that still hold each one, with the current one on top', () => {
  const make = (index) => (index < 100 ? unseen(`c${index}`) : cluster(`c${index}`, [], { current: index === 299 }));
  const entries = menu(Array.from({ length: 300 }, (_, index) => make(index)));
  expect(labels(entries)).toEqual(
    expect.arrayContaining(['c299 (current)', '187 more, all healthy', '100 not connected']),
  );
  expect(Math.max(entries.length, ...everyEntry(entries).map(({ items = [] }) => items.length))).toBeLessThanOrEqual(
    25,
  );
  expect(new Set(everyEntry(entries).flatMap(({ action }) => action?.open?.context ?? [])).size).toBe(300);
});

test('the menu does not change with latency or the passing of minutes', () => {
  const fleet = (more) => [
    cluster('a', [found('n')], more),
    unseen('b', 'unreachable', { lastSeen: { ...cluster('b'), at: NOW - HOUR } }),
  ];
  expect(menu(fleet({ latencyMs: 9, seenAt: 1 }), { now: NOW + 7 * MINUTE })).toEqual(menu(fleet({ latencyMs: 5 })));
});

test('foreign text is one line with no mnemonic, and a long name leaves room for the cause', () => {
  const entries = menu([cluster('R&D\n\x1b', [found('n')]), cluster('x'.repeat(200), [found('n')])]);
  expect(labels(entries).slice(2, 4)).toEqual(['R&&D \\u001b — n is not ready', `${'x'.repeat(35)}… — n is not ready`]);
});
