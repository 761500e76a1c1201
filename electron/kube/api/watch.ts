import { SECOND } from '../../../shared/time.ts';
import { text } from '../../kubeconfig/entries.ts';
import type { Timer } from '../../system/clock.ts';
import { ApiError, timedOut } from '../transport/failure.ts';
import type { ApiClient } from './api-client.ts';
import { Frames } from './frames.ts';
import { acceptFor } from './list.ts';
import { withParameters } from './parameters.ts';
import { PROTOBUF, protobufEvent, status, type Undecoded } from './protobuf.ts';
import { pathOf, type Query } from './query.ts';
import { parseJson } from './response.ts';

/** Once a server has begun to send bookmarks on a watch, it sends one a minute. */
const BOOKMARK_OVERDUE_MS = 75 * SECOND;

export interface WatchEvent {
  type: string;
  object: Undecoded;
}

export interface Watch {
  version: string;
  seconds: number;
  signal: AbortSignal;
  /** Only the object of this name. */
  name?: string;
  /** No proxy on this connection holds responses back. */
  unbuffered?: boolean;
  opened?: () => void;
  event: (event: WatchEvent, bytes: number) => void;
}

function jsonEvent(frame: Buffer): WatchEvent {
  const { type, object } = parseJson(frame);
  return { type: text(type), object: (codec) => codec.fromJson(object) };
}

/** Delivers events until the server ends the watch. Any other ending is an error. */
export async function watch(client: ApiClient, query: Query, options: Watch): Promise<void> {
  const { version, seconds, signal } = options;
  signal.throwIfAborted();
  const ended = new AbortController();
  const cancel = (): void => ended.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  let overdue: Timer | undefined;
  let frames: Frames | undefined;

  function receive(event: WatchEvent, bytes: number): void {
    if (event.type === 'ERROR') {
      const { code, message } = event.object(status);
      throw new ApiError(code, `the watch ended with ${code}: ${client.clean(message)}`);
    }
    if (!['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'].includes(event.type))
      throw new Error('the response is not a watch');
    if (event.type === 'BOOKMARK')
      overdue ??= client.clock.after(BOOKMARK_OVERDUE_MS, () => ended.abort(timedOut(client.host)));
    overdue?.restart();
    options.event(event, bytes);
  }

  const path = withParameters(pathOf(query), {
    watch: 1,
    // With bookmarks, the server would take a watch from version 0 for a streaming list, which older etcd cannot serve.
    allowWatchBookmarks: version === '0' ? undefined : 'true',
    fieldSelector: options.name && `metadata.name=${options.name}`,
    resourceVersion: version,
    timeoutSeconds: seconds,
  });
  const lastsMs = seconds * SECOND;
  try {
    await client.get(path, {
      signal: ended.signal,
      accept: acceptFor(query),
      noRetry: true,
      // A proxy that buffers may hold back even the headers until the end.
      headersMs: (options.unbuffered ? 0 : lastsMs) + client.timeoutMs,
      stream: {
        lastsMs,
        open(headers) {
          const binary = headers['content-type']?.startsWith(PROTOBUF) ?? false;
          const opened = new Frames(binary, (frame) =>
            receive(binary ? protobufEvent(frame) : jsonEvent(frame), frame.length),
          );
          frames = opened;
          options.opened?.();
          return (chunk) => opened.push(chunk);
        },
      },
    });
    if (frames?.unfinished) throw new Error('the watch was cut off in the middle of an event');
  } finally {
    overdue?.cancel();
    signal.removeEventListener('abort', cancel);
  }
}
