import { createReadStream } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../shared/input-error.ts';
import { messageOf } from '../../shared/wording.ts';

export const MEGABYTE = 1024 * 1024;

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** Reads as a stream, because a pipe such as `<(kubectl …)` has no size to ask for. */
export async function readBytes(source: string | NodeJS.ReadableStream, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (typeof source === 'string' ? createReadStream(source) : source) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > mostBytes) throw new InputError(`it is larger than the limit of ${mostBytes / MEGABYTE} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** UTF-8, or UTF-16 with a byte-order mark, as Windows PowerShell saves it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export async function readText(source: string | NodeJS.ReadableStream, mostBytes: number): Promise<string> {
  return decodeText(await readBytes(source, mostBytes));
}

/** A carriage return alone ends a line in YAML, but not for the yaml package. Offsets stay as they are. */
export function withoutLoneReturns(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** The line ending that the text uses. */
export function lineEndOf(text: string): string {
  if (text.includes('\r\n')) return '\r\n';
  return text.includes('\r') && !text.includes('\n') ? '\r' : '\n';
}

/** "permission denied", out of "EACCES: permission denied, open '/a/b'". */
export function fileErrorText(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
}
