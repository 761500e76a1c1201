import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Timer } from '../../system/clock.ts';
import type { Channel } from './channel.ts';
import { timedOut } from './failure.ts';
import { LIMITS, OverLimit } from './limits.ts';
import type { Timing } from './network.ts';

/** A body that brings less than this within the timeout has stalled, even if a few bytes still drip in. */
const LEAST_PROGRESS_BYTES = 4096;
/** How many timeouts a response may spend waiting behind others on a slow network. */
const MOST_EXTENSIONS = 12;

export interface ApiResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** The server's clock when it answered. */
  date: number | undefined;
  /** On the monotonic clock. */
  sentAt: number;
  /** From sending the request until the headers arrived. */
  latencyMs: number;
  /** From the headers until the end of the body. */
  transferMs: number;
}

export interface Exchange {
  signal: AbortSignal;
  /** How long the headers may take, where that is not the network's timeout. */
  headersMs?: number;
  mostBytes?: number;
  /** Takes the body of a 200 piece by piece, so that none of it is kept. */
  stream?: {
    /** The server was asked to end it after this long. */
    lastsMs: number;
    open: (headers: IncomingHttpHeaders) => (chunk: Buffer) => void;
  };
}

/** One GET within its limits. No redirect is followed, so credentials go to the server's own address only. */
export function exchange(
  channel: Channel,
  { clock, timeoutMs }: Timing,
  { host, path, headers }: { host: string; path: string; headers: OutgoingHttpHeaders },
  { signal, headersMs = timeoutMs, mostBytes = LIMITS.smallResponseBytes, stream }: Exchange,
): Promise<ApiResponse> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const sentAt = clock.now();
    const chunks: Buffer[] = [];
    let size = 0;
    let sizeAtLastProgress = 0;
    let head: Omit<ApiResponse, 'body' | 'transferMs'> | undefined;
    let sink: ((chunk: Buffer) => void) | undefined;
    let timeout: Timer | undefined;
    let over = false;

    function expectProgressIn(ms: number, extensions = 0): void {
      timeout?.cancel();
      const timer = clock.after(ms, () => void extendOrFail(timer, extensions));
      timeout = timer;
    }

    async function extendOrFail(timer: Timer, extensions: number): Promise<void> {
      const congested = extensions < MOST_EXTENSIONS && (await channel.isCongested?.());
      if (over || timeout !== timer) return;
      if (congested) expectProgressIn(timeoutMs, extensions + 1);
      else fail(timedOut(host));
    }

    function finish(): void {
      over = true;
      timeout?.cancel();
      signal.removeEventListener('abort', abort);
    }

    function fail(error: Error): void {
      if (over) return;
      finish();
      reject(error);
      cancel();
    }

    function keep(chunk: Buffer): void {
      chunks.push(chunk);
      if ((size += chunk.length) > mostBytes) throw OverLimit.bytes('a response', mostBytes);
      if (size - sizeAtLastProgress < LEAST_PROGRESS_BYTES) return;
      sizeAtLastProgress = size;
      expectProgressIn(timeoutMs);
    }

    const cancel = channel.get(path, headers, {
      isWatch: stream !== undefined,
      head(status, received) {
        if (over) return;
        const date = Date.parse(received.date ?? '') || undefined;
        head = { status, headers: received, date, sentAt, latencyMs: clock.now() - sentAt };
        const streamed = status === 200 ? stream : undefined;
        expectProgressIn(Math.max(0, (streamed?.lastsMs ?? 0) - head.latencyMs) + timeoutMs);
        sink = streamed?.open(received);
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
        resolve({ ...head, body: Buffer.concat(chunks), transferMs: clock.now() - sentAt - head.latencyMs });
      },
      fail,
    });
    const abort = (): void => fail(signal.reason as Error);
    signal.addEventListener('abort', abort);
    if (!timeout) expectProgressIn(headersMs);
  });
}
