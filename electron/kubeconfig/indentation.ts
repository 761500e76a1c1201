/**
 * kubectl lets a `[…]`, a `{…}` or a quoted value continue on a line with any indentation, which YAML forbids.
 * Spaces at the start of such a line are no part of the value, so adding some makes the same kubeconfig valid YAML.
 */
import { CST, Lexer } from 'yaml';

export interface Indented {
  text: string;
  /** Where an offset in `text` lies in the text that was given. */
  originalOffset: (offset: number) => number;
}

interface Token {
  start: number;
  end: number;
  type: CST.TokenType | null;
  /** How many brackets are open after it. */
  depth: number;
}

function* tokensFrom(source: string, start: number): Generator<Token> {
  let depth = 0;
  let inScalar = false;
  for (const lexeme of new Lexer().lex(source.slice(start))) {
    // The text of a plain or block scalar follows a marker, and may look like any other token.
    const type: Token['type'] = inScalar ? null : CST.tokenType(lexeme);
    inScalar = type === 'scalar';
    const isMarker = type === 'scalar' || type === 'doc-mode' || type === 'flow-error-end';
    if (type === 'flow-seq-start' || type === 'flow-map-start') depth++;
    if (type === 'flow-seq-end' || type === 'flow-map-end') depth--;
    const end = start + (isMarker ? 0 : lexeme.length);
    yield { start, end, type, depth };
    start = end;
  }
}

/** Read as a document of its own, a value needs no indentation, so the lexer finds its true end. */
function endOfValue(source: string, start: number): number | undefined {
  for (const { type, end, depth } of tokensFrom(source, start)) {
    if (type === 'flow-error-end') break;
    if (type !== 'doc-mode' && depth === 0) return end;
  }
  return undefined;
}

/** The next value in brackets or quotes that goes on over several lines. */
function nextLongValue(source: string, from: number): { start: number; end: number } | undefined {
  let end = from;
  for (const { start, type } of tokensFrom(source, from)) {
    if (start < end || !/^flow-(seq|map)-start$|quoted-scalar$/.test(type ?? '')) continue;
    const found = endOfValue(source, start);
    if (found === undefined) break;
    end = found;
    if (source.slice(start, end).includes('\n')) return { start, end };
  }
  return undefined;
}

export function indentContinuationLines(source: string): Indented {
  const additions: { at: number; spaces: number }[] = [];
  let text = '';
  let done = 0;
  for (let value = nextLongValue(source, 0); value; value = nextLongValue(source, done)) {
    const spaces = value.start - source.lastIndexOf('\n', value.start);
    const [first, ...rest] = source.slice(value.start, value.end).split('\n');
    text += `${source.slice(done, value.start)}${first ?? ''}`;
    for (const line of rest) {
      additions.push({ at: text.length + 1, spaces });
      text += `\n${' '.repeat(spaces)}${line}`;
    }
    done = value.end;
  }
  return {
    text: text + source.slice(done),
    originalOffset: (offset) =>
      additions.reduce((left, { at, spaces }) => left - Math.min(spaces, Math.max(0, offset - at)), offset),
  };
}
