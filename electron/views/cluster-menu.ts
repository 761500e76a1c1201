/** One cluster's line in the tray menu, and its submenu. */
import type { ClusterState } from '../../shared/fleet.ts';
import { appsDownNote, type CheckId, type CheckResult } from '../../shared/health.ts';
import { SNOOZE_LENGTHS, snoozeLengthWords, type Snooze, type SnoozeTarget } from '../../shared/snooze.ts';
import { capitalised, clipped, listed } from '../../shared/wording.ts';
import { markOf, type RankedCluster } from '../fleet/ranking.ts';
import { clockTime, entry, sections, shortened, type MenuAction, type MenuEntry } from './menu-entry.ts';
import { failingChecks } from './overview.ts';

const LONGEST_NAME = 36;
const LONGEST_CAUSE = 48;
const LONGEST_CAPTION = 480;
const CAPTION_LINES = /\S.{0,62}(?=\s|$)|\S{63}/g;

export const shortName = (label: string): string => clipped(label, LONGEST_NAME);

/** Menus do not wrap, and the end of a message says what to do. */
export function caption(text: string): MenuEntry[] {
  return (clipped(text, LONGEST_CAPTION).match(CAPTION_LINES) ?? []).map((line) => entry(line));
}

/** The summary of a check that cannot read its objects only says why, so the findings that it has kept speak for it. */
function checkLine({ title, status, summary, findings }: CheckResult, now: number): string {
  const worst = findings.filter(({ level }) => level === status);
  const names = worst.map(({ name }) => name);
  const kept = worst.flatMap(({ lastSeen }) => (lastSeen === undefined ? [] : [Date.parse(lastSeen)]));
  if (kept.length > 0) {
    const age = `${kept.length < worst.length ? 'some ' : ''}last seen ${clockTime(Math.min(...kept), now)}`;
    return `${title} (${age}): ${listed(names, 2)} — ${worst[0]?.message ?? ''}`;
  }
  const unnamed = names.filter((name) => !summary.includes(name));
  return `${title}: ${summary}${unnamed.length > 0 ? ` — ${listed(unnamed, 2)}` : ''}`;
}

function checkEntry(check: CheckResult, action: MenuAction, now: number): MenuEntry {
  const mark = check.status === 'critical' || check.status === 'degraded' ? check.status : 'progressing';
  return entry(checkLine(check, now), { mark, action });
}

function useEntry(rankedCluster: RankedCluster): MenuEntry {
  const { context, current, exportLine } = rankedCluster.cluster;
  if (exportLine)
    return entry('Copy the export line for kubectl', { action: { call: 'copyText', payload: { text: exportLine } } });
  if (current) return entry('Current context', { checked: true });
  return switchEntry('Use this context', rankedCluster, { call: 'useContext', payload: { context } });
}

/** A switch to production takes a second click. */
export function switchEntry(text: string, { cluster, label }: RankedCluster, action: MenuAction): MenuEntry {
  if (!cluster.settings.production) return entry(text, { action });
  const items = [
    entry('kubectl will use production in every open terminal'),
    entry(`Switch to ${shortName(label)}`, { action }),
  ];
  return entry(text, { items });
}

function endSnoozeEntry(context: string, { finding, until }: Snooze, now: number): MenuEntry {
  const target: SnoozeTarget = { context, finding };
  const what = finding === undefined ? 'Snoozed' : `${shortName(finding.split('/').at(-1) ?? '')} snoozed`;
  const end = until === undefined ? 'it changes' : clockTime(until, now);
  return entry(`${what} until ${end}`, { checked: true, action: { call: 'unsnooze', payload: target } });
}

function causeOf({ connection, summary }: ClusterState): string {
  if (connection.state === 'paused') return 'Not monitored';
  if (connection.signIn) return `Needs ${connection.signIn.need}`;
  // A second sentence says what to do, and the submenu has room for it.
  return summary.replace(/\.( [A-Z].*)?$/s, '');
}

/** Hundreds of submenus are slow to build, so a `folded` cluster offers a snooze only when it has something to silence. */
export function clusterEntry(rankedCluster: RankedCluster, now: number, folded = false): MenuEntry {
  const { cluster, label, snoozes } = rankedCluster;
  const { context, connection, settings, lastSeen, status } = cluster;
  const paused = connection.state === 'paused';
  const snoozable = !paused && !settings.quiet && !(folded && (rankedCluster.unused || status === 'healthy'));
  const open = (check?: CheckId): MenuAction => ({ open: { view: 'cluster', context, check } });
  const snooze = SNOOZE_LENGTHS.map((length) =>
    entry(capitalised(snoozeLengthWords(length)), { action: { call: 'snooze', payload: { context, length } } }),
  );

  const items = sections(
    [
      ...(paused ? [] : caption(connection.message || (status === 'unknown' ? cluster.summary : ''))),
      lastSeen && entry(`Last seen ${clockTime(lastSeen.at, now)}, when it was ${lastSeen.status}`),
      ...failingChecks(cluster).map((check) => checkEntry(check, open(check.id), now)),
      connection.signIn &&
        entry('Connect', { action: { call: 'connect', payload: { group: connection.signIn.group } } }),
    ],
    [entry('Show details', { action: open() }), useEntry(rankedCluster)],
    [
      ...snoozes.map((each) => endSnoozeEntry(context, each, now)),
      snoozable && entry('Snooze', { items: snooze }),
      !paused && entry('Re-check', { action: { call: 'recheck', payload: { context } } }),
      entry(paused ? 'Start monitoring' : 'Stop monitoring', {
        action: { call: 'setMonitored', payload: { context, monitored: paused } },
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
  const note = status === 'healthy' ? appsDownNote(cluster.checks) : shortened(causeOf(cluster), LONGEST_CAUSE);
  const cause = note ? ` — ${note}` : '';
  return entry(`${shortName(label)}${tags.length > 0 ? ` (${tags.join(', ')})` : ''}${cause}`, {
    mark: markOf(rankedCluster),
    items,
  });
}
