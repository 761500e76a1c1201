import { InputError } from '../../shared/input-error.ts';

export const CUT_SHORT = 'so the dump seems to be cut short';
export const DEEPEST_NESTING = 100;

/** A part of a file, which can still say where in the file it stands. */
export interface TextRange {
  file: string;
  start: number;
  end: number;
}

/** A parsed value, and where it begins. */
export interface Document {
  value: unknown;
  range: TextRange;
}

export function textOf({ file, start, end }: TextRange): string {
  return file.slice(start, end);
}

export function errorIn({ file, start }: TextRange, problem: string, linesFurther = 0): InputError {
  let line = 1 + linesFurther;
  for (let at = file.indexOf('\n'); at >= 0 && at < start; at = file.indexOf('\n', at + 1)) line += 1;
  return new InputError(`line ${line}: ${problem}`);
}

/** Cuts before each match of `boundary` that leaves a piece of at least `shortest` characters. */
export function* cutBefore(range: TextRange, boundary: RegExp, shortest = 1): Generator<TextRange> {
  let { start } = range;
  for (const { index } of textOf(range).matchAll(boundary)) {
    const end = range.start + index;
    if (end - start < shortest) continue;
    yield { ...range, start, end };
    start = end;
  }
  yield { ...range, start };
}
