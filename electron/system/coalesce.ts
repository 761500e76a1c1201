/** Costly work, such as a menu of 300 clusters, may take no more than a twentieth of the thread. */
const REST_TIMES_COST = 20;

/** Runs `work` as soon as the present task is done, and then at most once in `restMs`, however often it is asked. */
export function coalesce(work: () => void, restMs: number): () => void {
  let restUntil = 0;
  let waiting = false;
  const run = (): void => {
    const started = performance.now();
    waiting = false;
    work();
    restUntil = started + Math.max(restMs, REST_TIMES_COST * (performance.now() - started));
  };
  return () => {
    if (!waiting) setTimeout(run, Math.max(0, restUntil - performance.now()));
    waiting = true;
  };
}
