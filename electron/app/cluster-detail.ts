import type { ClusterState } from '../../shared/fleet.ts';
import { MINUTE } from '../../shared/time.ts';
import type { ClusterDetail } from '../../shared/window.ts';
import type { Backend } from './backend.ts';

/**
 * Gives nothing if there is no such context or nothing new: thousands of nodes are not sent again because another
 * cluster was polled.
 */
export type DetailUpdates = () => ClusterDetail | undefined;

export async function followDetail(
  { fleet, history }: Pick<Backend, 'fleet' | 'history'>,
  context: string,
): Promise<DetailUpdates> {
  const readTimeline = await history.timeline(context);
  let given: { cluster: ClusterState; lastChange?: number; at: number } | undefined;
  return () => {
    const cluster = fleet.state().clusters.find((each) => each.context === context);
    if (!cluster) return undefined;
    const [at, timeline] = [performance.now(), readTimeline()];
    const lastChange = timeline[0]?.from;
    if (cluster === given?.cluster && lastChange === given.lastChange && at - given.at < MINUTE) return undefined;
    given = { cluster, lastChange, at };
    return {
      context,
      checks: cluster.checks,
      checksAsOf: cluster.connection.state === 'connected' ? undefined : cluster.lastSeen?.at,
      nodes: fleet.nodes(context),
      timeline,
    };
  };
}
