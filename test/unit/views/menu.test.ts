import { expect, test } from 'vitest';
import { rankClusters } from '../../../electron/fleet/ranking.ts';
import { fleetView } from '../../../electron/views/fleet-view.ts';
import { menuModel } from '../../../electron/views/menu-model.ts';
import { DEFAULT_CONTEXT_SETTINGS, DEFAULT_SETTINGS } from '../../../shared/settings.ts';
import { DAY, HOUR, MINUTE, timestamp } from '../../../shared/time.ts';
import { EMPTY_ALERT_MEMORY } from '../../../shared/alerts.ts';
import { cluster, found, unseen } from '../../support/cluster-states.ts';

const NOW = new Date(2027, 0, 4, 12).getTime();

function menu(clusters, { snoozes = [], now = NOW, loaded = true, problems = [], ...more } = {}) {
  const view = fleetView({
    fleet: { loaded, demo: false, clusters, kubeconfig: { searched: [], problems } },
    clusters: rankClusters(clusters, { ...EMPTY_ALERT_MEMORY, snoozes }, now),
    settings: DEFAULT_SETTINGS,
    hasNetwork: true,
    notificationsPaused: false,
    warnings: [],
    ...more,
  });
  return menuModel(view, now);
}
const labels = (entries) => entries.map(({ label }) => label ?? '-');
const find = (entries, start) => entries.find(({ label }) => label?.startsWith(start));
const everyEntry = (entries) => entries.flatMap((entry) => [entry, ...everyEntry(entry.items ?? [])]);

test('a summary, the clusters worst first, and the commands', () => {
  const entries = menu([cluster('a', [], { current: true, partial: true }), cluster('b', [found('n')])]);
  expect(labels(entries)).toEqual([
    ...['1 degraded, 1 healthy (partial)', '-', 'b — n is not ready', 'a (current, partial)', '-'],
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
    'Stop monitoring',
  ]);
  expect(items[0]).toMatchObject({
    mark: 'degraded',
    action: { open: { view: 'cluster', context: 'b', check: 'nodes.ready' } },
  });
});

test.each([
  [[cluster('a'), cluster('b')], {}, 'All 2 clusters are healthy'],
  [[cluster('a'), cluster('b', [], { partial: true })], {}, '1 healthy, 1 healthy (partial)'],
  [
    [cluster('a'), unseen('b', 'connecting'), unseen('c'), unseen('d', 'paused')],
    {},
    '1 healthy, 1 connecting, 1 unknown (not used lately), 1 not monitored',
  ],
  [[cluster('a', [found('n')])], { snoozes: [{ context: 'a', until: NOW + HOUR }] }, '1 snoozed'],
  [[unseen('a', 'unreachable', { current: true })], { hasNetwork: false }, 'Offline: 1 unknown'],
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

test('a shared sign-in shows every command that "Connect" will run', () => {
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

test('an unknown cluster keeps its last findings, with their time; snoozes show and can be ended', () => {
  const lastSeen = { ...cluster('a', [found('n')]), at: NOW - 24 * HOUR };
  const snoozes = [{ context: 'a', finding: 'Node//n', until: NOW + HOUR }];
  const { items } = find(
    menu([unseen('a', 'unreachable', { lastSeen, checks: lastSeen.checks })], { snoozes }),
    'a (snoozed)',
  );
  expect(labels(items).slice(0, 3)).toEqual([
    'The server did not answer',
    'Last seen Sun 12:00, when it was degraded',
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
    expect.arrayContaining(['c299 (current)', '187 more, all healthy', '100 unknown, not used lately']),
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

test('a connected context with no rights counts as unknown, and is not folded away as unused', () => {
  const others = Array.from({ length: 20 }, (_, index) => unseen(`c${index}`, 'paused'));
  const entries = menu([unseen('limited', 'connected', { summary: 'No permission' }), ...others]);
  expect(labels(entries).slice(0, 4)).toEqual([
    '1 unknown, 20 not monitored',
    '-',
    'limited — No permission',
    '20 not monitored',
  ]);
});

test('a finding that cannot be read now says when it was last seen', () => {
  const kept = (name, ago) => ({ ...found(name), lastSeen: timestamp(NOW - ago) });
  const line = (...findings) => {
    const state = cluster('a', findings);
    const checks = state.checks.map((check) => ({ ...check, summary: 'Nodes cannot be read' }));
    return find(menu([{ ...state, checks }]), 'a').items[0].label;
  };
  expect(line(kept('n', HOUR))).toMatch(/ \(last seen 11:00\): n — n is not ready$/);
  expect(line(kept('n', 20 * DAY))).toContain('(last seen Dec 15 12:00)');
  expect(line(found('m'), kept('n', HOUR))).toContain('(some last seen 11:00)');
  expect(line(found('m'))).not.toContain('last seen');
});

test('monitoring is stopped and started by the call that remembers the mode', () => {
  const entries = menu([cluster('a'), unseen('b', 'paused')]);
  expect([
    find(find(entries, 'a').items, 'Stop monitoring'),
    find(find(entries, 'b').items, 'Start monitoring'),
  ]).toMatchObject([
    { action: { call: 'setMonitored', payload: { context: 'a', monitored: false } } },
    { action: { call: 'setMonitored', payload: { context: 'b', monitored: true } } },
  ]);
});

test('the menu says when notifications are turned off in the settings', () => {
  const settings = { ...DEFAULT_SETTINGS, notifications: { ...DEFAULT_SETTINGS.notifications, enabled: false } };
  const entries = menu([cluster('a')], { settings });
  expect(find(entries, 'Notifications are off').action).toEqual({ open: { view: 'settings' } });
  expect(find(entries, 'Pause notifications')).toBeUndefined();
});

test('settings for no context get a warning, but not while a kubeconfig is unread', () => {
  const settings = { ...DEFAULT_SETTINGS, contexts: { prdo: DEFAULT_CONTEXT_SETTINGS } };
  const warning = (more) => find(menu([cluster('prod')], { settings, ...more }), '⚠ The settings for "prdo"');
  expect(warning({})).toBeDefined();
  expect([warning({ loaded: false }), warning({ problems: ['config cannot be read'] })]).toEqual([
    undefined,
    undefined,
  ]);
});

test('a long warning can be read to its end, and those that do not fit are counted', () => {
  const settingsProblem = `${'The file has a mistake. '.repeat(12)}Masthead is using the last valid settings.`;
  const entries = menu([], { settingsProblem, warnings: ['a', 'b', 'c', 'd'] });
  expect(labels(entries[1].items).slice(0, -2).join(' ')).toBe(settingsProblem);
  expect(labels(entries).slice(2, 5)).toEqual(['⚠ a', '⚠ b', 'and 2 more warnings']);
});

test('a cause is its first sentence, and is cut between words', () => {
  const summaries = [
    '10.0.0.1 refused the connection. Check the tunnel.',
    'The name old-prototype.gke.example.com does not resolve',
  ];
  const entries = menu(summaries.map((summary, index) => unseen(`c${index}`, 'unreachable', { summary })));
  expect(labels(entries).slice(2, 4)).toEqual([
    'c0 — 10.0.0.1 refused the connection',
    'c1 — The name old-prototype.gke.example.com does…',
  ]);
});

test('a green line still counts the applications that are down', () => {
  const down = ['cart', 'web'].map((name) => ({ ...found(name, 'notice', 'workloads'), down: true }));
  expect(labels(menu([cluster('a', [...down, found('cordoned', 'notice')])]))).toContain('a — 2 apps down');
});
