/** From the checks' results to the cluster's one status and one line. */
import { appsDownNote, isProblem, type CheckResult, type Status } from '../../../shared/health.ts';
import { clipped, counted, grouped } from '../../../shared/wording.ts';
import { isUnread } from '../../objects/gap.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { isScaledToZero } from '../facts/zero-nodes.ts';
import { shareIs } from '../phrases.ts';
import type { CheckContext } from './check-context.ts';
import type { TrackedFinding } from './findings.ts';
import { gapOf, type Plan } from './plan.ts';
import { CHECK_FAILED } from './run-check.ts';

const LONGEST_HEADLINE = 160;

interface ClusterStatus {
  status: Status;
  summary: string;
}

/** Told by the first check at the worst level: the order of the checks runs from causes to effects. */
function worstProblem(checks: CheckResult[], findings: TrackedFinding[]): ClusterStatus | undefined {
  const level = findings[0]?.finding.level;
  const first = checks.find(({ status }) => status === level);
  const worst = findings.find((tracked) => tracked.checks[0] === first?.id);
  if (!worst || level === undefined || level === 'notice') return undefined;
  const others = findings.filter(({ finding, headline }) => isProblem(finding.level) && headline !== worst.headline);
  const more = new Set(others.map(({ headline }) => headline)).size;
  const age = worst.finding.lastSeen === undefined ? '' : ' (when last read)';
  return {
    status: level,
    summary: `${clipped(worst.headline, LONGEST_HEADLINE)}${age}${more > 0 ? `, and ${counted(more, 'more problem')}` : ''}`,
  };
}

/** Why the cluster is unknown although no check found a problem. */
function whyUnknown({ cluster, needed }: Plan, checks: CheckResult[]): string | undefined {
  const failed = checks.find(({ summary }) => summary.startsWith(CHECK_FAILED));
  if (failed) return `${failed.id}: ${failed.summary}`;
  if (cluster.settings.monitor === 'reachability') {
    const ready = checks.find(({ id }) => id === 'api.ready');
    if (ready?.status === 'unknown') return ready.summary;
  } else {
    const gaps = needed
      .filter(({ kind, namespace, filter }) => kind.essential && (!filter || namespace !== undefined))
      .map((read) => gapOf(cluster, read));
    const failing = gaps.find(isUnread);
    if (failing) return failing.message;
    const nodes = cluster.objects.gap(NODES);
    if (nodes && needed.every((read) => read.kind !== PODS || gapOf(cluster, read))) return nodes.message;
  }
  const anyJudged = checks.some(({ status }) => status !== 'unknown' && status !== 'skipped');
  return anyJudged ? undefined : 'No check could run';
}

function healthyLine(cluster: CheckContext, checks: CheckResult[]): string {
  if (cluster.settings.monitor === 'reachability') return 'The API server is ready';
  const { all, ready } = nodeFacts(cluster);
  if (cluster.objects.gap(NODES)) {
    const workloads = checks.find(({ id, status }) => id === 'workloads' && status === 'healthy');
    return workloads?.summary ?? 'No problems in the objects that can be read';
  }
  if (all.length === 0) return isScaledToZero(cluster) ? 'Scaled to zero' : 'There are no nodes';
  if (ready.length < all.length) return `${shareIs(ready.length, all.length, 'node')} ready`;
  return all.length === 1 ? 'The only node is ready' : `All ${grouped(all.length)} nodes are ready`;
}

export function clusterStatus(plan: Plan, checks: CheckResult[], findings: TrackedFinding[]): ClusterStatus {
  const problem = worstProblem(checks, findings);
  const why = problem && isProblem(problem.status) ? undefined : whyUnknown(plan, checks);
  if (why !== undefined) return { status: 'unknown', summary: why };
  const { status, summary } = problem ?? { status: 'healthy', summary: healthyLine(plan.cluster, checks) };
  const down = appsDownNote(checks);
  return { status, summary: down ? `${summary}; ${down}` : summary };
}
