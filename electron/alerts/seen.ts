import type { AlertMemory } from '../../shared/alerts.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { HOUR } from '../../shared/time.ts';
import { REMEMBERED_MS } from '../fleet/ranking.ts';

/** Notes the remote clusters whose status is known. Gives the same object if there is nothing to store. */
export function withSeen(memory: AlertMemory, clusters: readonly ClusterState[], now: number): AlertMemory {
  const seen = new Map(memory.seen);
  const known = clusters.filter(({ remote, status }) => remote && status !== 'unknown');
  if (known.every(({ context }) => Math.abs(now - (seen.get(context) ?? -Infinity)) <= HOUR)) return memory;
  for (const { context } of known) seen.set(context, now);
  return { ...memory, seen: [...seen].filter(([, at]) => now - at < REMEMBERED_MS) };
}
