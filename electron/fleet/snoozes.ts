import type { ClusterState } from '../../shared/fleet.ts';
import { findingIn, type Level, type Status } from '../../shared/health.ts';
import type { Snooze, SnoozeLength, SnoozeTarget } from '../../shared/snooze.ts';
import { HOUR } from '../../shared/time.ts';

const MORNING_HOUR = 9;
/** For someone who is up at 3 a.m., "tomorrow" is the morning that is about to come. */
const NIGHT_ENDS_HOUR = 5;

function nextMorning(now: number): number {
  const morning = new Date(now);
  if (morning.getHours() >= NIGHT_ENDS_HOUR) morning.setDate(morning.getDate() + 1);
  return morning.setHours(MORNING_HOUR, 0, 0, 0);
}

/** `unknown` while it cannot be seen, and `healthy` for a finding that is gone. */
function levelOf({ finding }: SnoozeTarget, cluster: ClusterState): Level | Status {
  if (finding === undefined || cluster.status === 'unknown') return cluster.status;
  return findingIn(cluster, finding)?.level ?? 'healthy';
}

export function newSnooze(target: SnoozeTarget, length: SnoozeLength, cluster: ClusterState, now: number): Snooze {
  if (length !== 'level-change') return { ...target, until: length === 'hour' ? now + HOUR : nextMorning(now) };
  const level = target.finding === undefined ? cluster.status : findingIn(cluster, target.finding)?.level;
  return { ...target, level: level ?? 'healthy' };
}

export function withoutSnooze(snoozes: readonly Snooze[], { context, finding }: SnoozeTarget): Snooze[] {
  return snoozes.filter((snooze) => snooze.context !== context || snooze.finding !== finding);
}

/** Losing sight is no change of level, so a snooze outlasts a restart or a dropped VPN. */
export function hasEnded(snooze: Snooze, cluster: ClusterState | undefined, now: number): boolean {
  if (snooze.until !== undefined) return snooze.until <= now;
  const level = cluster ? levelOf(snooze, cluster) : 'unknown';
  return level !== 'unknown' && level !== snooze.level;
}

/** A cluster that was snoozed "until it changes" while degraded is still heard of if it vanishes. */
export function silencesCluster({ finding, until, level }: Snooze, cluster: ClusterState): boolean {
  return finding === undefined && (until !== undefined || level === cluster.status);
}
