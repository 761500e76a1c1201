import { MINUTE, SECOND } from '../../shared/time.ts';

/** Events tend to follow a finding within seconds, so the first waits are short. */
const FIRST_WAIT = 3 * SECOND;
const LONGEST_WAIT = 15 * SECOND;
/** A refusal is unlikely to end soon, and each one lands in the cluster's audit log. */
const WAIT_AFTER_ERROR = MINUTE;

/** Calls `read` now, and again after each answer, until the returned function is called. It answers whether it worked. */
export function keepRefreshing(read: () => Promise<boolean>): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;

  async function run(wait: number): Promise<void> {
    const worked = await read();
    if (!stopped)
      timer = setTimeout(() => void run(Math.min(2 * wait, LONGEST_WAIT)), worked ? wait : WAIT_AFTER_ERROR);
  }

  void run(FIRST_WAIT);
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
