import { readFileSync, renameSync } from 'node:fs';
import type * as z from 'zod/mini';
import { replaceFile } from './replace-file.ts';
import { errorCode, fileErrorText } from './text-file.ts';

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
    this.#writable = true;
    try {
      this.#parse(readFileSync(this.#file, 'utf8'));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') {
        // Its contents may be sound, and saving would replace them.
        this.#writable = false;
        this.#report(`${this.#file} cannot be read, so changes to it will not be saved: ${fileErrorText(error)}`);
      }
    }
    return this.#value;
  }

  /** The value holds for this run even if it cannot be written. */
  save(value: T): void {
    this.#value = value;
    if (!this.#writable) return;
    try {
      replaceFile(this.#file, JSON.stringify(value));
    } catch (error) {
      this.#report(`${this.#file} could not be saved: ${fileErrorText(error)}`);
    }
  }

  #parse(text: string): void {
    try {
      this.#value = this.#schema.parse(JSON.parse(text));
    } catch {
      const kept = `${this.#file}.damaged-${Date.now()}`;
      renameSync(this.#file, kept);
      this.#report(`${this.#file} is damaged, or was written by a newer Masthead. It has been moved to ${kept}.`);
    }
  }
}
