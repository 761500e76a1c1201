import type { Status } from '../../shared/health.ts';
import type { TimelineEntry } from '../../shared/window.ts';

/** With a status, a context changed to it. With only a context, it is no longer observed. With neither, "still running". */
export interface HistoryRecord {
  at: number;
  context?: string;
  status?: Status;
  summary?: string;
}

/** Records, replayed in order into stretches of one status a context. */
export class HistorySpans {
  readonly #spans = new Map<string, TimelineEntry[]>();
  readonly #open = new Map<string, TimelineEntry>();
  #lastAt = 0;

  /** The stretches that are still going on. */
  get open(): ReadonlyMap<string, TimelineEntry> {
    return this.#open;
  }

  apply({ at, context, status, summary = '' }: HistoryRecord): void {
    this.#lastAt = at;
    if (context === undefined) return;
    this.#end(context);
    if (!status) return;
    const spans = this.#spans.get(context) ?? [];
    this.#spans.set(context, spans);
    let span = spans.at(-1);
    // A clock that was set back must not make stretches overlap.
    const from = Math.max(at, span?.to ?? at);
    if (span?.to !== from || span.status !== status) spans.push((span = { from, to: from, status, summary }));
    this.#open.set(context, span);
  }

  /** Nothing is known after the last record: sleep, a quit or a kill. */
  interrupt(): void {
    for (const context of this.#open.keys()) this.#end(context);
  }

  /** Oldest first, cut to the period. */
  between(context: string, from: number, now: number): TimelineEntry[] {
    const open = this.#open.get(context);
    return (this.#spans.get(context) ?? [])
      .map((span) => ({
        ...span,
        from: Math.max(span.from, from),
        to: span === open ? Math.max(now, span.from) : span.to,
      }))
      .filter((span) => span.to >= span.from);
  }

  forgetBefore(time: number): void {
    for (const [context, spans] of this.#spans) {
      const kept = spans.filter((span) => span.to >= time || span === this.#open.get(context));
      if (kept.length > 0) this.#spans.set(context, kept);
      else this.#spans.delete(context);
    }
  }

  #end(context: string): void {
    const span = this.#open.get(context);
    if (span) span.to = Math.max(span.from, this.#lastAt);
    this.#open.delete(context);
  }
}
