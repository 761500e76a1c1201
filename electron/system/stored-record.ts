import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type * as z from 'zod/mini';
import { messageOf } from '../../shared/wording.ts';
import { errorCode } from './text-file.ts';

/**
 * A small JSON file of Masthead's own; its schema holds its version. A write replaces it whole, so a kill or a full
 * disk leaves the last one. A damaged file is moved aside, never overwritten.
 */
export class StoredRecord<T> {
  readonly #file: string;
  readonly #schema: z.ZodMiniType<T>;
  readonly #report: (problem: string) => void;
  #value: T;
  #writable = true;

  constructor(file: string, schema: z.ZodMiniType<T>, empty: T, report: (problem: string) => void) {
    this.#file = file;
    this.#schema = schema;
    this.#report = report;
    this.#value = empty;
    this.reload();
  }

  get value(): T {
    return this.#value;
  }

  /** For a file that the app and the CLI both write. */
  reload(): T {
    try {
      this.#value = this.#schema.parse(JSON.parse(readFileSync(this.#file, 'utf8')));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') this.#setAside();
    }
    return this.#value;
  }

  /** The value holds for this run even if it cannot be written. */
  save(value: T): void {
    this.#value = value;
    if (!this.#writable) return;
    try {
      mkdirSync(path.dirname(this.#file), { recursive: true, mode: 0o700 });
      writeFileAtomic.sync(this.#file, JSON.stringify(value), { mode: 0o600 });
    } catch (error) {
      this.#report(`${this.#file} could not be saved: ${messageOf(error)}`);
    }
  }

  #setAside(): void {
    const kept = `${this.#file}.damaged-${Date.now()}`;
    try {
      renameSync(this.#file, kept);
      this.#report(`${this.#file} is damaged or from a newer Masthead. It is kept as ${kept}.`);
    } catch (error) {
      this.#writable = false;
      this.#report(`${this.#file} cannot be read, and is left as it is: ${messageOf(error)}`);
    }
  }
}
