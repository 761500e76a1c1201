/** The fleet in the forms that the menu and the window show. */
import type { ClusterState } from '../../shared/fleet.ts';
import { isProblem, severity, type CheckResult } from '../../shared/health.ts';
import type { ClusterSummary, Overview, StatusSpan } from '../../shared/window.ts';
import { counted, grouped } from '../../shared/wording.ts';
import { isConnecting, markOf, type RankedCluster } from '../fleet/ranking.ts';

export interface Situation extends Omit<Overview, 'clusters'> {
  /** Worst first. */
  rankedClusters: RankedCluster[];
}

export function failingChecks(cluster: ClusterState): CheckResult[] {
  return cluster.checks
    .filter(({ status }) => isProblem(status) || status === 'progressing')
    .sort((a, b) => severity(b.status) - severity(a.status));
}

const MOST_TALLIES = 3;
const TALLIES = [
  'critical',
  'degraded',
  'out of sight',
  'progressing',
  'snoozed',
  'healthy',
  'partly visible',
  'connecting',
  'quiet',
  'not connected',
  'not watched',
] as const;

function tallyOf(ranked: RankedCluster): (typeof TALLIES)[number] {
  const { cluster, rank, unused } = ranked;
  if (cluster.connection.state === 'paused') return 'not watched';
  if (isConnecting(cluster)) return 'connecting';
  if (unused) return 'not connected';
  if (cluster.status === 'healthy') return cluster.partial ? 'partly visible' : 'healthy';
  if (rank === 'none' || rank === 'healthy') return cluster.settings.quiet ? 'quiet' : 'snoozed';
  const mark = ranked.lost ? markOf(ranked) : rank;
  return mark === 'critical' || mark === 'degraded' || mark === 'progressing' ? mark : 'out of sight';
}

/** "1 critical, 2 degraded, 9 healthy". */
export function summaryLine(
  rankedClusters: readonly RankedCluster[],
  { loaded, demo, offline }: Pick<Overview, 'loaded' | 'demo' | 'offline'>,
): string {
  const prefix = demo ? 'Demo: ' : offline ? 'Offline: ' : '';
  if (rankedClusters.length === 0) return prefix + (loaded ? 'No clusters found' : 'Reading the kubeconfig…');
  const tallies = rankedClusters.map(tallyOf);
  if (tallies.every((tally) => tally === 'healthy')) {
    return `${prefix}${rankedClusters.length > 1 ? 'All ' : ''}${counted(rankedClusters.length, 'cluster is', 'clusters are')} healthy`;
  }
  const present = TALLIES.filter((name) => tallies.includes(name));
  const named = present.length > MOST_TALLIES + 1 ? present.slice(0, MOST_TALLIES) : present;
  const parts = named.map((name) => `${grouped(tallies.filter((tally) => tally === name).length)} ${name}`);
  const others = tallies.filter((tally) => !named.includes(tally)).length;
  return prefix + [...parts, ...(others > 0 ? [counted(others, 'other')] : [])].join(', ');
}

export function overviewOf({ rankedClusters, ...rest }: Situation, strip: (context: string) => StatusSpan[]): Overview {
  const clusters = rankedClusters.map(({ cluster, label, unused, snoozes }): ClusterSummary => {
    const { checks, ...state } = cluster;
    return {
      ...state,
      label,
      unused,
      snoozes,
      affected: failingChecks(cluster).flatMap(({ findings }) => findings.map(({ name }) => name)),
      failing: failingChecks(cluster).map(({ id, title, status, summary }) => ({ id, title, status, summary })),
      strip: strip(cluster.context),
    };
  });
  return { ...rest, clusters };
}
