/** From the checks' results to the cluster's one status and one line. */
import { isProblem, type CheckResult, type Status } from '../../../shared/health.ts';
import { clipped, counted, grouped } from '../../../shared/wording.ts';
import { gapIn } from '../../objects/cluster-objects.ts';
import { SYSTEM_NAMESPACE } from '../../objects/workload.ts';
import type { Cause } from './findings.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { isScaledToZero } from '../facts/scaled-to-zero.ts';
import { watchedNamespaces } from '../facts/scope.ts';
import { shareIs } from '../phrases.ts';
import type { CheckContext } from './check-context.ts';

const LONGEST_HEADLINE = 160;

interface ClusterStatus {
  status: Status;
  summary: string;
}

/** Told by the first check at the worst level: the order of the checks runs from causes to effects. */
function troubled(checks: CheckResult[], causes: Cause[]): ClusterStatus | undefined {
  const level = causes[0]?.symptom.level;
  const first = checks.find(({ status }) => status === level);
  const worst = causes.find(({ check }) => check === first?.id);
  if (!worst || level === undefined || level === 'notice') return undefined;
  const { headline } = worst.symptom;
  const others = causes.filter(({ symptom }) => isProblem(symptom.level) && symptom.headline !== headline);
  const more = new Set(others.map(({ symptom }) => symptom.headline)).size;
  return {
    status: level,
    summary: `${clipped(headline, LONGEST_HEADLINE)}${more > 0 ? `, and ${counted(more, 'more problem')}` : ''}`,
  };
}

/** Why having found nothing wrong means nothing. */
function whyBlind(cluster: CheckContext, checks: CheckResult[]): string | undefined {
  const { objects, settings } = cluster;
  if (settings.monitor === 'reachability') {
    const ready = checks.find(({ id }) => id === 'api.ready');
    if (ready?.status === 'unknown') return ready.summary;
  } else {
    const nodes = gapIn(objects, 'nodes');
    if (nodes?.cause === 'stale' || nodes?.cause === 'loading') return nodes.message;
    const selected = settings.expect.pods?.map(({ namespace }) => namespace) ?? [];
    const namespaces = [SYSTEM_NAMESPACE, ...watchedNamespaces(cluster), ...selected];
    if (nodes && namespaces.every((namespace) => gapIn(objects, 'pods', namespace))) return nodes.message;
  }
  const anyJudged = checks.some(({ status }) => status !== 'unknown' && status !== 'skipped');
  return anyJudged ? undefined : 'No check could run';
}

function healthyLine(cluster: CheckContext, checks: CheckResult[]): string {
  if (cluster.settings.monitor === 'reachability') return 'The API server is ready';
  const { all, ready, unseen } = nodeFacts(cluster);
  if (unseen !== undefined) {
    const workloads = checks.find(({ id, status }) => id === 'workloads' && status === 'healthy');
    return workloads?.summary ?? 'Nothing is wrong in the part that can be seen';
  }
  if (all.length === 0) return isScaledToZero(cluster) ? 'Scaled to zero' : 'There are no nodes';
  if (ready.length < all.length) return `${shareIs(ready.length, all.length, 'node')} ready`;
  return all.length === 1 ? 'The only node is ready' : `All ${grouped(all.length)} nodes are ready`;
}

export function clusterStatus(cluster: CheckContext, checks: CheckResult[], causes: Cause[]): ClusterStatus {
  const problem = troubled(checks, causes);
  if (problem) return problem;
  const blind = whyBlind(cluster, checks);
  return blind === undefined
    ? { status: 'healthy', summary: healthyLine(cluster, checks) }
    : { status: 'unknown', summary: blind };
}
