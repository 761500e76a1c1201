import type { ClusterSummary } from '../shared/window.ts';
import { markOf, STATE_WORDS } from './vocabulary.ts';

/** Keeps, in their order, the items whose text holds every word of the query. */
export function matching<T>(items: readonly T[], query: string, textOf: (item: T) => string): readonly T[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

const names = ({ label, context }: ClusterSummary): string => `${label} ${context}`;

/** A name typed in full comes first, so that Enter opens `prod` and not `prod-2`. */
export function namedClusters(clusters: readonly ClusterSummary[], query: string): readonly ClusterSummary[] {
  const exact = ({ label }: ClusterSummary): number => Number(label.toLowerCase() === query.trim().toLowerCase());
  return matching(clusters, query, names).toSorted((a, b) => exact(b) - exact(a));
}

/** All that the cluster's row shows, as text or as an icon, and the checks and objects behind its status. */
function searchText(cluster: ClusterSummary): string {
  const { settings, nodes } = cluster;
  return [
    names(cluster),
    cluster.status,
    STATE_WORDS[markOf(cluster)],
    cluster.summary,
    cluster.version,
    cluster.connection.state,
    ...(['production', 'pinned', 'quiet'] as const).filter((flag) => settings[flag]),
    cluster.current && 'current',
    cluster.partial && cluster.status !== 'unknown' && 'partial',
    cluster.snoozes.length > 0 && 'snoozed',
    nodes && nodes.ready < nodes.total && 'nodes not ready NotReady',
    ...cluster.failing.map(({ title }) => title),
    ...cluster.affected,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Those found by name, then those found by anything else. */
export function matchingClusters(clusters: readonly ClusterSummary[], query: string): readonly ClusterSummary[] {
  return [...new Set([...namedClusters(clusters, query), ...matching(clusters, query, searchText)])];
}
