/** How states and times are put into words in the window. */
import type { CheckStatus, ConnectionState, Level } from '../shared/health.ts';
import { duration, MINUTE, SECOND } from '../shared/time.ts';
import type { ClusterSummary } from '../shared/window.ts';
import { snoozeLengthWords, type Snooze } from '../shared/snooze.ts';

export type MarkState = CheckStatus | Level | Exclude<ConnectionState, 'connected'>;

export const STATE_WORDS: Record<MarkState, string> = {
  healthy: 'Healthy',
  notice: 'Notice',
  progressing: 'Progressing',
  degraded: 'Degraded',
  critical: 'Critical',
  unknown: 'Unknown',
  skipped: 'Skipped',
  connecting: 'Connecting',
  unreachable: 'Unreachable',
  'sign-in-needed': 'Sign-in needed',
  misconfigured: 'Misconfigured',
  paused: 'Not monitored',
};

/** An unknown cluster without a connection is marked with the reason. */
export function markOf({ status, connection }: Pick<ClusterSummary, 'status' | 'connection'>): MarkState {
  return status === 'unknown' && connection.state !== 'connected' ? connection.state : status;
}

export function ago(time: number, now: number): string {
  return now - time < MINUTE ? 'just now' : `${duration(now - time)} ago`;
}

export function clockTime(time: number): string {
  return new Date(time).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
}

export function calendarDay(time: number): string {
  return new Date(time).toLocaleDateString([], { weekday: 'short', month: 'short', day: 'numeric' });
}

export function snoozeWords({ until, finding }: Snooze, now: number): string {
  if (until === undefined) return `Snoozed ${snoozeLengthWords('level-change', finding)}`;
  return `Snoozed until ${calendarDay(until) === calendarDay(now) ? '' : 'tomorrow, '}${clockTime(until)}`;
}

/** Says how old the status is, unless it is as fresh as the poll interval allows. */
export function ageNote(
  { lastSeen, seenAt, status }: Pick<ClusterSummary, 'lastSeen' | 'seenAt' | 'status'>,
  intervalSeconds: number,
  now: number,
): string | undefined {
  if (lastSeen) return `was ${lastSeen.status} ${ago(lastSeen.at, now)}`;
  if (status === 'unknown' || seenAt === undefined) return undefined;
  return now - seenAt > Math.max(MINUTE, 2 * intervalSeconds * SECOND) ? `as of ${ago(seenAt, now)}` : undefined;
}

/** "Pod" and "kube-system/etcd" of the id "Pod:topic/kube-system/etcd". */
export function findingSubject(id: string): { kind: string; name: string } {
  const [, kind = '', name = id] = /^([^:/]*)[^/]*\/\/?(.*)$/s.exec(id) ?? [];
  return { kind, name };
}

export const PARTIAL_HINT = 'Some checks cannot read the objects that they need';

/** "1.33.5" of "v1.33.5-eks-113cf36". */
export function shortVersion(version: string): string {
  return /\d+\.\d+(\.\d+)?/.exec(version)?.[0] ?? version;
}

export function latencyWords(ms: number): string {
  return Math.round(ms) < SECOND ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / SECOND).toFixed(1)} s`;
}
