/** The fleet in the form that the window is sent. */
import type { ClusterState } from '../../shared/fleet.ts';
import { isProblem, severity, type CheckResult } from '../../shared/health.ts';
import type { ClusterSummary, Overview, StatusSpan } from '../../shared/window.ts';
import type { FleetView } from './fleet-view.ts';

export function failingChecks(cluster: ClusterState): CheckResult[] {
  return cluster.checks
    .filter(({ status }) => isProblem(status) || status === 'progressing')
    .sort((a, b) => severity(b.status) - severity(a.status));
}

export function overviewOf(
  { clusters, settings, ...rest }: FleetView,
  strip: (context: string) => StatusSpan[],
): Overview {
  const summaries = clusters.map(({ cluster, label, unused, snoozes }): ClusterSummary => {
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
  return { ...rest, clusters: summaries };
}
