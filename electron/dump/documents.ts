/** Finds the JSON and YAML documents in a file, one at a time. */
import { CUT_SHORT, DEEPEST_NESTING, errorIn, textOf, type Document, type TextRange } from './text-range.ts';

const LOG_START = /^==== START (logs for .*) ====\r?$|^Cluster info dumped to .*/gm;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/** `kubectl cluster-info dump` prints every container's log between its lists, and a log may hold anything. */
function* outsideLogs(file: string): Generator<TextRange> {
  const marker = new RegExp(LOG_START);
  let start = 0;
  for (let found = marker.exec(file); found; found = marker.exec(file)) {
    yield { file, start, end: found.index };
    if (found[1] !== undefined) {
      const closing = `==== END ${found[1]} ====`;
      const closedAt = file.indexOf(closing, marker.lastIndex);
      if (closedAt < 0)
        throw errorIn({ file, start: found.index, end: file.length }, `this log never ends, ${CUT_SHORT}`);
      marker.lastIndex = closedAt + closing.length;
    }
    start = marker.lastIndex;
  }
  yield { file, start, end: file.length };
}

/** Where the object or array at the start of `passage` ends. kubectl prints one after another, with no separator. */
function endOfJson(range: TextRange): number {
  const { file, start, end } = range;
  let depth = 0;
  for (let at = start; at < end; at++) {
    const code = file.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < end && file.charCodeAt(at) !== QUOTE; at++) if (file.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === 0x7b || code === 0x5b) {
      if (++depth > DEEPEST_NESTING) {
        throw errorIn({ ...range, start: at }, `nesting is deeper than the limit of ${DEEPEST_NESTING}`);
      }
    } else if ((code === 0x7d || code === 0x5d) && --depth === 0) return at + 1;
  }
  throw errorIn({ ...range, start: end - 1 }, `the JSON stops before its last bracket, ${CUT_SHORT}`);
}

/** What is not JSON is left to the YAML parser, which reads more, and says where a mistake is. */
function parsedJson(range: TextRange): unknown {
  try {
    return JSON.parse(textOf(range));
  } catch {
    return undefined;
  }
}

export async function* documentsIn(file: string): AsyncGenerator<Document> {
  for (let rest of outsideLogs(file)) {
    for (let blank = textOf(rest).search(/\S/); blank >= 0; blank = textOf(rest).search(/\S/)) {
      const start = rest.start + blank;
      const isBracket = file[start] === '{' || file[start] === '[';
      const range = isBracket ? { file, start, end: endOfJson({ ...rest, start }) } : undefined;
      const value = range && parsedJson(range);
      if (!range || value === undefined) {
        const { yamlDocuments } = await import('./yaml-documents.ts');
        yield* yamlDocuments(rest);
        break;
      }
      yield { value, range };
      rest = { ...rest, start: range.end };
    }
  }
}
