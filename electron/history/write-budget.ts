import { severity } from '../../shared/health.ts';
import { DAY, SECOND } from '../../shared/time.ts';
import type { PastState } from '../../shared/window.ts';
import { MEGABYTE } from '../system/text-file.ts';

/** Shared equally by the contexts. Each can save up one day's share. */
const BYTES_A_DAY = 3 * MEGABYTE;
const LARGEST_SHARE = MEGABYTE / 4;
/** A spreading outage has new findings every second. */
const BETWEEN_CAUSES_MS = 30 * SECOND;

interface Account {
  /** The time by which all that was written is paid for. */
  paidAt: number;
  causesChangedAt: number;
}

/** Makes a context that keeps changing wait, so that a day of mass outage does not push out the month before it. */
export class WriteBudget {
  readonly #accounts = new Map<string, Account>();

  /** Whether the change may be written now. If so, it is paid for. */
  spend(context: string, before: PastState | undefined, after: PastState, contexts: number, uptime: number): boolean {
    if (!before || before.status === 'gap' || after.status === 'gap') return true;
    const account = this.#accounts.get(context) ?? { paidAt: uptime, causesChangedAt: -Infinity };
    const debtMs = Math.max(0, account.paidAt - uptime);
    if (after.status === before.status) {
      // The other half is kept for changes of status.
      if (debtMs > DAY / 2 || uptime - account.causesChangedAt < BETWEEN_CAUSES_MS) return false;
      account.causesChangedAt = uptime;
    } else if (severity(after.status) < severity(before.status) && debtMs > DAY) {
      // Only a change for the better waits, so no outage is left out.
      return false;
    }
    const bytes = Buffer.byteLength(JSON.stringify([context, after]));
    account.paidAt = uptime + debtMs + (DAY * bytes) / Math.min(LARGEST_SHARE, BYTES_A_DAY / contexts);
    this.#accounts.set(context, account);
    return true;
  }

  forget(context: string): void {
    this.#accounts.delete(context);
  }
}
