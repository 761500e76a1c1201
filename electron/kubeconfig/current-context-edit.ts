import { isDeepStrictEqual } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { isMap, isNode, isScalar } from 'yaml';
import { InputError } from '../../shared/input-error.ts';
import { decodeText, lineEndOf, withoutLoneReturns } from '../system/text-file.ts';
import { fields } from './entries.ts';
import { parseDocument, type ParsedYaml } from './parse.ts';

const KEY = 'current-context';

interface Splice {
  from: number;
  to: number;
  insert: string;
}

/** Always quoted, because kubectl rejects a file with a bare `yes` or `1_000`. Valid in JSON and in YAML. */
function quoted(name: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(name).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}

function spliceFor(source: string, { document, originalOffset }: ParsedYaml, value: string): Splice {
  const insertAt = (offset: number, insert: string): Splice => ({ from: offset, to: offset, insert });
  const newline = lineEndOf(source);
  const root = document?.contents;
  if (!isMap(root)) {
    return insertAt(source.length, `${/(^|[\r\n])$/.test(source) ? '' : newline}${KEY}: ${value}${newline}`);
  }
  // Of a repeated key, kubectl takes the last.
  const old = root.items.findLast(({ key }) => isScalar(key) && key.value === KEY)?.value;
  if (isNode(old)) {
    const [from, end] = [originalOffset(old.range[0]), originalOffset(old.range[1])];
    const to = from + source.slice(from, end).trimEnd().length;
    if (to > from) return { from, to, insert: value };
    return insertAt(source.slice(0, from).trimEnd().length, ` ${value}`);
  }
  const start = originalOffset(root.range[0]);
  if (root.flow) return insertAt(start + 1, `"${KEY}": ${value}${root.items.length > 0 ? ', ' : ''}`);
  const indent = ' '.repeat(start - withoutLoneReturns(source).lastIndexOf('\n', start) - 1);
  return insertAt(start, `${KEY}: ${value}${newline}${indent}`);
}

function contentOf(bytes: Buffer): unknown {
  try {
    return parseDocument(decodeText(bytes)).content;
  } catch {
    return undefined;
  }
}

/** The same file with another `current-context`: every other byte stays, in whatever encoding. */
export function withCurrentContext(bytes: Buffer, name: string): Buffer {
  const source = decodeText(bytes);
  const parsed = parseDocument(source);
  const { from, to, insert } = spliceFor(source, parsed, quoted(name));

  const encoding = getBOMEncoding(bytes);
  const encode = (part: string): Buffer => {
    if (encoding === 'utf-16be') return Buffer.from(part, 'utf16le').swap16();
    return Buffer.from(part, encoding === 'utf-16le' ? 'utf16le' : 'utf8');
  };
  const byteOffset = (offset: number): number => encode((encoding ? '\ufeff' : '') + source.slice(0, offset)).length;
  const edited = Buffer.concat([bytes.subarray(0, byteOffset(from)), encode(insert), bytes.subarray(byteOffset(to))]);

  // An anchor on the old value, or bytes that are not text, would let the edit reach further than meant.
  if (!isDeepStrictEqual(contentOf(edited), { ...fields(parsed.content), [KEY]: name })) {
    throw new InputError(`its ${KEY} cannot be changed without changing something else`);
  }
  return edited;
}
