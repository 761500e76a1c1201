import { MINUTE, SECOND } from '../../shared/time.ts';

export interface Instant {
  wallTime: number;
  /** Milliseconds since the machine started. It counts sleep and ignores the clock's setting, which tells the two apart. */
  uptime: number;
}

export const SMALLEST_CHANGE_MS = 30 * SECOND;
/** As between logging in and the first answer from a time server. */
const BRIEF_MS = 10 * MINUTE;

/** Notices when the wall clock is set, and works out since when it had been wrong. */
export class ClockChanges {
  /** Each setting of the clock in this run, as the time at which it says that the machine started. */
  readonly #settings: { bootTime: number; since: number }[] = [];

  /** `wrongSince` is an uptime: the present one, if there is no telling which setting is right. */
  detect({ wallTime, uptime }: Instant): { wrongSince: number } | undefined {
    const bootTime = wallTime - uptime;
    const last = this.#settings.at(-1);
    const same = this.#settings.findLast((setting) => Math.abs(setting.bootTime - bootTime) < SMALLEST_CHANGE_MS);
    if (!same) {
      const since = last && uptime - last.since < BRIEF_MS ? last.since : uptime;
      this.#settings.push({ bootTime, since });
      return last && { wrongSince: since };
    }
    // Small corrections must not add up to a change.
    same.bootTime = bootTime;
    const [firstWrong] = this.#settings.splice(this.#settings.indexOf(same) + 1);
    return firstWrong && { wrongSince: firstWrong.since };
  }
}
