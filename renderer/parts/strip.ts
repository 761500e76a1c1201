import { severity, type Status } from '../../shared/health.ts';
import { DAY, duration } from '../../shared/time.ts';
import type { StatusSpan } from '../../shared/window.ts';

/** The worst status in each equal slice of the last 24 hours, oldest first; `gap` where history has none. */
export function slices(spans: readonly StatusSpan[], now: number, count: number): (Status | 'gap')[] {
  const result = new Array<Status | 'gap'>(count).fill('gap');
  const place = (time: number): number => ((time - now + DAY) * count) / DAY;
  for (const { from, to, status } of spans) {
    const first = Math.min(count - 1, Math.floor(place(from)));
    // A span that has only just begun has no length yet, and still shows.
    const end = Math.min(count, Math.max(first + 1, Math.ceil(place(to))));
    for (let index = Math.max(0, first); index < end; index++) {
      const held = result[index] ?? 'gap';
      if (held === 'gap' || severity(status) > severity(held)) result[index] = status;
    }
  }
  return result;
}

/** "Last 24 hours: critical 12 min, healthy 9 h". */
export function stripWords(spans: readonly StatusSpan[], now: number): string {
  const totals = new Map<Status, number>();
  for (const { from, to, status } of spans) {
    if (to > now - DAY) totals.set(status, (totals.get(status) ?? 0) + to - Math.max(from, now - DAY));
  }
  const parts = [...totals]
    .sort(([a], [b]) => severity(b) - severity(a))
    .map(([status, total]) => `${status} ${duration(total)}`);
  return `Last 24 hours: ${parts.join(', ') || 'not monitored'}`;
}
