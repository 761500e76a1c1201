import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml';
import { isRecord } from '../objects/codec.ts';
import { cutBefore, DEEPEST_NESTING, errorIn, textOf, type Document, type TextRange } from './text-range.ts';

const schema = CORE_SCHEMA.withTags(mergeTag);
/** A document may grow by aliases to this many values, or to one for each of its characters. */
const MOST_ALIASED_VALUES = 1_000_000;
/** The parser takes many times the memory of its input, so a long list is parsed in pieces of this length. */
const PIECE_LENGTH = 64 * 1024;

/** A `---` that does not follow a directive, or the start of a list that `>>` has put straight after another. */
const DOCUMENT_START = /^(?<!^%.{0,200}\r?\n)---(?=\s|$)|(?<=^ {2}(?:resourceVersion|selfLink): ""\r?\n)apiVersion:/gm;
/** The entries of a top-level `items`, as kubectl indents them, up to the next top-level key. */
const ITEMS_START = /^items:\r?\n(?=- )/m;
const TOP_LEVEL_KEY = /^[^\s#-]/m;
const ITEM_START = /^- /gm;
const ANCHOR = /[\s[{,]&[\w-]+(?=\s|$)/;

function refuseExpansion(values: unknown[], range: TextRange): void {
  const limit = Math.max(MOST_ALIASED_VALUES, range.end - range.start);
  const waiting = [...values];
  for (let count = 0; waiting.length > 0; count++) {
    if (count + waiting.length > limit) throw errorIn(range, `aliases expand past the limit of ${limit} values`);
    const value = waiting.pop();
    if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) waiting.push(inner);
  }
}

function parse(range: TextRange, text = textOf(range)): unknown[] {
  let values: unknown[];
  try {
    values = loadAll(text, { schema, maxDepth: DEEPEST_NESTING, maxTotalMergeKeys: MOST_ALIASED_VALUES });
  } catch (error) {
    // Its own message quotes nearby lines, and a dump may hold Secrets.
    if (error instanceof YAMLException)
      throw errorIn(range, `not valid JSON or YAML: ${error.reason}`, error.mark?.line);
    throw error;
  }
  if (text.includes('*')) refuseExpansion(values, range);
  return values;
}

/** A long list as several short ones, each with the list's own `kind`. Nothing if it cannot safely be cut. */
function inPieces(range: TextRange): Iterable<Document> | undefined {
  const text = textOf(range);
  const opening = text.length > PIECE_LENGTH ? ITEMS_START.exec(text) : null;
  if (!opening || ANCHOR.test(text)) return undefined;
  const start = opening.index + opening[0].length;
  const length = text.slice(start).search(TOP_LEVEL_KEY);
  const end = length < 0 ? text.length : start + length;
  const items = { ...range, start: range.start + start, end: range.start + end };
  const [list] = parse(range, text.slice(0, start) + text.slice(end));
  if (!isRecord(list)) return undefined;
  return (function* (): Generator<Document> {
    for (const piece of cutBefore(items, ITEM_START, PIECE_LENGTH)) {
      yield { value: { ...list, items: parse(piece)[0] }, range: piece };
    }
  })();
}

export function* yamlDocuments(stream: TextRange): Generator<Document> {
  for (const range of cutBefore(stream, DOCUMENT_START)) {
    yield* inPieces(range) ?? parse(range).map((value) => ({ value, range }));
  }
}
