import type { Level } from '../../../shared/health.ts';

/** The time of one judgement. Every grace period is read through it, so it knows when the first one ends. */
export interface GraceTimer {
  /** Whether `since` is under `period` ago. False if it is undefined. */
  within(since: number | undefined, period: number): boolean;
  grace(since: number | undefined, period: number): Level;
  nextChangeAt(): number | undefined;
}

export function graceTimer(now: number): GraceTimer {
  let next = Infinity;
  const within = (since: number | undefined, period: number): boolean => {
    if (since === undefined || now >= since + period) return false;
    next = Math.min(next, since + period);
    return true;
  };
  return {
    within,
    grace: (since, period) => (within(since, period) ? 'progressing' : 'degraded'),
    nextChangeAt: () => (next === Infinity ? undefined : next),
  };
}

export function newest(times: Iterable<number | undefined>): number | undefined {
  let result: number | undefined;
  for (const time of times) if (time !== undefined && (result === undefined || time > result)) result = time;
  return result;
}

export function oldest(times: Iterable<number | undefined>): number | undefined {
  let result: number | undefined;
  for (const time of times) if (time !== undefined && (result === undefined || time < result)) result = time;
  return result;
}
