/** What is wrong with a cluster now, and what became of a problem that is no longer reported. */
import { createHash } from 'node:crypto';
import type { ProblemLevel, ProblemRecord, Reporter } from '../../shared/alerts.ts';
import { isProblem, newsIds, type CheckResult, type Finding } from '../../shared/health.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import { HOUR } from '../../shared/time.ts';
import type { KeyedFinding, RankedCluster } from '../fleet/ranking.ts';
import { snoozedBy, whatIsChecked } from '../fleet/snoozes.ts';

/** A finding that a missing permission hides is kept for a day, so one that goes sooner than this has ended. */
const SURELY_KEPT_MS = 20 * HOUR;

/** One problem as one context reports it. */
export interface Problem {
  /** One of a finding's `newsIds` or, at the level `unknown`, the context. */
  id: string;
  level: ProblemLevel;
  source: RankedCluster;
  about?: KeyedFinding;
}

/** `pending`: not known yet. `withdrawn`: snoozed or no longer checked, so that nobody will see it end. */
export type ProblemFate = 'pending' | 'ended' | 'withdrawn';

/** What is critical is degraded too, so easing from the one to the other is no news. */
export const IMPLIED_LEVELS: Record<ProblemLevel, readonly ProblemLevel[]> = {
  critical: ['critical', 'degraded'],
  degraded: ['degraded'],
  unknown: ['unknown'],
};

export const keyOf = ({ level, id }: Pick<Problem, 'level' | 'id'>): string => `${level} ${id}`;

export function findingProblems(source: RankedCluster): Problem[] {
  if (source.silent) return [];
  return source.findings.flatMap((about) => {
    const worst = about.finding.level;
    if (worst !== 'critical' && worst !== 'degraded') return [];
    return newsIds(about.finding).flatMap((id) => IMPLIED_LEVELS[worst].map((level) => ({ id, level, source, about })));
  });
}

export function unknownProblems(source: RankedCluster): Problem[] {
  return source.lost && !source.silent ? [{ id: source.cluster.context, level: 'unknown', source }] : [];
}

/** An outage asks the same question of one snapshot thousands of times. */
function cached<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}

const scopeOf = cached((settings: ContextSettings) =>
  createHash('sha256').update(whatIsChecked(settings)).digest('base64url').slice(0, 8),
);
const findingsById = cached(
  (checks: CheckResult[]) =>
    new Map(
      checks.flatMap(({ findings }) => findings).flatMap((it) => newsIds(it).map((id): [string, Finding] => [id, it])),
    ),
);
const snoozeTest = cached(snoozedBy);

/** A finding that is only kept from earlier says nothing of what the present settings check. */
export function reporterOf({ source: { cluster }, about }: Problem, before: Reporter | undefined): Reporter {
  if (before && about?.finding.lastSeen !== undefined) return before;
  const { context, settings, namespace = 'default', seenAt = 0 } = cluster;
  const own = about?.finding.namespace === namespace ? namespace : undefined;
  return { context, scope: scopeOf(settings), namespace: own, readAt: seenAt };
}

export function fateOf(record: ProblemRecord, reporter: Reporter, source: RankedCluster): ProblemFate {
  const { cluster, silent, snoozes } = source;
  const finding = record.level === 'unknown' ? undefined : findingsById(cluster.checks).get(record.id);
  if (silent || (finding && snoozeTest(snoozes)(finding))) return 'withdrawn';
  const unknown = cluster.status === 'unknown';
  if (record.level === 'unknown') return unknown ? 'pending' : 'ended';
  // A user with few permissions has an unknown status for good, and still sees some problems end.
  if (unknown && (cluster.unread || cluster.connection.state !== 'connected')) return 'pending';
  // It is back inside a grace period.
  if (finding?.level === 'progressing') return 'pending';
  // It has eased from critical to degraded.
  if (finding && isProblem(finding.level)) return 'ended';
  // It has only grown old.
  if (finding && finding.reason === record.reason) return 'withdrawn';
  if (reporter.scope !== scopeOf(cluster.settings)) return 'withdrawn';
  if (reporter.namespace !== undefined && reporter.namespace !== (cluster.namespace ?? 'default')) return 'withdrawn';
  if (cluster.checks.find(({ id }) => id === record.check)?.status !== 'unknown') return 'ended';
  if (cluster.unread) return 'pending';
  // The check lacks a permission. Either it never needed that for this finding, or it has given up on the finding.
  return (cluster.seenAt ?? Infinity) - reporter.readAt < SURELY_KEPT_MS ? 'ended' : 'withdrawn';
}
