import type { ClusterState } from '../../shared/fleet.ts';
import { severity } from '../../shared/health.ts';
import type { NotificationSettings } from '../../shared/settings.ts';
import type { Snooze } from '../../shared/snooze.ts';
import { HOUR, MINUTE, SECOND } from '../../shared/time.ts';
import { appliesTo, findingsBehind, levelOf } from '../fleet/snoozes.ts';
import type { Clock } from '../system/clock.ts';

/** A crash-looping pod can look well for minutes at a time. */
const LEAST_IMPROVEMENT_MS = 5 * MINUTE;
/** A snooze that is over at start is stored this much longer, in case the wall clock is wrong. */
const EXPIRED_KEPT_MS = HOUR;

/** Why a snooze is about to be deleted, and when, on the monotonic clock. */
interface Deadline {
  reason: 'running' | 'expired' | 'better' | 'worse';
  at: number;
}

/** Adds what was not known when the snooze was set, or was not stored by release 0.1.0. */
function completed(snooze: Snooze, clusters: readonly ClusterState[]): Snooze {
  const own = clusters.find(({ context }) => context === snooze.context);
  if (!own) return snooze;
  const { clusterId, finding, level, covers } = snooze;
  if (clusterId === undefined && own.clusterId !== undefined)
    return completed({ ...snooze, clusterId: own.clusterId }, clusters);
  if (finding !== undefined || level === undefined || covers || own.status === 'unknown') return snooze;
  const contexts = clusters.filter((cluster) => appliesTo(snooze, cluster));
  return { ...snooze, covers: findingsBehind(level, contexts) };
}

/** An unknown status is no change, so a snooze outlasts a restart or a dropped VPN. */
function changeOf(snooze: Snooze, clusters: readonly ClusterState[]): 'better' | 'worse' | undefined {
  const { context, level = 'healthy' } = snooze;
  const own = clusters.find((cluster) => cluster.context === context);
  const contexts = clusters.filter((cluster) => appliesTo(snooze, cluster));
  // The cluster has been replaced.
  if (own && contexts.length === 0) return 'better';
  if (contexts.every(({ status }) => status === 'unknown') || (level === 'unknown' && own?.status === 'unknown'))
    return undefined;
  const rise = severity(levelOf(snooze, contexts)) - severity(level);
  return rise === 0 ? undefined : rise > 0 ? 'worse' : 'better';
}

/** Decides when snoozes are deleted. The wall clock alone deletes none, since it may be wrong. */
export class SnoozeTimers {
  readonly #clock: Clock;
  #deadlines = new Map<Snooze, Deadline>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get dueInMs(): number {
    return Math.min(...[...this.#deadlines.values()].map(({ at }) => at)) - this.#clock.now();
  }

  /** Gives the snoozes that are still to be stored: the same array if nothing has changed. */
  update(snoozes: Snooze[], clusters: readonly ClusterState[], settings: NotificationSettings): Snooze[] {
    const before = this.#deadlines;
    this.#deadlines = new Map();
    const kept = snoozes.flatMap((stored) => {
      const snooze = completed(stored, clusters);
      const deadline = this.#deadline(snooze, before.get(stored), clusters, settings);
      if (deadline && deadline.at <= this.#clock.now()) return [];
      if (deadline) this.#deadlines.set(snooze, deadline);
      return [snooze];
    });
    return kept.length === snoozes.length && kept.every((snooze, index) => snooze === snoozes[index]) ? snoozes : kept;
  }

  #deadline(
    snooze: Snooze,
    before: Deadline | undefined,
    clusters: readonly ClusterState[],
    { confirmSeconds, recoverSeconds }: NotificationSettings,
  ): Deadline | undefined {
    const after = (reason: Deadline['reason'], ms: number): Deadline =>
      before?.reason === reason ? before : { reason, at: this.#clock.now() + ms };
    if (snooze.until !== undefined) {
      const leftMs = snooze.until - this.#clock.wallTime();
      return leftMs > 0 || before?.reason === 'running' ? after('running', leftMs) : after('expired', EXPIRED_KEPT_MS);
    }
    const change = changeOf(snooze, clusters);
    if (change === 'worse') return after(change, confirmSeconds * SECOND);
    return change && after(change, Math.max(recoverSeconds * SECOND, LEAST_IMPROVEMENT_MS));
  }
}
