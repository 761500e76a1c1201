import type { CheckResult, CheckStatus, Connection, Verdict } from '../../../shared/health.ts';
import { listed } from '../../../shared/wording.ts';
import { isUnread } from '../../objects/gap.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { Observation } from '../../objects/observation.ts';
import { nodeFacts } from '../facts/nodes.ts';
import type { CheckContext } from './check-context.ts';
import { clusterStatus } from './cluster-status.ts';
import { findingsOf, worstFindingFirst, type TrackedFinding } from './findings.ts';
import { keptFindings } from './kept-findings.ts';
import { gapOf, planChecks, type Plan, type PlannedCheck } from './plan.ts';
import { notRun, runCheck, type CheckRun } from './run-check.ts';

export interface Judgement {
  verdict: Verdict;
  /** Something that may be read has not been, so the verdict can change without the cluster changing. */
  unread: boolean;
  /** To be handed to the next judgement of this cluster. */
  findings: TrackedFinding[];
  /** Absent where nodes are not read. */
  nodes?: { ready: number; total: number };
  /** The earliest time, on the server's clock, at which a grace period ends. */
  nextChangeAt?: number;
}

function whyNotConnected({ state, message }: Connection): string {
  return (
    message || (state === 'paused' ? 'Monitoring is off' : state === 'connecting' ? 'Connecting' : 'No connection')
  );
}

function run(planned: PlannedCheck, cluster: CheckContext, connection: Connection): CheckRun {
  const { check } = planned;
  if (connection.state === 'connected') return runCheck(planned, cluster);
  // The placeholder address is the reason why there is no connection.
  const explains = check.id === 'api.dns' && cluster.api?.lookup.result === 'placeholder';
  if (explains || cluster.settings.ignore.includes(check.id)) return runCheck(planned, cluster);
  return notRun(check, { key: 'connection', cause: 'stale', message: whyNotConnected(connection) });
}

function resultOf({ check: { id, title }, summary, skipped, gaps }: CheckRun, all: TrackedFinding[]): CheckResult {
  const findings = all.filter(({ checks }) => checks[0] === id).map(({ finding }) => finding);
  const level = findings[0]?.level ?? 'notice';
  const why = gaps[0]?.message;
  const result = (status: CheckStatus, said: string): CheckResult => ({ id, title, status, summary: said, findings });
  if (level !== 'notice') {
    // Counts of what could not be read, such as "No pods", would be untrue.
    const counted = why !== summary && findings[0]?.lastSeen === undefined;
    return result(level, why === undefined ? summary : counted ? `${summary}. ${why}` : why);
  }
  if (why !== undefined) return result('unknown', why);
  if (skipped) return result('skipped', summary);
  const elsewhere = all.flatMap(({ checks }) => (checks.indexOf(id) > 0 ? checks.slice(0, 1) : []));
  return result('healthy', elsewhere.length > 0 ? `${summary}; see ${listed([...new Set(elsewhere)])}` : summary);
}

/**
 * Pure: the same observation always gives the same verdict, whatever the order of its objects. `earlier` holds the
 * findings of the last judgement, which stay while their objects cannot be read.
 */
export function judge(
  observation: Observation,
  plan: Plan = planChecks(observation),
  earlier: readonly TrackedFinding[] = [],
): Judgement {
  const { connection, settings, api } = observation;
  const { cluster } = plan;
  const runs = plan.checks.map((planned) => run(planned, cluster, connection));
  const present = findingsOf(runs, cluster);
  const findings = [...present, ...keptFindings(earlier, present, runs, cluster.timer)].sort(worstFindingFirst);
  const checks = runs.map((each) => resultOf(each, findings));
  const unread =
    runs.some(({ gaps }) => gaps.some(isUnread)) ||
    plan.needed.some((read) => isUnread(gapOf(cluster, read))) ||
    (api?.readiness.result === 'unknown' && !api.readiness.forbidden);
  const partial = unread || runs.some(({ gaps }) => gaps.length > 0);

  if (connection.state !== 'connected') {
    const status = present.length > 0 ? 'critical' : 'unknown';
    return { verdict: { status, partial, summary: whyNotConnected(connection), checks }, unread, findings };
  }
  const { status, summary } = clusterStatus(plan, checks, findings);
  const nodes = settings.monitor === 'reachability' || cluster.objects.gap(NODES) ? undefined : nodeFacts(cluster);
  return {
    verdict: { status, partial, summary, checks },
    unread,
    findings,
    nodes: nodes && { ready: nodes.ready.length, total: nodes.all.length },
    nextChangeAt: cluster.timer.nextChangeAt(),
  };
}
