import type { ClusterReport } from '../../shared/health.ts';
import { DAY, MINUTE } from '../../shared/time.ts';
import type { StatusSpan, TimelineEntry } from '../../shared/window.ts';
import { clipped } from '../../shared/wording.ts';
import { KEPT_MS, type HistoryFiles } from './files.ts';
import { HistorySpans, type HistoryRecord } from './spans.ts';

/** How often "still running" is written: the most that a kill adds to the gap. */
const HEARTBEAT_MS = 5 * MINUTE;
/** `record` is called every minute at least; after a longer silence the machine was asleep. */
const SILENCE_MS = 2 * MINUTE;
const LONGEST_SUMMARY = 200;
const MOST_ENTRIES = 1000;

type Observed = Pick<ClusterReport, 'context' | 'status' | 'summary' | 'connection'>;

/** Status changes. Memory holds the last day; the rest is read from the files, for one context, when it is shown. */
export class History {
  readonly #recent: HistorySpans;
  readonly #files: HistoryFiles | undefined;
  #recordedAt: number | undefined;
  #writtenAt = 0;

  /** Without files, nothing is stored. */
  constructor(recent: HistorySpans, files?: HistoryFiles) {
    this.#recent = recent;
    this.#files = files;
  }

  static async open(files: HistoryFiles, now: number): Promise<History> {
    const recent = new HistorySpans();
    await files.replay(recent, now - DAY);
    return new History(recent, files);
  }

  record(clusters: readonly Observed[], now: number): void {
    if (this.#recordedAt !== undefined && now - this.#recordedAt > SILENCE_MS) this.interrupt(this.#recordedAt);
    this.#recordedAt = now;
    const { open } = this.#recent;
    const observed = clusters.filter(({ connection: { state } }) => state !== 'connecting' && state !== 'paused');
    const contexts = new Set(observed.map(({ context }) => context));
    const records: HistoryRecord[] = [
      ...observed
        .filter(({ context, status }) => open.get(context)?.status !== status)
        .map(({ context, status, summary }) => ({
          at: now,
          context,
          status,
          summary: clipped(summary, LONGEST_SUMMARY),
        })),
      ...[...open.keys()].filter((context) => !contexts.has(context)).map((context) => ({ at: now, context })),
    ];
    if (records.length === 0 && open.size > 0 && now - this.#writtenAt >= HEARTBEAT_MS) records.push({ at: now });
    if (records.length > 0) this.#write(records, now);
  }

  /** Before sleep or quitting: a gap begins. */
  interrupt(now: number): void {
    if (this.#recent.open.size > 0) this.#write([{ at: now }], now);
    this.#recent.interrupt();
    this.#files?.interrupt();
    this.#recordedAt = undefined;
  }

  strip(context: string, now: number): StatusSpan[] {
    return this.#recent.between(context, now - DAY, now).map(({ from, to, status }) => ({ from, to, status }));
  }

  /** Reads the stored days once, and gives a function for the timeline at any later time, newest first. */
  async timeline(context: string, loadedAt: number): Promise<(now: number) => TimelineEntry[]> {
    const stored = new HistorySpans();
    await this.#files?.replay(stored, loadedAt - KEPT_MS, context);
    let entries = stored.between(context, loadedAt - KEPT_MS, loadedAt);
    return (now) => {
      const recent = this.#recent.between(context, 0, now);
      const [first] = recent;
      if (first) {
        const older = entries.filter(({ from }) => from < first.from);
        const last = older.at(-1);
        // The stretch in which memory begins may have begun days before.
        if (last && last.to > first.from && last.status === first.status)
          recent[0] = { ...(older.pop() ?? last), to: first.to };
        entries = [...older, ...recent];
      }
      return entries.slice(-MOST_ENTRIES).reverse();
    };
  }

  #write(records: HistoryRecord[], now: number): void {
    for (const record of records) this.#recent.apply(record);
    this.#recent.forgetBefore(now - DAY);
    this.#writtenAt = now;
    this.#files?.append(records, now, () =>
      [...this.#recent.open].map(([context, { status, summary }]) => ({ at: now, context, status, summary })),
    );
  }
}
