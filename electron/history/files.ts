/**
 * History on disk: one file of JSON lines for each unbroken stretch of running, named for its start. Files are only
 * appended to, and only by the run that made them, so neither a kill nor a full disk can spoil what is stored.
 */
import { appendFileSync, mkdirSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod/mini';
import { DAY } from '../../shared/time.ts';
import { messageOf } from '../../shared/wording.ts';
import type { HistoryRecord, HistorySpans } from './spans.ts';
import { errorCode, MEGABYTE } from '../system/text-file.ts';

export const KEPT_MS = 30 * DAY;
export const MOST_BYTES = 32 * MEGABYTE;
/** Small enough to be read without a noticeable pause. */
const FULL_BYTES = MEGABYTE / 2;
const HEADER = '{"version":1}';

const recordSchema: z.ZodMiniType<HistoryRecord> = z.object({
  at: z.number(),
  context: z.optional(z.string()),
  status: z.optional(z.enum(['healthy', 'progressing', 'degraded', 'critical', 'unknown'])),
  summary: z.optional(z.string()),
});

function parseRecord(line: string): HistoryRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

export class HistoryFiles {
  readonly #folder: string;
  readonly #report: (problem: string) => void;
  #current: { file: string; from: number; bytes: number } | undefined;
  #lastName = 0;

  constructor(folder: string, report: (problem: string) => void) {
    this.#folder = folder;
    this.#report = report;
  }

  /** A new file begins with `present()`, the status of every context, so that it needs no other. */
  append(records: HistoryRecord[], now: number, present: () => HistoryRecord[]): void {
    const lines = (some: HistoryRecord[]): string => some.map((record) => `${JSON.stringify(record)}\n`).join('');
    try {
      if (this.#current) {
        const text = lines(records);
        appendFileSync(this.#current.file, text);
        this.#current.bytes += Buffer.byteLength(text);
        if (this.#current.bytes < FULL_BYTES && now - this.#current.from < DAY) return;
      }
      this.#lastName = Math.max(now, this.#lastName + 1);
      const file = path.join(this.#folder, `${this.#lastName}.jsonl`);
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      appendFileSync(file, `${HEADER}\n${lines(present())}`, { flag: 'ax', mode: 0o600 });
      this.#current = { file, from: now, bytes: 0 };
      void this.#prune(now);
    } catch (error) {
      // The file may end in half a line now, so nothing more is added to it.
      this.interrupt();
      this.#report(`History cannot be saved in ${this.#folder}: ${errorCode(error) ?? messageOf(error)}`);
    }
  }

  interrupt(): void {
    this.#current = undefined;
  }

  /** Replays what may reach past `from`; with `context`, only its records. The file being written is left open. */
  async replay(spans: HistorySpans, from: number, context?: string): Promise<void> {
    const starts = await this.#starts();
    const wanted = context === undefined ? '' : `"context":${JSON.stringify(context)}`;
    for (const start of starts.filter((_, index) => (starts[index + 1] ?? Infinity) >= from)) {
      const file = this.#fileOf(start);
      // The last piece is empty, or a line that a kill cut short.
      const [header = '', ...lines] = (await this.#read(file)).split('\n');
      const finished = lines.pop() !== undefined;
      const needed = lines.filter((line, index) => line.includes(wanted) || index === lines.length - 1);
      const records =
        header === (finished ? HEADER : HEADER.slice(0, header.length)) ? needed.map(parseRecord) : [undefined];
      if (records.includes(undefined))
        this.#report(`${file} is damaged or from a newer Masthead. It is kept, and the rest of the history is shown.`);
      for (const record of records) if (record) spans.apply(record);
      if (file !== this.#current?.file) spans.interrupt();
    }
  }

  async #read(file: string): Promise<string> {
    try {
      return await readFile(file, 'utf8');
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.#report(`${file} cannot be read: ${messageOf(error)}`);
      return '';
    }
  }

  #fileOf(start: number): string {
    return path.join(this.#folder, `${start}.jsonl`);
  }

  async #starts(): Promise<number[]> {
    // A folder that cannot be listed cannot be written either, which is reported.
    const names = await readdir(this.#folder).catch(() => []);
    return names
      .filter((name) => /^\d+\.jsonl$/.test(name))
      .map(parseFloat)
      .sort((a, b) => a - b);
  }

  async #prune(now: number): Promise<void> {
    let bytes = 0;
    for (const start of (await this.#starts()).reverse()) {
      try {
        bytes += (await stat(this.#fileOf(start))).size;
        // A file spans a day at most.
        if (start + DAY < now - KEPT_MS || bytes > MOST_BYTES) await rm(this.#fileOf(start));
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') this.#report(`Old history cannot be removed: ${messageOf(error)}`);
      }
    }
  }
}
