import type { ClusterState } from '../../shared/fleet.ts';

export const EXIT = { healthy: 0, unhealthy: 1, badInput: 2, unknown: 3 } as const;

export type Judged = Pick<
  ClusterState,
  'context' | 'current' | 'connection' | 'status' | 'partial' | 'summary' | 'checks' | 'unread'
>;

function isUnseen({ status, checks, unread }: Judged): boolean {
  return (
    unread === true ||
    status === 'unknown' ||
    checks.some((check) => check.id === 'nodes.ready' && check.status === 'unknown')
  );
}

/** A context that was turned off counts only if there is no other, or `--all` could never succeed. */
export function watchedOf<Cluster extends Judged>(clusters: readonly Cluster[]): readonly Cluster[] {
  const watched = clusters.filter(({ connection }) => connection.state !== 'paused');
  return watched.length > 0 ? watched : clusters;
}

export function exitCodeFor(clusters: readonly Judged[]): number {
  if (clusters.some(({ status }) => status !== 'healthy' && status !== 'unknown')) return EXIT.unhealthy;
  return clusters.length === 0 || watchedOf(clusters).some(isUnseen) ? EXIT.unknown : EXIT.healthy;
}
