import os from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { DAY, MINUTE, SECOND } from '../../shared/time.ts';
import type { GapReason, PastState, StatusSpan, TimelineEntry } from '../../shared/window.ts';
import { ClockChanges, type Instant } from './clock-changes.ts';
import { SHOWN_DAYS, type HistoryFiles } from './files.ts';
import { causesOf, pastStateOf, type RecordedCluster } from './past-state.ts';
import { recordOf, type HistoryRecord } from './records.ts';
import { HistorySpans, type Span } from './spans.ts';
import { WriteBudget } from './write-budget.ts';

/** How often "still running" is written: the most that a kill adds to the gap. */
const HEARTBEAT_MS = 5 * MINUTE;
/** `record` is called at least once a minute, so after this long without a call Masthead was frozen. */
const SILENCE_MS = 2 * MINUTE;
const MOST_ENTRIES = 1000;
const REMOVED: PastState = { status: 'gap', reason: 'not-in-kubeconfig' };

const systemInstant = (): Instant => ({ wallTime: Date.now(), uptime: os.uptime() * SECOND });

/** `recent` takes over where it begins. The stretch in which it begins may have begun days before. */
function joined(stored: readonly Span[], recent: readonly Span[]): Span[] {
  const [first, ...rest] = recent;
  if (!first) return [...stored];
  const older = stored.filter(({ from }) => from < first.from);
  const last = older.pop();
  if (!last) return [...recent];
  if (isDeepStrictEqual(last.state, first.state)) return [...older, { ...last, to: first.to }, ...rest];
  return [...older, { ...last, to: first.from }, ...recent];
}

/** Each context's status and its causes over time. Memory holds the last day; a timeline reads the rest from the files. */
export class History {
  readonly #files: HistoryFiles | undefined;
  readonly #now: () => Instant;
  readonly #clockChanges = new ClockChanges();
  readonly #budget = new WriteBudget();
  #recent: HistorySpans;
  /** The last call of `record`, unless a gap for all contexts has begun since. */
  #recorded: Instant | undefined;
  #writtenAt = 0;

  /** Without files, nothing is stored. */
  constructor(recent: HistorySpans, files?: HistoryFiles, now = systemInstant) {
    this.#recent = recent;
    this.#files = files;
    this.#now = now;
  }

  static open(files: HistoryFiles, now = systemInstant): History {
    const history = new History(new HistorySpans(), files, now);
    history.#load(files, now().wallTime);
    return history;
  }

  /** Takes every context that there is, so not before the kubeconfig has been read. */
  record(clusters: readonly RecordedCluster[]): void {
    const now = this.#catchUp();
    const at = now.wallTime;
    // One record for all, since hundreds of contexts connect at each start and each wake.
    if (!this.#recorded && this.#recent.contexts.length > 0)
      this.#write([{ type: 'gap', at, reason: 'connecting' }], now);
    this.#recorded = now;

    const records = [...this.#changes(clusters, now), ...this.#removals(clusters, at)];
    if (records.length > 0) this.#write(records, now);
    else if (clusters.length > 0 && now.uptime - this.#writtenAt >= HEARTBEAT_MS)
      this.#write([{ type: 'running', at }], now);
  }

  /** Begins a gap for all contexts, which the next `record` ends. */
  interrupt(reason: GapReason): void {
    this.#beginGap(reason, this.#catchUp());
  }

  /** The last 24 hours, oldest first, without the gaps. */
  strip(context: string, now: number): StatusSpan[] {
    const strip: StatusSpan[] = [];
    for (const { from, to, state } of this.#recent.between(context, now - DAY, now)) {
      const last = strip.at(-1);
      if (last?.to === from && last.status === state.status) last.to = to;
      else if (state.status !== 'gap') strip.push({ from, to, status: state.status });
    }
    return strip;
  }

  /** Reads the stored days once, and gives a function for the timeline at any later time, newest first. */
  async timeline(context: string): Promise<() => TimelineEntry[]> {
    const loadedAt = this.#now().wallTime;
    const from = loadedAt - SHOWN_DAYS * DAY;
    const stored = new HistorySpans();
    for (const start of this.#files?.startsBetween(from, loadedAt) ?? []) {
      this.#files?.replay(start, stored, context);
      await nextTurn();
    }
    let spans = stored.between(context, from, loadedAt);
    return () => {
      spans = joined(spans, this.#recent.between(context, from, this.#now().wallTime)).slice(-MOST_ENTRIES);
      return spans.map(({ state, ...times }) => ({ ...times, ...state })).reverse();
    };
  }

  #load(files: HistoryFiles, now: number): void {
    this.#recent = new HistorySpans();
    for (const start of files.startsBetween(now - DAY, now)) files.replay(start, this.#recent);
  }

  /** Accounts for what has happened to time itself since the last call. */
  #catchUp(): Instant {
    const now = this.#now();
    const last = this.#recorded;
    if (last && now.uptime - last.uptime > SILENCE_MS) this.#beginGap('frozen', last);
    const change = this.#clockChanges.detect(now);
    if (change && this.#files) {
      // The old file must end at this very moment by the old clock, or the corrected files would not meet.
      if (last && this.#recorded)
        this.#beginGap('clock-changed', { ...now, wallTime: Math.round(last.wallTime + now.uptime - last.uptime) });
      this.#files.redate(change.wrongSince, now);
      this.#load(this.#files, now.wallTime);
    }
    return now;
  }

  #beginGap(reason: GapReason, now: Instant): void {
    if (this.#recent.contexts.length > 0) this.#write([{ type: 'gap', at: now.wallTime, reason }], now);
    this.#files?.close();
    this.#recorded = undefined;
  }

  #changes(clusters: readonly RecordedCluster[], { wallTime, uptime }: Instant): HistoryRecord[] {
    return clusters.flatMap((cluster) => {
      const { context } = cluster;
      const [before, after] = [this.#recent.latest(context), pastStateOf(cluster)];
      if (before && causesOf(before) === causesOf(after)) return [];
      if (!this.#budget.spend(context, before, after, clusters.length, uptime)) return [];
      return [recordOf(context, after, wallTime)];
    });
  }

  #removals(clusters: readonly RecordedCluster[], at: number): HistoryRecord[] {
    const present = new Set(clusters.map(({ context }) => context));
    const removed = this.#recent.contexts.filter((context) => !present.has(context) && !this.#isRemoved(context));
    for (const context of removed) this.#budget.forget(context);
    return removed.map((context) => recordOf(context, REMOVED, at));
  }

  #isRemoved(context: string): boolean {
    return isDeepStrictEqual(this.#recent.latest(context), REMOVED);
  }

  #write(records: HistoryRecord[], now: Instant): void {
    for (const record of records) this.#recent.apply(record);
    this.#recent.forgetBefore(now.wallTime - DAY);
    this.#writtenAt = now.uptime;
    this.#files?.append(records, now, () => {
      const written = new Set(records.map((record) => record.type !== 'running' && record.context));
      return this.#recent.contexts.flatMap((context) => {
        const state = this.#recent.latest(context);
        const worthRepeating = state && (state.status !== 'gap' || state.reason === 'not-monitored');
        return worthRepeating && !written.has(context) ? [recordOf(context, state, now.wallTime)] : [];
      });
    });
  }
}
