import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

/** Lets a few pieces of work run at once. One that hangs goes on, but gives up its place, so it delays no other. */
export function limitConcurrency(atOnce: number, longestTurnMs: number): <T>(work: () => Promise<T>) => Promise<T> {
  const limit = pLimit(atOnce);
  return (work) =>
    new Promise((resolve) => {
      void limit(() => {
        const done = work();
        resolve(done);
        return Promise.race([done.catch(() => undefined), sleep(longestTurnMs, undefined, { ref: false })]);
      });
    });
}
