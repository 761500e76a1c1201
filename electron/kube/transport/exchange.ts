import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Clock } from '../../system/clock.ts';
import type { Channel } from './channel.ts';
import { timedOut } from './failure.ts';
import { LIMITS, OverLimit } from './limits.ts';

export interface ApiResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** The server's clock when it answered. */
  date: number | undefined;
  /** From sending the request to the reply's headers. */
  latencyMs: number;
}

export interface Exchange {
  signal: AbortSignal;
  /** For the whole of it, which is what ends a slow drip. */
  deadlineMs: number;
  /** Until the headers, and then between two pieces of a body that is not streamed. */
  silenceMs: number;
  mostBytes?: number;
  /** For a 200: gives the function that takes the body piece by piece, so that none of it is kept. */
  stream?: (headers: IncomingHttpHeaders) => (chunk: Buffer) => void;
}

/** One GET within its limits. No redirect is followed, so credentials go to the server's own address only. */
export function exchange(
  channel: Channel,
  clock: Clock,
  { host, path, headers }: { host: string; path: string; headers: OutgoingHttpHeaders },
  { signal, deadlineMs, silenceMs, mostBytes = LIMITS.smallReplyBytes, stream }: Exchange,
): Promise<ApiResponse> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const sent = clock.now();
    const chunks: Buffer[] = [];
    let size = 0;
    let head: Omit<ApiResponse, 'body'> | undefined;
    let sink: ((chunk: Buffer) => void) | undefined;
    let over = false;

    function finish(): void {
      over = true;
      deadline.cancel();
      silence.cancel();
      signal.removeEventListener('abort', abort);
    }

    function fail(error: Error): void {
      if (over) return;
      finish();
      reject(error);
      cancel();
    }

    function keep(chunk: Buffer): void {
      silence.restart();
      chunks.push(chunk);
      if ((size += chunk.length) > mostBytes) throw OverLimit.bytes('a reply', mostBytes);
    }

    const cancel = channel.get(path, headers, {
      isWatch: stream !== undefined,
      head(status, received) {
        head = {
          status,
          headers: received,
          date: Date.parse(received.date ?? '') || undefined,
          latencyMs: clock.now() - sent,
        };
        sink = status === 200 && !over ? stream?.(received) : undefined;
        if (sink) silence.cancel();
      },
      data(chunk) {
        try {
          if (!over) (sink ?? keep)(chunk);
        } catch (error) {
          fail(error as Error);
        }
      },
      end() {
        if (!head) return;
        finish();
        resolve({ ...head, body: Buffer.concat(chunks) });
      },
      fail,
    });
    const abort = (): void => fail(signal.reason as Error);
    const deadline = clock.after(deadlineMs, () => fail(timedOut(host)));
    const silence = clock.after(silenceMs, () => fail(timedOut(host)));
    signal.addEventListener('abort', abort);
  });
}
