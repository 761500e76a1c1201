import { setImmediate as turn } from 'node:timers/promises';
import type { Clock } from '../../electron/system/clock.ts';

export type FakeClock = ReturnType<typeof fakeClock>;

/** A clock that moves only when told. The wall time moves with it, and can also be set by itself. */
export function fakeClock(startsAt = new Date(2027, 0, 4, 12).getTime()) {
  let now = 1_000_000;
  let wallOffset = startsAt - now;
  const timers = new Set<{ at: number; run: () => void }>();
  // The engine adds jitter to its waits, which must be the same in every run too.
  let random = Number(process.env.SEED ?? 1);
  Math.random = () => (random = (Math.imul(random, 1664525) + 1013904223) >>> 0) / 2 ** 32;

  const clock: Clock = {
    now: () => now,
    wallTime: () => Math.floor(now + wallOffset),
    after(ms, run) {
      // Like Node's, a timer takes at least a millisecond, so a loop of them cannot stop time.
      const timer = { at: now + Math.max(1, ms), run };
      timers.add(timer);
      return {
        restart: () => void (timer.at = now + Math.max(1, ms)),
        cancel: () => void timers.delete(timer),
      };
    },
  };

  return {
    ...clock,
    pendingTimers: () => timers.size,
    setWallTime: (time: number) => void (wallOffset = time - now),
    /** Runs each timer that falls due, in order, and lets the promises that it settles run too. */
    async advance(ms: number) {
      const end = now + ms;
      for (;;) {
        await turn();
        let next;
        for (const timer of timers) if (timer.at <= end && (!next || timer.at < next.at)) next = timer;
        if (!next) break;
        timers.delete(next);
        now = next.at;
        next.run();
      }
      now = end;
    },
  };
}
