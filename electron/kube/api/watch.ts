import { SECOND } from '../../../shared/time.ts';
import { text } from '../../kubeconfig/entries.ts';
import type { Timer } from '../../system/clock.ts';
import { ApiError, timedOut } from '../transport/failure.ts';
import type { ServerConnection } from '../transport/server-connection.ts';
import type { ApiClient } from './api-client.ts';
import { Frames } from './frames.ts';
import { acceptFor } from './list.ts';
import { PROTOBUF, protobufEvent, status, type Undecoded } from './protobuf.ts';
import { pathOf, type Query } from './query.ts';
import { parseJson } from './response.ts';

/** Once a server has begun to send bookmarks on a watch, it sends one a minute. */
const BOOKMARK_OVERDUE_MS = 75 * SECOND;
const STREAMING_TEST_SECONDS = 5;

export interface WatchEvent {
  type: string;
  object: Undecoded;
}

export interface Watch {
  version: string;
  seconds: number;
  signal: AbortSignal;
  opened?: () => void;
  event: (event: WatchEvent) => void;
}

function jsonEvent(frame: Buffer): WatchEvent {
  const { type, object } = parseJson(frame);
  return { type: text(type), object: (codec) => codec.fromJson(object) };
}

/** Delivers events until the server ends the watch. Any other ending is an error. */
export async function watch(
  client: ApiClient,
  query: Query,
  options: Watch,
  parameters = 'allowWatchBookmarks=true',
  accept = acceptFor(query),
): Promise<void> {
  const { version, seconds, signal } = options;
  signal.throwIfAborted();
  const ended = new AbortController();
  const cancel = (): void => ended.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  let overdue: Timer | undefined;
  let frames: Frames | undefined;

  function receive(event: WatchEvent): void {
    if (event.type === 'ERROR') {
      const { code, message } = event.object(status);
      throw new ApiError(code, `the watch ended with ${code}: ${client.clean(message)}`);
    }
    if (!['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'].includes(event.type)) throw new Error('the reply is not a watch');
    if (event.type === 'BOOKMARK')
      overdue ??= client.clock.after(BOOKMARK_OVERDUE_MS, () => ended.abort(timedOut(client.host)));
    overdue?.restart();
    options.event(event);
  }

  const search = `?watch=1&${parameters}&resourceVersion=${encodeURIComponent(version)}&timeoutSeconds=${seconds}`;
  // A proxy that buffers may hold back even the headers until the end.
  const deadlineMs = seconds * SECOND + client.timeoutMs;
  try {
    await client.get(pathOf(query) + search, {
      signal: ended.signal,
      accept,
      deadlineMs,
      silenceMs: deadlineMs,
      stream(headers) {
        const binary = headers['content-type']?.startsWith(PROTOBUF) ?? false;
        const opened = (frames = new Frames(binary, (frame) =>
          receive(binary ? protobufEvent(frame) : jsonEvent(frame)),
        ));
        options.opened?.();
        return (chunk) => opened.push(chunk);
      },
    });
    if (frames?.unfinished) throw new Error('the watch was cut in the middle of an event');
  } finally {
    overdue?.cancel();
    signal.removeEventListener('abort', cancel);
  }
}

/**
 * A watch from version 0 begins with the objects that exist. If one small event arrives before the watch ends,
 * nothing on this link holds events back.
 */
export async function testStreaming(
  client: ApiClient,
  connection: ServerConnection,
  query: Query,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  connection.streaming = 'unproven';
  const started = client.clock.now();
  const event = (): void => {
    if (client.clock.now() - started < STREAMING_TEST_SECONDS * SECOND) connection.streaming = 'proven';
  };
  // With bookmarks, the server would take it for a streaming list, which older etcd cannot serve.
  const filter = `fieldSelector=${encodeURIComponent(`metadata.name=${name}`)}`;
  const accept = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';
  await watch(client, query, { version: '0', seconds: STREAMING_TEST_SECONDS, signal, event }, filter, accept).catch(
    () => {
      if (connection.streaming === 'unproven') connection.streaming = 'untested';
    },
  );
}
