/** What a snooze covers. */
import type { ClusterState } from '../../shared/fleet.ts';
import { findingIn, isProblem, newsIds, severity, type Finding, type Level, type Status } from '../../shared/health.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import type { Snooze, SnoozeLength, SnoozeTarget } from '../../shared/snooze.ts';
import { HOUR } from '../../shared/time.ts';

const MORNING_HOUR = 9;
/** For someone who is up at 3 a.m., "tomorrow" is the morning that is about to come. */
const NIGHT_ENDS_HOUR = 5;

function nextMorning(now: number): number {
  const morning = new Date(now);
  if (morning.getHours() >= NIGHT_ENDS_HOUR) morning.setDate(morning.getDate() + 1);
  return morning.setHours(MORNING_HOUR, 0, 0, 0);
}

export function appliesTo({ context, clusterId }: Snooze, cluster: ClusterState): boolean {
  const identified = clusterId !== undefined && cluster.clusterId !== undefined;
  return identified ? clusterId === cluster.clusterId : context === cluster.context;
}

/** The settings that decide which findings a context can have. */
export function whatIsChecked({ monitor, ignore, namespaces, production, expect, machines }: ContextSettings): string {
  return JSON.stringify([monitor, ignore, namespaces, production, expect, machines]);
}

/** What a context last knew is out of date once another that checks the same can read everything. */
function upToDate(contexts: readonly ClusterState[]): ClusterState[] {
  const isWhole = ({ status, partial }: ClusterState): boolean => status !== 'unknown' && !partial;
  const scopeOf = ({ settings, namespace = 'default' }: ClusterState): string => whatIsChecked(settings) + namespace;
  const scopes = contexts.filter(isWhole).map(scopeOf);
  return contexts.filter((cluster) => isWhole(cluster) || !scopes.includes(scopeOf(cluster)));
}

/** The worst that any of a cluster's contexts knows, or last knew. A finding that is gone is `healthy`. */
export function levelOf({ finding }: SnoozeTarget, contexts: readonly ClusterState[]): Level | Status {
  const levels = upToDate(contexts).map((cluster): Level | Status => {
    if (finding !== undefined) return findingIn(cluster, finding)?.level ?? 'healthy';
    return cluster.status === 'unknown' ? (cluster.lastSeen?.status ?? 'healthy') : cluster.status;
  });
  return levels.reduce((worst, level) => (severity(level) > severity(worst) ? level : worst), 'healthy');
}

/** The `newsIds` of the findings that a cluster's `level` stands for. */
export function findingsBehind(level: Level | Status, contexts: readonly ClusterState[]): string[] {
  const findings = upToDate(contexts).flatMap(({ checks }) => checks.flatMap((check) => check.findings));
  return [...new Set(findings.filter((it) => isProblem(it.level) || it.level === level).flatMap(newsIds))];
}

export function newSnooze(
  target: SnoozeTarget,
  length: SnoozeLength,
  cluster: ClusterState,
  fleet: readonly ClusterState[],
  now: number,
): Snooze {
  const snooze = { ...target, clusterId: cluster.clusterId };
  if (length !== 'level-change') return { ...snooze, until: length === 'hour' ? now + HOUR : nextMorning(now) };
  const contexts = fleet.filter((each) => appliesTo(snooze, each));
  const level = levelOf(target, contexts);
  const { finding } = target;
  if (finding !== undefined) {
    const covers = new Set([finding, ...contexts.flatMap((each) => findingIn(each, finding) ?? []).flatMap(newsIds)]);
    return { ...snooze, level, covers: [...covers] };
  }
  if (cluster.status !== 'unknown') return { ...snooze, level, covers: findingsBehind(level, contexts) };
  const covers = contexts.filter(({ status }) => status === 'unknown').map(({ context }) => context);
  return { ...snooze, level: 'unknown', covers };
}

/** Any context of a cluster can end its snoozes. */
export function withoutSnooze(
  snoozes: readonly Snooze[],
  { context, finding }: SnoozeTarget,
  fleet: readonly ClusterState[],
): Snooze[] {
  const cluster = fleet.find((each) => each.context === context);
  const isOwn = (snooze: Snooze): boolean =>
    snooze.context === context || Boolean(cluster && appliesTo(snooze, cluster));
  return snoozes.filter((snooze) => snooze.finding !== finding || !isOwn(snooze));
}

/** "Until it changes" silences an unknown status only in the contexts that had it when they were snoozed. */
export function silencesCluster(
  { context, finding, until, level, covers = [] }: Snooze,
  cluster: ClusterState,
): boolean {
  const wasUnknown = level === 'unknown' && [context, ...covers].includes(cluster.context);
  return finding === undefined && (until !== undefined || (wasUnknown && cluster.status === 'unknown'));
}

/** Gives the test of whether one of `snoozes` covers a finding. "Until it changes" never covers anything worse. */
export function snoozedBy(snoozes: readonly Snooze[]): (finding: Finding) => boolean {
  const tests = snoozes.map(({ finding, level = 'critical', covers }) => {
    const ids = covers && new Set(covers);
    const isNamed = (it: Finding): boolean =>
      ids ? newsIds(it).every((id) => ids.has(id)) : (finding ?? it.id) === it.id;
    return (it: Finding): boolean => isNamed(it) && severity(it.level) <= severity(level);
  });
  return (finding) => tests.some((covers) => covers(finding));
}
