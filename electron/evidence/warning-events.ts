import type { CoreV1Event } from '@kubernetes/client-node';
import type { WarningEvent } from '../../shared/fleet.ts';
import type { ObjectRef } from '../../shared/health.ts';
import { timestamp } from '../../shared/time.ts';
import type { ApiClient } from '../kube/api/api-client.ts';
import { text } from '../objects/codec.ts';
import { coreApi } from './core-api.ts';

type CoreApi = ReturnType<typeof coreApi>;

const PAGE_SIZE = 1000;
const MOST_PAGES = 5;
const MOST_SHOWN = 10;

const escaped = (value: string): string => value.replace(/[\\,=]/g, '\\$&');

/** A Deployment's failure to create pods is reported on its ReplicaSet, which is named `DEPLOYMENT-HASH`. */
function isAbout({ involvedObject: { kind, name = '' } }: CoreV1Event, ref: ObjectRef): boolean {
  if (kind === 'ReplicaSet' && ref.kind === 'Deployment') return name.replace(/-[^-]+$/, '') === ref.name;
  return kind === ref.kind && name === ref.name;
}

function fieldSelector([only, ...others]: ObjectRef[]): string {
  if (!only || others.length > 0 || only.kind === 'Deployment') return 'type=Warning';
  return `type=Warning,involvedObject.kind=${escaped(only.kind)},involvedObject.name=${escaped(only.name)}`;
}

async function eventsAbout(api: CoreApi, namespace: string, refs: ObjectRef[]): Promise<CoreV1Event[]> {
  const query = { namespace, fieldSelector: fieldSelector(refs), limit: PAGE_SIZE };
  const found: CoreV1Event[] = [];
  let next: string | undefined;
  for (let page = 0; page === 0 || (next && page < MOST_PAGES); page++) {
    const { items, metadata } = await api.listNamespacedEvent({ ...query, _continue: next });
    found.push(...items.filter((event) => refs.some((ref) => isAbout(event, ref))));
    next = metadata?._continue;
  }
  return found;
}

function lastSeen({ series, lastTimestamp, eventTime }: CoreV1Event): number {
  return new Date(series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? 0).getTime() || 0;
}

/** The newest warnings about these objects. */
export async function warningEvents(
  client: ApiClient,
  refs: ObjectRef[],
  signal: AbortSignal,
): Promise<WarningEvent[]> {
  const api = coreApi(client, signal);
  // Events about objects that have no namespace are kept in `default`.
  const namespaceOf = ({ namespace = 'default' }: ObjectRef): string => namespace;
  const lists = [...new Set(refs.map(namespaceOf))].map((namespace) =>
    eventsAbout(
      api,
      namespace,
      refs.filter((ref) => namespaceOf(ref) === namespace),
    ),
  );
  return (await Promise.all(lists))
    .flat()
    .sort((one, other) => lastSeen(other) - lastSeen(one))
    .slice(0, MOST_SHOWN)
    .map((event) => ({
      reason: text.fromJson(event.reason),
      message: text.fromJson(event.message),
      count: event.series?.count || event.count || 1,
      lastSeen: lastSeen(event) > 0 ? timestamp(lastSeen(event)) : undefined,
    }));
}
