import pLimit from 'p-limit';
import { sleep, type Clock } from './clock.ts';

export type Limiter = <T>(work: () => Promise<T>, clock: Clock) => Promise<T>;

/** Lets a few pieces of work run at once. One that hangs goes on, but gives up its place, so it delays no other. */
export function limitConcurrency(atOnce: number, longestTurnMs: number): Limiter {
  const limit = pLimit(atOnce);
  return (work, clock) =>
    new Promise((resolve) => {
      void limit(() => {
        const settled = new AbortController();
        resolve(work().finally(() => settled.abort()));
        return sleep(clock, longestTurnMs, settled.signal);
      });
    });
}
