import { isDeepStrictEqual } from 'node:util';
import type { GapReason, PastState } from '../../shared/window.ts';
import { SMALLEST_CHANGE_MS } from './clock-changes.ts';
import type { HistoryRecord } from './records.ts';

export interface Span {
  from: number;
  to: number;
  state: PastState;
}

/** These gaps are the context's own, and go on through sleep and restarts. */
const LASTING: readonly GapReason[] = ['not-monitored', 'not-in-kubeconfig'];

const isGap = (state: PastState, ...reasons: readonly GapReason[]): boolean =>
  state.status === 'gap' && reasons.includes(state.reason);

/** Records, replayed in order into stretches that follow each other without a break. A context's last has no end. */
export class HistorySpans {
  readonly #changes = new Map<string, { from: number; state: PastState }[]>();
  #lastAt = 0;

  get contexts(): string[] {
    return [...this.#changes.keys()];
  }

  /** The time of the last record. */
  get lastAt(): number {
    return this.#lastAt;
  }

  latest(context: string): PastState | undefined {
    return this.#changes.get(context)?.at(-1)?.state;
  }

  apply(record: HistoryRecord): void {
    this.#lastAt = record.at;
    if (record.type === 'running') return;
    if (record.type === 'status') {
      const { context, at, status, summary, findings, unlisted } = record;
      this.#begin(context, at, { status, summary, findings, unlisted });
    } else if (record.context === undefined) {
      this.#beginGaps(record.reason, (state) => !isGap(state, ...LASTING));
    } else {
      this.#begin(record.context, record.at, { status: 'gap', reason: record.reason });
    }
  }

  /** Nothing is known after the last record. A gap that a record has already explained keeps its reason. */
  endFile(reason: GapReason): void {
    this.#beginGaps(reason, (state) => state.status !== 'gap' || isGap(state, 'connecting'));
  }

  /** Oldest first, cut to the period. */
  between(context: string, from: number, now: number): Span[] {
    return (this.#changes.get(context) ?? [])
      .map((change, index, all) => ({
        from: Math.max(change.from, from),
        to: all[index + 1]?.from ?? Math.max(now, change.from),
        state: change.state,
      }))
      .filter((span) => span.to >= span.from);
  }

  forgetBefore(time: number): void {
    for (const [context, changes] of this.#changes) {
      const ongoing = changes.findLastIndex(({ from }) => from < time);
      if (ongoing > 0) changes.splice(0, ongoing);
      if (changes.every(({ from, state }) => from < time && isGap(state, 'not-in-kubeconfig')))
        this.#changes.delete(context);
    }
  }

  #beginGaps(reason: GapReason, applies: (state: PastState) => boolean): void {
    for (const context of this.#changes.keys()) {
      const state = this.latest(context);
      if (state && applies(state)) this.#begin(context, this.#lastAt, { status: 'gap', reason });
    }
  }

  #begin(context: string, at: number, state: PastState): void {
    const changes = this.#changes.get(context) ?? [];
    this.#changes.set(context, changes);
    // Where the clock was set back, the new record wins. A step too small to be noticed must not erase an entry.
    const lastFrom = changes.at(-1)?.from ?? at;
    const from = lastFrom - at < SMALLEST_CHANGE_MS ? Math.max(at, lastFrom) : at;
    // A gap of no length is dropped.
    changes.length =
      changes.findLastIndex((it) => it.from < from || (it.from === from && it.state.status !== 'gap')) + 1;
    if (!isDeepStrictEqual(changes.at(-1)?.state, state)) changes.push({ from, state });
  }
}
