import type { Overview } from '../../shared/window.ts';
import { counted, grouped } from '../../shared/wording.ts';
import { isConnecting, markOf, type RankedCluster } from '../fleet/ranking.ts';

export const UNUSED = 'unknown (not used lately)';

const MOST_NAMED = 3;
const CATEGORIES = [
  'critical',
  'degraded',
  'unknown',
  'progressing',
  'snoozed',
  'healthy',
  'healthy (partial)',
  'connecting',
  'quiet',
  UNUSED,
  'not monitored',
] as const;

/** The one word under which a cluster is counted. */
export function categoryOf(rankedCluster: RankedCluster): (typeof CATEGORIES)[number] {
  const { cluster, rank, unused } = rankedCluster;
  if (cluster.connection.state === 'paused') return 'not monitored';
  if (isConnecting(cluster)) return 'connecting';
  if (unused) return cluster.connection.state === 'connected' ? 'unknown' : UNUSED;
  if (cluster.status === 'healthy') return cluster.partial ? 'healthy (partial)' : 'healthy';
  if (rank === 'none' || rank === 'healthy') return cluster.settings.quiet ? 'quiet' : 'snoozed';
  const mark = cluster.status === 'unknown' ? markOf(rankedCluster) : rank;
  return mark === 'critical' || mark === 'degraded' || mark === 'progressing' ? mark : 'unknown';
}

/** "1 critical, 2 degraded, 9 healthy". */
export function summaryLine(
  clusters: readonly RankedCluster[],
  { loaded, demo, offline }: Pick<Overview, 'loaded' | 'demo' | 'offline'>,
): string {
  const prefix = demo ? 'Demo: ' : offline ? 'Offline: ' : '';
  if (clusters.length === 0) return prefix + (loaded ? 'No clusters found' : 'Reading the kubeconfig…');
  const categories = clusters.map(categoryOf);
  if (categories.every((category) => category === 'healthy'))
    return `${prefix}${clusters.length > 1 ? 'All ' : ''}${counted(clusters.length, 'cluster is', 'clusters are')} healthy`;
  const present = CATEGORIES.filter((name) => categories.includes(name));
  const named = present.length > MOST_NAMED + 1 ? present.slice(0, MOST_NAMED) : present;
  const parts = named.map((name) => `${grouped(categories.filter((category) => category === name).length)} ${name}`);
  const others = categories.filter((category) => !named.includes(category)).length;
  return prefix + [...parts, ...(others > 0 ? [counted(others, 'other')] : [])].join(', ');
}
