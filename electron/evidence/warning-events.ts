import type { WarningEvent } from '../../shared/fleet.ts';
import type { Finding } from '../../shared/health.ts';
import { timestamp } from '../../shared/time.ts';
import { at, integer, shape, text, time } from '../objects/codec.ts';
import type { ApiClient } from '../kube/api/api-client.ts';
import { LIMITS } from '../kube/transport/limits.ts';
import { readPage } from '../kube/api/list.ts';

const MOST_READ = 1000;
const MOST_SHOWN = 10;
/** What a controller adds to its own name to name a ReplicaSet or a pod. Generated parts have no vowels. */
const GENERATED_SUFFIX = /^(-[b-df-hj-np-tv-z\d]{1,10}){1,2}$/;
const OWNERS = ['Deployment', 'DaemonSet', 'StatefulSet', 'Job'];

const event = shape({
  about: at('involvedObject.name', text),
  reason: at('reason', text),
  message: at('message', text),
  count: at('count', integer),
  seriesCount: at('series.count', integer),
  seriesSeen: at('series.lastObservedTime', time),
  lastSeen: at('lastTimestamp', time),
  firstSeen: at('eventTime', time),
});

const escaped = (value: string): string => value.replace(/[\\,=]/g, '\\$&');

/** The newest warnings about an object or, for a workload, about its pods too. */
export async function warningEvents(
  client: ApiClient,
  { kind, namespace, name }: Pick<Finding, 'kind' | 'namespace' | 'name'>,
  signal: AbortSignal,
): Promise<WarningEvent[]> {
  const owns = OWNERS.includes(kind);
  const selector = `type=Warning${owns ? '' : `,involvedObject.kind=${escaped(kind)},involvedObject.name=${escaped(name)}`}`;
  // Events about objects that have no namespace are kept in `default`.
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace ?? 'default')}/events`;
  const search = `?limit=${MOST_READ}&fieldSelector=${encodeURIComponent(selector)}`;
  const { body } = await client.get(path + search, { signal, mostBytes: LIMITS.pageBytes });
  return readPage(body)
    .items.map((item) => item(event))
    .filter(
      ({ about }) => about === name || (about.startsWith(name) && GENERATED_SUFFIX.test(about.slice(name.length))),
    )
    .map((found) => ({ ...found, seen: found.seriesSeen ?? found.lastSeen ?? found.firstSeen }))
    .sort((one, other) => (other.seen ?? 0) - (one.seen ?? 0))
    .slice(0, MOST_SHOWN)
    .map(({ reason, message, count, seriesCount, seen }) => ({
      reason,
      message,
      count: seriesCount || count || 1,
      lastSeen: seen === undefined ? undefined : timestamp(seen),
    }));
}
