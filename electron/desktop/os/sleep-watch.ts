import { powerMonitor } from 'electron';
import { MINUTE, SECOND } from '../../../shared/time.ts';

/** A sleep that is called off may end with no `resume`, and the icon would show old news for good. */
const DOUBT_MS = MINUTE;

export function watchSleep(sleep: () => void, wake: () => void): void {
  let doubt: NodeJS.Timeout | undefined;
  const resume = (): void => {
    clearInterval(doubt);
    wake();
  };
  powerMonitor.on('resume', resume).on('suspend', () => {
    clearInterval(doubt);
    doubt = setInterval(() => {
      // Timers also run while macOS wakes for a moment with its lid shut; only input shows that someone is there.
      if (powerMonitor.getSystemIdleTime() * SECOND < DOUBT_MS / 2) resume();
    }, DOUBT_MS);
    sleep();
  });
}
