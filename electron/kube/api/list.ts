import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { SECOND } from '../../../shared/time.ts';
import { grouped } from '../../../shared/wording.ts';
import type { Named } from '../../objects/kind.ts';
import { limitConcurrency } from '../../system/concurrency.ts';
import { LIMITS, OverLimit } from '../transport/limits.ts';
import type { ApiClient } from './api-client.ts';
import { isProtobuf, listMeta, PROTOBUF, protobufList, type Undecoded } from './protobuf.ts';
import { pathOf, type Query } from './query.ts';
import { parseJson } from './response.ts';

const PAGE_SIZE = 500;
/** Pages come one after another, so over a VPN their number decides the time. Only protobuf is decoded in slices. */
const FAR = { roundTripMs: 50, pageSize: 2000 };
/** A page may take this many times the allowed silence, as long as bytes keep coming. */
const SLOW_LINK_FACTOR = 12;
/** Decoding shares the thread with the menu and the window. */
const LONGEST_SLICE_MS = 10;
const fewLargeListsAtOnce = limitConcurrency(4, 5 * SECOND);

export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

export function acceptFor(query: Query): string {
  return query.kind.protobuf ? `${PROTOBUF},application/json` : 'application/json';
}

export function keyOf({ namespace, name }: Named): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function checkCount(count: number): void {
  if (count > LIMITS.objectsOfAKind)
    throw new OverLimit(`there are more than the limit of ${grouped(LIMITS.objectsOfAKind)}`);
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
  if (!Array.isArray(list.items) && list.items !== null) throw new Error('the reply is not a Kubernetes list');
  const items = ((list.items ?? []) as unknown[]).map(
    (item): Undecoded =>
      (codec) =>
        codec.fromJson(item),
  );
  return { ...listMeta.fromJson(list), items };
}

export interface Listing {
  objects: Map<string, Named>;
  version: string;
  /** Time spent reading, without the wait for a turn. */
  tookMs: number;
}

/** All of a collection or nothing. Each page is trimmed while the next is on its way. */
export async function listAll(client: ApiClient, query: Query, signal: AbortSignal): Promise<Listing> {
  const { codec } = query.kind;
  const objects = new Map<string, Named>();
  const request = {
    signal,
    accept: acceptFor(query),
    mostBytes: LIMITS.pageBytes,
    deadlineMs: SLOW_LINK_FACTOR * client.timeoutMs,
  };
  let limit = PAGE_SIZE;

  async function fetchPage(from: string): Promise<Page> {
    try {
      const search = `?limit=${limit}${from && `&continue=${encodeURIComponent(from)}`}`;
      const { body } = await client.get(pathOf(query) + search, request);
      if (limit === PAGE_SIZE && isProtobuf(body) && client.roundTripMs > FAR.roundTripMs) limit = FAR.pageSize;
      const page = readPage(body);
      if (page.next && page.next === from) throw new Error('the server sends the same page again and again');
      return page;
    } catch (error) {
      if (!(error instanceof OverLimit) || limit < PAGE_SIZE) throw error;
      limit = Math.floor(LIMITS.pageBytes / (LIMITS.watchEventBytes / 4));
      return fetchPage(from);
    }
  }

  async function keep({ items }: Page): Promise<undefined> {
    let sliceEnd = 0;
    for (const item of items) {
      if (performance.now() > sliceEnd) {
        await yieldToEvents();
        sliceEnd = performance.now() + LONGEST_SLICE_MS;
      }
      const object = item(codec);
      objects.set(keyOf(object), object);
    }
    checkCount(objects.size);
  }

  const started = client.clock.now();
  let page = await fetchPage('');
  let tookMs = client.clock.now() - started;
  const { version } = page;
  if (page.next) {
    await fewLargeListsAtOnce(async () => {
      const resumed = client.clock.now();
      for (let pages = 1; page.next; pages++) {
        checkCount(pages * Math.min(limit, PAGE_SIZE));
        [page] = await Promise.all([fetchPage(page.next), keep(page)]);
      }
      tookMs += client.clock.now() - resumed;
    });
  }
  await keep(page);
  return { objects, version, tookMs };
}
