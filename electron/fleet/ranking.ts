/** How each cluster counts towards the icon, the order of lists and the notifications. */
import type { AlertMemory } from '../../shared/alerts.ts';
import { clusterLabels } from '../../shared/cluster-labels.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { severity, type CheckId, type CheckResult, type Finding } from '../../shared/health.ts';
import type { Snooze } from '../../shared/snooze.ts';
import { DAY } from '../../shared/time.ts';
import type { IconState } from '../../shared/window.ts';
import { appliesTo, silencesCluster, snoozedBy } from './snoozes.ts';

export const REMEMBERED_MS = 7 * DAY;

export interface KeyedFinding {
  key: string;
  check: CheckId;
  finding: Finding;
}

export interface RankedCluster {
  cluster: ClusterState;
  label: string;
  /** Its effect on the tray icon: `none` is nothing. */
  rank: IconState;
  /** Unknown, and not pinned, production, current or seen lately. */
  unused: boolean;
  /** Unknown, though it is pinned, production, current or was seen lately. */
  lost: boolean;
  /** Quiet, not monitored, or snoozed whatever happens to it. */
  silent: boolean;
  /** Also those that were set through another context of its cluster. */
  snoozes: Snooze[];
  /** Those that are progressing or worse and not snoozed, worst first. */
  findings: KeyedFinding[];
}

export const ICON_ORDER: readonly IconState[] = ['critical', 'degraded', 'unknown', 'progressing', 'healthy', 'none'];
const NOTHING: never[] = [];

/** Most snapshots change one cluster of hundreds, and leave the others' checks the same objects. */
const keyedFindings = new WeakMap<CheckResult[], KeyedFinding[]>();

function findingsOf(checks: CheckResult[]): KeyedFinding[] {
  let found = keyedFindings.get(checks);
  if (!found) {
    found = checks
      .flatMap(({ id, findings }) => findings.map((finding) => ({ key: finding.id, check: id, finding })))
      .filter(({ finding }) => finding.level !== 'notice')
      .sort((a, b) => severity(b.finding.level) - severity(a.finding.level));
    keyedFindings.set(checks, found);
  }
  return found;
}

export const isConnecting = ({ connection }: ClusterState): boolean => connection.state === 'connecting';

function areDifferentClusters(one: ClusterState, other: ClusterState): boolean {
  const identified = one.clusterId !== undefined && other.clusterId !== undefined;
  return identified ? one.clusterId !== other.clusterId : one.server !== other.server;
}

export function rankClusters(clusters: readonly ClusterState[], memory: AlertMemory, now: number): RankedCluster[] {
  const labels = clusterLabels(clusters);
  const seen = new Map(memory.seen);
  const answering = clusters.filter(({ remote, connection }) => remote && connection.state === 'connected');

  return clusters.map((cluster, index) => {
    const { context, settings, connection, status } = cluster;
    const snoozes = memory.snoozes.filter((snooze) => appliesTo(snooze, cluster));
    const paused = connection.state === 'paused';
    const pinnedOrProduction = settings.pinned || settings.production;
    const inUse =
      pinnedOrProduction ||
      cluster.current ||
      (cluster.remote && now - (seen.get(context) ?? -Infinity) < REMEMBERED_MS);
    const lost = status === 'unknown' && inUse && !paused && !isConnecting(cluster);
    const silent = settings.quiet || paused || snoozes.some((snooze) => silencesCluster(snooze, cluster));
    const all = status === 'unknown' ? NOTHING : findingsOf(cluster.checks);
    const isSnoozed = snoozedBy(snoozes);
    const findings = snoozes.length > 0 ? all.filter(({ finding }) => !isSnoozed(finding)) : all;

    function rank(): IconState {
      if (silent) return 'none';
      if (lost) {
        const unreachable = pinnedOrProduction && connection.state === 'unreachable';
        return unreachable && answering.some((other) => areDifferentClusters(other, cluster)) ? 'critical' : 'unknown';
      }
      if (status === 'unknown') return 'none';
      const level = findings[0]?.finding.level ?? 'notice';
      if (level !== 'notice') return level;
      return snoozes.some(({ finding }) => finding === undefined) ? 'none' : 'healthy';
    }

    const unused = status === 'unknown' && !inUse;
    return { cluster, label: labels[index] ?? context, rank: rank(), unused, lost, silent, snoozes, findings };
  });
}

function worstRank(rankedClusters: readonly RankedCluster[]): IconState {
  return ICON_ORDER.find((state) => rankedClusters.some(({ rank }) => rank === state)) ?? 'none';
}

export function iconState(rankedClusters: readonly RankedCluster[]): IconState {
  const worst = worstRank(rankedClusters);
  const awaiting = rankedClusters.some(({ cluster, unused, silent }) => isConnecting(cluster) && !unused && !silent);
  // The first cluster to answer says nothing of the others.
  return worst === 'healthy' && awaiting ? 'none' : worst;
}

/** The cluster's own mark in a list, which snoozing does not change. */
export function markOf({ cluster: { status }, lost, rank }: RankedCluster): IconState {
  if (status !== 'unknown') return status;
  if (!lost) return 'none';
  return rank === 'critical' ? rank : 'unknown';
}

/** Problems that ask for attention, then silenced problems, then the healthy clusters, and last the unused ones. */
export function worstFirst(rankedClusters: readonly RankedCluster[]): RankedCluster[] {
  const healthy = ICON_ORDER.indexOf('healthy');
  const keyed = rankedClusters.map((ranked) => {
    const { rank, unused, cluster } = ranked;
    const mark = ICON_ORDER.indexOf(markOf(ranked));
    const urgency = Math.min(ICON_ORDER.indexOf(rank), healthy);
    const favour = Number(!cluster.settings.pinned) * 2 + Number(!cluster.settings.production);
    return {
      ranked,
      place: urgency * 1000 + mark * 100 + Number(unused) * 10 + favour,
      name: ranked.label.toLowerCase(),
    };
  });
  keyed.sort((a, b) => a.place - b.place || Number(a.name > b.name) - Number(a.name < b.name));
  return keyed.map(({ ranked }) => ranked);
}
