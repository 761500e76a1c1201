import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { withoutSecrets } from '../../shared/redact.ts';
import { timestamp } from '../../shared/time.ts';
import { clipped, plainLine } from '../../shared/wording.ts';
import { MEGABYTE } from './text-file.ts';

const FULL_BYTES = MEGABYTE / 2;
const LONGEST_LINE = 4000;

function linesOf(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split('\n').filter(Boolean);
  } catch {
    return [];
  }
}

/** Two files of half a megabyte: the one being written, and the one before. */
export class Log {
  readonly file: string;

  constructor(folder: string) {
    this.file = path.join(folder, 'masthead.log');
  }

  write(message: string): void {
    const line = `${timestamp(Date.now())} ${clipped(plainLine(withoutSecrets(message)), LONGEST_LINE)}\n`;
    try {
      mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
      if ((statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) > FULL_BYTES)
        renameSync(this.file, `${this.file}.1`);
      appendFileSync(this.file, line, { mode: 0o600 });
    } catch {
      // There is nowhere left to say so, and monitoring matters more than its log.
    }
  }

  /** Reaches into the older file, since the newer one is nearly empty just after a rotation. */
  tail(lines: number): string[] {
    return [`${this.file}.1`, this.file].flatMap(linesOf).slice(-lines);
  }
}
