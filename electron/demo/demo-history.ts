import type { ClusterState } from '../../shared/fleet.ts';
import type { Status } from '../../shared/health.ts';
import { HOUR } from '../../shared/time.ts';
import type { PastState } from '../../shared/window.ts';
import { pastStateOf } from '../history/past-state.ts';
import { recordOf } from '../history/records.ts';
import { HistorySpans } from '../history/spans.ts';

/** Without a status, the laptop went to sleep. */
type Step = [hoursAgo: number, status?: Status, summary?: string];

const FINE = ['healthy', 'All nodes are ready'] as const;
const NIGHT: Step[] = [[24, ...FINE], [16], [13.5, ...FINE]];

/** Dealt out to the clusters in turn. */
const PASTS: Step[][] = [
  [
    [19.5, 'progressing', '2 nodes are joining'],
    [18.8, ...FINE],
    [6.2, 'degraded', '1 node is under memory pressure'],
    [5.3, ...FINE],
  ],
  [
    [21, 'progressing', '12 nodes are joining'],
    [19.6, ...FINE],
    [4.5, 'progressing', '8 nodes are leaving'],
    [4.1, ...FINE],
  ],
  [
    [8.4, 'critical', 'The API server is not ready: etcd'],
    [8.1, 'degraded', '1 control-plane node is not ready'],
    [7.5, ...FINE],
  ],
  [],
  [
    [3.3, 'unknown', 'The server did not answer in 10 s'],
    [2.8, ...FINE],
  ],
];

function stepsOf({ status, summary, lastSeen }: ClusterState, index: number): Step[] {
  if (status === 'unknown' && !lastSeen) return NIGHT.map(([ago, awake]) => [ago, awake && status, summary]);
  return [...NIGHT, ...(PASTS[index % PASTS.length] ?? [])];
}

function hoursInPresentState({ lastSeen, checks }: ClusterState, now: number): number {
  const onsets = checks.flatMap(({ findings }) => findings.map(({ since }) => (since ? Date.parse(since) : now)));
  return Math.min(2.5, (now - (lastSeen?.at ?? Math.min(now, ...onsets))) / HOUR);
}

/** A made-up day that leads to each cluster's present state, so that the strips and timelines have something to show. */
export function sampleDay(clusters: readonly ClusterState[], now: number): HistorySpans {
  const spans = new HistorySpans();
  clusters.forEach((cluster, index) => {
    for (const [hoursAgo, status, summary = ''] of stepsOf(cluster, index).sort(([a], [b]) => b - a)) {
      const state: PastState = status
        ? { status, summary, findings: [], unlisted: 0 }
        : { status: 'gap', reason: 'asleep' };
      spans.apply(recordOf(cluster.context, state, now - hoursAgo * HOUR));
    }
    const since = now - hoursInPresentState(cluster, now) * HOUR;
    if (cluster.status !== 'healthy') spans.apply(recordOf(cluster.context, pastStateOf(cluster), since));
  });
  return spans;
}
