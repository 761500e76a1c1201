import type { ClusterState } from '../../shared/fleet.ts';
import { HOUR } from '../../shared/time.ts';
import type { AlertMemory } from '../../shared/snooze.ts';
import { hasEnded } from '../fleet/snoozes.ts';
import { REMEMBERED_MS } from '../fleet/ranking.ts';

/** Drops the snoozes that have ended and notes who was seen. The same object if there is nothing to store. */
export function remember(memory: AlertMemory, clusters: readonly ClusterState[], now: number): AlertMemory {
  const named = (id: string): ClusterState | undefined => clusters.find(({ context }) => context === id);
  const snoozes = memory.snoozes.filter((snooze) => !hasEnded(snooze, named(snooze.context), now));

  const seen = new Map(memory.seen);
  const visible = clusters.filter(({ remote, status }) => remote && status !== 'unknown');
  const outdated = visible.some(({ context }) => now - (seen.get(context) ?? -Infinity) > HOUR);
  if (!outdated) return snoozes.length === memory.snoozes.length ? memory : { ...memory, snoozes };
  for (const { context } of visible) seen.set(context, now);
  return { ...memory, snoozes, seen: [...seen].filter(([, at]) => now - at < REMEMBERED_MS) };
}
