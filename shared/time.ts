export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** "45 s", "12 min", "2 h 30 min", "3 h", "2 days 5 h". */
export function duration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.round(ms / SECOND))} s`;
  if (ms < 2 * HOUR) return `${Math.floor(ms / MINUTE)} min`;
  if (ms < 2 * DAY) return `${Math.floor(ms / HOUR)} h${ms % HOUR < MINUTE ? '' : ` ${duration(ms % HOUR)}`}`;
  return `${Math.floor(ms / DAY)} days${ms % DAY < HOUR ? '' : ` ${Math.floor((ms % DAY) / HOUR)} h`}`;
}

/** RFC 3339 to the second, as Kubernetes writes it. */
export function timestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');
}
