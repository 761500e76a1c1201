import { EMPTY_ALERT_MEMORY } from '../../shared/alerts.ts';
import type { Settings } from '../../shared/settings.ts';
import { messageOf } from '../../shared/wording.ts';
import { AlertRunner, unsavedMemory, type WatchedFleet } from '../alerts/alert-runner.ts';
import { showThroughHelper } from '../notify/helper-notification.ts';
import { systemClock } from '../system/clock.ts';

/** `masthead watch --notify`: the app's rules, without its snoozes. Returns the way to stop. */
export function notifyOnChanges(
  fleet: WatchedFleet,
  settings: () => Settings,
  report: (problem: string) => void,
): () => void {
  const runner = new AlertRunner({
    clock: systemClock,
    fleet,
    settings,
    memory: unsavedMemory(EMPTY_ALERT_MEMORY),
    send: (alert) => {
      showThroughHelper(alert).catch((error: unknown) =>
        report(`A notification could not be shown: ${messageOf(error)}`),
      );
    },
  });
  runner.look();
  return () => runner.close();
}
