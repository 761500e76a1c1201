/**
 * History on disk: files of JSON lines, each named for its start. A file is only appended to, and only by the run that
 * made it, so neither a kill nor a full disk can spoil what is stored.
 */
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { DAY } from '../../shared/time.ts';
import { removeFile } from '../system/replace-file.ts';
import { errorCode, fileErrorText, MEGABYTE } from '../system/text-file.ts';
import { SMALLEST_CHANGE_MS, type Instant } from './clock-changes.ts';
import { CURRENT_FORMAT, FORMATS, recordLine, type FileFormat, type HistoryRecord } from './records.ts';
import type { HistorySpans } from './spans.ts';

export const SHOWN_DAYS = 30;
/** Also today, the day on which the oldest file shown began, and a day that a wrong clock made up. */
const KEPT_DAYS = SHOWN_DAYS + 3;
export const MOST_BYTES = 32 * MEGABYTE;
/** Small enough to be read without a noticeable pause. */
const FULL_BYTES = MEGABYTE / 2;

const linesOf = (records: HistoryRecord[], start: number): string =>
  records.map((record) => recordLine(record, start)).join('');

function parseLine(line: string, format: FileFormat, start: number): HistoryRecord | undefined {
  try {
    return format.read(JSON.parse(line), start);
  } catch {
    return undefined;
  }
}

export class HistoryFiles {
  readonly #folder: string;
  readonly #report: (problem: string) => void;
  /** For each file that this run made, the uptime at its start. */
  readonly #own = new Map<number, number>();
  #current: { start: number; bytes: number } | undefined;
  #savedAt: number | undefined;
  #failed = false;

  constructor(folder: string, report: (problem: string) => void) {
    this.#folder = folder;
    this.#report = report;
  }

  /** A new file also gets `others()`, the state of the contexts that have no record here, so that it needs no other. */
  append(records: HistoryRecord[], now: Instant, others: () => HistoryRecord[]): void {
    const at = now.wallTime;
    try {
      // Appending would bring back a file that someone has removed, without its header.
      if (this.#current && !existsSync(this.#fileOf(this.#current.start))) this.close();
      if (this.#current && (this.#current.bytes >= FULL_BYTES || at - this.#current.start >= DAY)) {
        this.#appendTo(this.#current, [{ type: 'running', at }]);
        this.close();
      }
      if (this.#current) this.#appendTo(this.#current, records);
      else this.#create([...this.#unsavedGap(), ...records, ...others()], now);
      this.#savedAt = at;
      this.#failed = false;
    } catch (error) {
      // The file may end in half a line now, so nothing more is added to it.
      this.close();
      this.#failed = true;
      this.#report(`History cannot be saved in ${this.#folder}: ${fileErrorText(error)}`);
    }
  }

  /** The next record begins a new file. */
  close(): void {
    this.#current = undefined;
  }

  /** Moves the files that were begun since this uptime to their place by the clock as it is set now. */
  redate(since: number, now: Instant): void {
    this.#savedAt = undefined;
    for (const [start, uptime] of [...this.#own].filter(([, begun]) => begun >= since)) {
      this.#own.delete(start);
      const corrected = this.#freeStart(Math.round(now.wallTime - (now.uptime - uptime)));
      this.#attempt('History cannot be corrected', () => renameSync(this.#fileOf(start), this.#fileOf(corrected)));
      this.#own.set(corrected, uptime);
    }
  }

  /** The files that may reach into the period, oldest first. Those dated in the future wait for their time. */
  startsBetween(from: number, now: number): number[] {
    return this.#starts()
      .filter((start) => start <= now || start === this.#current?.start)
      .filter((_, index, starts) => (starts[index + 1] ?? Infinity) >= from);
  }

  /** With `context`, the records of other contexts are passed over. */
  replay(start: number, spans: HistorySpans, context?: string): void {
    const file = this.#fileOf(start);
    const text = this.#attempt(`${file} cannot be read`, () => readFileSync(file, 'utf8')) ?? '';
    const [header = '', ...lines] = text.split('\n');
    // The last piece is empty, or a line that a kill cut short.
    if (lines.pop() === undefined && FORMATS.some((format) => format.header.startsWith(header))) return;
    const format = FORMATS.find((each) => each.header === header);
    const wanted = context === undefined ? '' : `"context":${JSON.stringify(context)}`;
    const needed = lines.filter(
      (line, index) => line.includes(wanted) || !line.includes('"context":') || index === lines.length - 1,
    );
    const records = format ? needed.map((line) => parseLine(line, format, start)) : [undefined];
    if (records.includes(undefined)) {
      this.#report(
        `${file} is damaged, or was written by a newer Masthead. It is kept, and the rest of the history is shown.`,
      );
    }
    const closed = start !== this.#current?.start;
    // A short run under a wrong clock must not cut off the real entries among which it is dated.
    if (closed && (records.at(-1)?.at ?? Infinity) < spans.lastAt - SMALLEST_CHANGE_MS) return;
    for (const record of records) if (record) spans.apply(record);
    if (format && closed) spans.endFile(format.abruptEnd);
  }

  #appendTo(current: { start: number; bytes: number }, records: HistoryRecord[]): void {
    const text = linesOf(records, current.start);
    appendFileSync(this.#fileOf(current.start), text);
    current.bytes += Buffer.byteLength(text);
  }

  #create(records: HistoryRecord[], { wallTime, uptime }: Instant): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const start = this.#freeStart(wallTime);
    const text = `${CURRENT_FORMAT.header}\n${linesOf(records, start)}`;
    appendFileSync(this.#fileOf(start), text, { flag: 'ax', mode: 0o600 });
    this.#current = { start, bytes: 0 };
    this.#own.set(start, uptime + start - wallTime);
    this.#prune(start);
  }

  #unsavedGap(): HistoryRecord[] {
    return this.#failed && this.#savedAt !== undefined ? [{ type: 'gap', at: this.#savedAt, reason: 'not-saved' }] : [];
  }

  #freeStart(wanted: number): number {
    return existsSync(this.#fileOf(wanted)) ? this.#freeStart(wanted + 1) : wanted;
  }

  #fileOf(start: number): string {
    return path.join(this.#folder, `${start}.jsonl`);
  }

  #starts(): number[] {
    try {
      return readdirSync(this.#folder)
        .filter((name) => /^\d+\.jsonl$/.test(name))
        .map(parseFloat)
        .sort((a, b) => a - b);
    } catch {
      // A folder that cannot be listed cannot be written either, which is reported.
      return [];
    }
  }

  /** Counts the days that have a file, and not the age of files, which a wrong clock can make anything. */
  #prune(newest: number): void {
    const days = new Set<number>();
    let bytes = 0;
    for (const start of this.#starts().reverse()) {
      if (start <= newest) days.add(Math.floor(start / DAY));
      this.#attempt('Old history cannot be removed', () => {
        bytes += statSync(this.#fileOf(start)).size;
        if (start === newest || (days.size <= KEPT_DAYS && bytes <= MOST_BYTES - FULL_BYTES)) return;
        removeFile(this.#fileOf(start));
        this.#own.delete(start);
      });
    }
  }

  /** A file that is gone is no problem. */
  #attempt<T>(problem: string, action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.#report(`${problem}: ${fileErrorText(error)}`);
      return undefined;
    }
  }
}
