/** One cluster's line in the tray menu, and its submenu. */
import type { CheckId, CheckResult } from '../../shared/health.ts';
import type { Snooze, SnoozeLength, SnoozeTarget } from '../../shared/snooze.ts';
import { clipped, listed } from '../../shared/wording.ts';
import { markOf, type RankedCluster } from '../fleet/ranking.ts';
import { clockTime, entry, sections, type MenuAction, type MenuEntry } from './menu-entry.ts';
import { failingChecks } from './overview.ts';

const LONGEST_NAME = 36;
const LONGEST_CAUSE = 48;
const CAPTION_LINES = /\S.{0,62}(?=\s|$)|\S{63}/g;

const SNOOZE_LENGTHS: [SnoozeLength, string][] = [
  ['hour', 'For an hour'],
  ['tomorrow', 'Until tomorrow'],
  ['level-change', 'Until its status changes'],
];

export const shortName = (label: string): string => clipped(label, LONGEST_NAME);

/** Menus do not wrap, and the end of a message says what to do. */
export function caption(text: string): MenuEntry[] {
  return (clipped(text, 240).match(CAPTION_LINES) ?? []).map((line) => entry(line));
}

function checkEntry({ id, status, summary, findings }: CheckResult, action: MenuAction): MenuEntry {
  const names = findings
    .filter(({ level, name }) => level === status && !summary.includes(name))
    .map(({ name }) => name);
  const mark = status === 'critical' || status === 'degraded' ? status : 'progressing';
  return entry(`${id}: ${summary}${names.length > 0 ? ` — ${listed(names, 2)}` : ''}`, { mark, action });
}

function useEntry(ranked: RankedCluster): MenuEntry {
  const { context, current, exportLine } = ranked.cluster;
  if (exportLine)
    return entry('Copy the export line for kubectl', { action: { call: 'copyText', payload: { text: exportLine } } });
  if (current) return entry('Current context', { checked: true });
  return switchEntry('Use this context', ranked, { call: 'useContext', payload: { context } });
}

/** A switch to production takes a second click. */
export function switchEntry(text: string, { cluster, label }: RankedCluster, action: MenuAction): MenuEntry {
  if (!cluster.settings.production) return entry(text, { action });
  const items = [
    entry('Every open terminal will point at production'),
    entry(`Switch to ${shortName(label)}`, { action }),
  ];
  return entry(text, { items });
}

function endSnoozeEntry({ context, finding, until }: Snooze, now: number): MenuEntry {
  const target: SnoozeTarget = { context, finding };
  const what = finding === undefined ? 'Snoozed' : `${shortName(finding.split('/').at(-1) ?? '')} snoozed`;
  const end = until === undefined ? 'it changes' : clockTime(until, now);
  return entry(`${what} until ${end}`, { checked: true, action: { call: 'unsnooze', payload: target } });
}

/** Hundreds of submenus are slow to build, so a `folded` cluster offers a snooze only when it has something to silence. */
export function clusterEntry(ranked: RankedCluster, now: number, folded = false): MenuEntry {
  const { cluster, label, snoozes } = ranked;
  const { context, connection, settings, lastSeen, status } = cluster;
  const paused = connection.state === 'paused';
  const snoozable = !paused && !settings.quiet && !(folded && (ranked.unused || status === 'healthy'));
  const open = (check?: CheckId): MenuAction => ({ open: { view: 'cluster', context, check } });
  const monitor = { path: ['contexts', context, 'monitor'], ...(!paused && { value: 'off' }) };
  const snooze = SNOOZE_LENGTHS.map(([length, text]) =>
    entry(text, { action: { call: 'snooze', payload: { context, length } } }),
  );

  const items = sections(
    [
      ...(paused ? [] : caption(connection.message || (status === 'unknown' ? cluster.summary : ''))),
      lastSeen && entry(`Last seen ${clockTime(lastSeen.at, now)}, ${lastSeen.status}`),
      ...failingChecks(cluster).map((check) => checkEntry(check, open(check.id))),
      connection.signIn &&
        entry('Connect', { action: { call: 'connect', payload: { group: connection.signIn.group } } }),
    ],
    [entry('Show details', { action: open() }), useEntry(ranked)],
    [
      ...snoozes.map((each) => endSnoozeEntry(each, now)),
      snoozable && entry('Snooze', { items: snooze }),
      !paused && entry('Re-check', { action: { call: 'recheck', payload: { context } } }),
      entry(paused ? 'Start watching' : 'Stop watching', {
        action: { call: 'editSettings', payload: { edits: [monitor] } },
      }),
    ],
  );

  const tags = [
    cluster.current && 'current',
    settings.production && 'production',
    snoozes.length > 0 && 'snoozed',
    settings.quiet && 'quiet',
    cluster.partial && status !== 'unknown' && 'partial',
  ].filter(Boolean);
  const cause =
    status === 'healthy'
      ? ''
      : ` — ${clipped(connection.signIn ? `needs ${connection.signIn.need}` : cluster.summary, LONGEST_CAUSE)}`;
  return entry(`${shortName(label)}${tags.length > 0 ? ` (${tags.join(', ')})` : ''}${cause}`, {
    mark: markOf(ranked),
    items,
  });
}
