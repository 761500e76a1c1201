export interface Timer {
  /** Starts the wait again from now. */
  restart(): void;
  cancel(): void;
}

/** The engine reads time only through this, so that a test can run a day in a moment. */
export interface Clock {
  /** Monotonic milliseconds, for every wait and age. It may stand still while the machine sleeps. */
  now(): number;
  /** Milliseconds since 1970, for what is stored, shown or compared with an expiry date. It can jump either way. */
  wallTime(): number;
  after(ms: number, run: () => void): Timer;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  wallTime: () => Date.now(),
  after(ms, run) {
    const timeout = setTimeout(run, Math.max(0, ms));
    return { restart: () => void timeout.refresh(), cancel: () => clearTimeout(timeout) };
  },
};

/** Ends early, without an error, when `signal` aborts. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const end = (): void => {
      timer.cancel();
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = clock.after(ms, end);
    signal?.addEventListener('abort', end);
  });
}
