import type { IncomingHttpHeaders } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { MINUTE, SECOND } from '../../../shared/time.ts';
import { fields, text } from '../../kubeconfig/entries.ts';
import { errorCode } from '../../system/text-file.ts';
import type { ApiResponse } from '../transport/exchange.ts';
import { ApiError } from '../transport/failure.ts';
import { OverLimit } from '../transport/limits.ts';
import { isProtobuf, protobufStatus } from './protobuf.ts';

const inflate = promisify(gunzip);
const LONGEST_RETRY_AFTER_MS = 10 * MINUTE;

export async function decompressed(body: Buffer, headers: IncomingHttpHeaders, mostBytes: number): Promise<Buffer> {
  if (headers['content-encoding'] !== 'gzip' || body.length < 4) return body;
  // gzip ends with the full size, so the result can be made in one piece and one trip to the thread pool.
  const stated = body.readUInt32LE(body.length - 4);
  try {
    return await inflate(body, { maxOutputLength: mostBytes, chunkSize: stated < mostBytes ? stated + 64 : undefined });
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw OverLimit.bytes('a response', mostBytes);
    throw new Error('the compressed response is incomplete or damaged', { cause: error });
  }
}

/** The parser's own error would quote the body. */
export function parseJson(body: Buffer): Partial<Record<string, unknown>> {
  try {
    return fields(JSON.parse(body.toString()));
  } catch {
    throw new Error('the response is incomplete, or is not from Kubernetes');
  }
}

/** The message of a Kubernetes `Status`. Any other body is from something in between, and is not quoted. */
export function statusMessage({ body }: ApiResponse): string | undefined {
  try {
    if (isProtobuf(body)) return protobufStatus(body).message;
    const { kind, message } = parseJson(body);
    return kind === 'Status' ? text(message) : undefined;
  } catch {
    return undefined;
  }
}

export function errorFrom(response: ApiResponse, serverTime: number, clean: (message: string) => string): ApiError {
  const header = response.headers['retry-after'] ?? '';
  const wait = /^\d+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - serverTime || 0;
  const said = statusMessage(response);
  const message = `the server answered ${response.status}${said ? `: ${clean(said)}` : ''}`;
  return new ApiError(response.status, message, Math.min(wait, LONGEST_RETRY_AFTER_MS));
}
