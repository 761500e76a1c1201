import type { ClusterState } from '../../shared/fleet.ts';
import type { ConnectionState } from '../../shared/health.ts';
import type { Log } from '../system/log.ts';

/** Logs each change of a connection: only its state and reason, since a message may quote what a plugin printed. */
export function connectionLog(log: Log): (clusters: readonly ClusterState[]) => void {
  const logged = new Map<string, ConnectionState>();
  return (clusters) => {
    for (const { context, connection } of clusters) {
      const { state, reason } = connection;
      if (state === 'connecting' || state === logged.get(context)) continue;
      logged.set(context, state);
      log.write(`${context}: ${state}${reason ? ` (${reason})` : ''}`);
    }
  };
}
