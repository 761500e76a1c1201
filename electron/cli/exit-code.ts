import type { ClusterState } from '../../shared/fleet.ts';

export const EXIT = { healthy: 0, unhealthy: 1, badInput: 2, unknown: 3 } as const;

export type Judged = Pick<
  ClusterState,
  'context' | 'current' | 'connection' | 'status' | 'partial' | 'summary' | 'checks' | 'unread'
>;

function isUnknown({ status, checks, unread }: Judged): boolean {
  return (
    unread === true ||
    status === 'unknown' ||
    checks.some((check) => check.id === 'nodes.ready' && check.status === 'unknown')
  );
}

/** A context that was turned off counts only if there is no other, or `--all` could never succeed. */
export function monitoredOf<Cluster extends Judged>(clusters: readonly Cluster[]): readonly Cluster[] {
  const monitored = clusters.filter(({ connection }) => connection.state !== 'paused');
  return monitored.length > 0 ? monitored : clusters;
}

export function exitCodeFor(clusters: readonly Judged[]): number {
  if (clusters.some(({ status }) => status !== 'healthy' && status !== 'unknown')) return EXIT.unhealthy;
  return clusters.length === 0 || monitoredOf(clusters).some(isUnknown) ? EXIT.unknown : EXIT.healthy;
}
