import { powerMonitor } from 'electron';
import { MINUTE, SECOND } from '../../../shared/time.ts';

/** A sleep that is called off may end with no `resume`, and the icon would never be updated again. */
const WAKE_CHECK_MS = MINUTE;

export function watchSleep(sleep: () => void, wake: () => void): void {
  let wakeCheck: NodeJS.Timeout | undefined;
  const resume = (): void => {
    clearInterval(wakeCheck);
    wake();
  };
  powerMonitor.on('resume', resume).on('suspend', () => {
    clearInterval(wakeCheck);
    wakeCheck = setInterval(() => {
      // Timers also run while macOS wakes for a moment with its lid shut; only input shows that someone is there.
      if (powerMonitor.getSystemIdleTime() * SECOND < WAKE_CHECK_MS / 2) resume();
    }, WAKE_CHECK_MS);
    sleep();
  });
}
