import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { SECOND } from '../../../shared/time.ts';
import { grouped } from '../../../shared/wording.ts';
import type { Named } from '../../objects/kind.ts';
import { limitConcurrency } from '../../system/concurrency.ts';
import { ApiError, ConnectionFailure, isTimeout } from '../transport/failure.ts';
import { LIMITS, OverLimit } from '../transport/limits.ts';
import type { ApiClient, Request } from './api-client.ts';
import { USUAL_PAGE_SIZE, type PageSize } from './page-size.ts';
import { withParameters } from './parameters.ts';
import { isProtobuf, listMeta, PROTOBUF, protobufList, type Undecoded } from './protobuf.ts';
import { pathOf, type Query } from './query.ts';
import { parseJson } from './response.ts';

/** Decoding shares the thread with the menu and the window. */
const LONGEST_SLICE_MS = 10;
/** For the whole fleet, to bound the memory that pages take. */
const fewLargeListsAtOnce = limitConcurrency(4, 5 * SECOND);

export function acceptFor(query: Query): string {
  return query.kind.protobuf ? `${PROTOBUF},application/json` : 'application/json';
}

export function keyOf({ namespace, name }: Named): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function checkCount(count: number): void {
  if (count > LIMITS.objectsOfAKind)
    throw new OverLimit(`the number of objects is over the limit of ${grouped(LIMITS.objectsOfAKind)}`);
}

export interface Page {
  version: string;
  next: string;
  items: Undecoded[];
}

/** By the bytes, not the request: a proxy may answer in JSON whatever was asked for. */
export function readPage(body: Buffer): Page {
  if (isProtobuf(body)) {
    const { whole, items } = protobufList(body);
    return { ...whole(listMeta), items };
  }
  const list = parseJson(body);
  // Taking any other JSON for an empty list would report a cluster with no nodes.
  if (!Array.isArray(list.items) && list.items !== null) throw new Error('the response is not a Kubernetes list');
  const items = ((list.items ?? []) as unknown[]).map(
    (item): Undecoded =>
      (codec) =>
        codec.fromJson(item),
  );
  return { ...listMeta.fromJson(list), items };
}

export interface ListResult {
  objects: Map<string, Named>;
  version: string;
  /** Time spent reading, without the wait for a turn. */
  tookMs: number;
}

/** A list of one object. It is not metadata-only, because Teleport fails such requests for a restricted role. */
export function firstObjectRequest(query: Query, signal: AbortSignal): [path: string, request: Request] {
  const request = { signal, accept: acceptFor(query), mostBytes: LIMITS.watchEventBytes };
  return [withParameters(pathOf(query), { limit: 1 }), request];
}

/** It timed out, was cut off or was too large, as opposed to being refused. */
function mayBeDueToSize(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 504;
  return !(error instanceof ConnectionFailure) || isTimeout(error);
}

/** All of a collection or nothing. Each page is decoded while the next is on its way. */
export async function listAll(
  client: ApiClient,
  query: Query,
  size: PageSize,
  signal: AbortSignal,
): Promise<ListResult> {
  const { clock } = client;
  const objects = new Map<string, Named>();
  const request = { signal, accept: acceptFor(query), mostBytes: LIMITS.pageBytes, noRetry: true };
  let tookMs = 0;

  async function fetchPage(from: string): Promise<Page> {
    const path = withParameters(pathOf(query), { limit: size.limit, continue: from || undefined });
    const { body, latencyMs, transferMs } = await client.getInTurn(path, request);
    const page = readPage(body);
    tookMs += latencyMs + transferMs;
    // Only protobuf is decoded in slices, so a large page of JSON would block the thread.
    if (page.next) size.arrived(transferMs, isProtobuf(body), client.roundTripMs);
    return page;
  }

  /** Asks again for fewer objects from the same place, so that the earlier pages are not lost. */
  async function nextPage(from: string): Promise<Page> {
    try {
      return await fetchPage(from);
    } catch (error) {
      if (signal.aborted || !mayBeDueToSize(error) || !size.shrink(error instanceof OverLimit)) throw error;
      // A server that leaves the first page unanswered is reported at once.
      if (!from && (isTimeout(error) || error instanceof ApiError)) throw error;
      return nextPage(from);
    }
  }

  async function decode({ items, next }: Page): Promise<undefined> {
    // The request for the next page goes out first.
    let sliceEnd = next ? -Infinity : clock.now() + LONGEST_SLICE_MS;
    for (const item of items) {
      if (clock.now() > sliceEnd) {
        await yieldToEvents();
        sliceEnd = clock.now() + LONGEST_SLICE_MS;
      }
      const object = item(query.kind.codec);
      objects.set(keyOf(object), object);
    }
    checkCount(objects.size);
  }

  size.startList();
  let page = await nextPage('');
  const { version } = page;
  if (page.next) {
    await fewLargeListsAtOnce(async () => {
      // Counting what was asked for also ends an endless run of empty pages.
      for (let asked = 0; page.next; asked += Math.min(size.limit, USUAL_PAGE_SIZE)) {
        checkCount(asked);
        const from = page.next;
        [page] = await Promise.all([nextPage(from), decode(page)]);
        if (page.next === from) throw new Error('the server sends the same page again and again');
      }
    }, clock);
  }
  await decode(page);
  return { objects, version, tookMs };
}
