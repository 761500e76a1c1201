/** What history keeps of a cluster's state. */
import { isProblem, severity, type CheckResult, type ClusterReport, type Finding } from '../../shared/health.ts';
import type { PastFinding, PastState } from '../../shared/window.ts';
import { clipped } from '../../shared/wording.ts';

const LONGEST_SUMMARY = 200;
const LONGEST_MESSAGE = 120;
const MOST_FINDINGS = 5;

export type RecordedCluster = Pick<ClusterReport, 'context' | 'status' | 'summary' | 'connection' | 'checks'>;

function pastFinding({ id, level, kind, namespace, name, reason, message }: Finding): PastFinding {
  return { id, level, kind, ...(namespace && { namespace }), name, reason, message: clipped(message, LONGEST_MESSAGE) };
}

/** Takes from the checks in turn, so that a thousand failed nodes do not hide one failed workload. */
function sampleOf(checks: readonly CheckResult[]): { findings: PastFinding[]; unlisted: number } {
  const byCheck = checks.map(({ findings }) => findings.filter(({ level }) => isProblem(level)));
  const findings = byCheck
    .flatMap((problems) => problems.slice(0, MOST_FINDINGS).map((finding, turn) => ({ finding, turn })))
    .sort((a, b) => a.turn - b.turn || severity(b.finding.level) - severity(a.finding.level))
    .slice(0, MOST_FINDINGS)
    .map(({ finding }) => pastFinding(finding));
  return { findings, unlisted: byCheck.reduce((sum, { length }) => sum + length, 0) - findings.length };
}

export function pastStateOf({ status, summary, connection, checks }: RecordedCluster): PastState {
  if (connection.state === 'paused') return { status: 'gap', reason: 'not-monitored' };
  if (connection.state === 'connecting') return { status: 'gap', reason: 'connecting' };
  // The findings of an unknown cluster are old ones.
  return { status, summary: clipped(summary, LONGEST_SUMMARY), ...sampleOf(isProblem(status) ? checks : []) };
}

/** Differs when the status or a cause does, but not when only a number in a message does. */
export function causesOf(state: PastState): string {
  if (state.status === 'gap') return state.reason;
  if (state.status === 'healthy') return state.status;
  const findings = state.findings.map(({ id, level, reason }) => `${id} ${level} ${reason}`).sort();
  return [state.status, state.summary.replace(/\d[\d,.]*/g, ''), ...findings, state.unlisted].join('\n');
}
