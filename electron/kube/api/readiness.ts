import type { Readiness } from '../../objects/observation.ts';
import type { ApiClient } from './api-client.ts';
import { ConnectionFailure, isTimeout, notKubernetes } from '../transport/failure.ts';
import { METADATA_ONLY } from './list.ts';
import { pathOf } from './query.ts';
import { errorFrom, statusMessage } from './response.ts';
import type { ApiResponse } from '../transport/exchange.ts';

export interface Probe {
  readiness: Readiness;
  latencyMs: number;
  /** The server asked not to be polled for this long. */
  retryAfterMs?: number;
}

function fromError(client: ApiClient, reply: ApiResponse): Omit<Probe, 'latencyMs'> {
  const { message, retryAfterMs } = errorFrom(reply, (said) => client.clean(said));
  if (reply.status === 429)
    return { readiness: { result: 'unknown', why: 'The server is limiting requests (429)' }, retryAfterMs };
  if (reply.status < 500) throw notKubernetes(client.host, `status ${reply.status}`);
  if (statusMessage(reply) !== undefined) return { readiness: { result: 'failing', failing: [], detail: message } };
  const says = `A proxy or load balancer at ${client.host} answered ${reply.status}. It may not be reaching the API server.`;
  throw new ConnectionFailure('unreachable', 'GatewayError', says);
}

/** A list with no `resourceVersion` needs etcd, which `/version` and cached lists do not. */
async function byListing(client: ApiClient, namespace: string, signal: AbortSignal): Promise<Omit<Probe, 'latencyMs'>> {
  for (const path of [pathOf({ kind: 'nodes' }), pathOf({ kind: 'pods', namespace })]) {
    try {
      const reply = await client.request(`${path}?limit=1`, { signal, accept: METADATA_ONLY });
      if (reply.status === 200) return { readiness: { result: 'ready', through: 'list' } };
      if (reply.status !== 403 || statusMessage(reply) === undefined) return fromError(client, reply);
    } catch (error) {
      if (!isTimeout(error)) throw error;
      return {
        readiness: { result: 'failing', failing: [], detail: 'the server answers, but a list of one object hangs' },
      };
    }
  }
  return { readiness: { result: 'unknown', why: 'No permission to get /readyz, or to list nodes or pods' } };
}

/** Rejects if there is no API server to be seen; a server that answers and is unwell is a result. */
export async function probeReadiness(client: ApiClient, namespace: string, signal: AbortSignal): Promise<Probe> {
  const reply = await client.request('/readyz?verbose', { signal, accept: '*/*' });
  const { status, latencyMs } = reply;
  const body = reply.body.toString();
  if (status === 200 && /^(\[\+\]|ok\s*$)/.test(body))
    return { readiness: { result: 'ready', through: 'readyz' }, latencyMs };
  // Some proxies pass the lines on inside a Status, with their line breaks escaped.
  const failing = [...body.matchAll(/\[-\]([\w./-]{1,100}) /g)].map(([, name = '']) => name);
  if (failing.length > 0) return { readiness: { result: 'failing', failing, detail: '' }, latencyMs };
  const blocked = status === 200 || (status < 500 && status !== 429);
  return { ...(blocked ? await byListing(client, namespace, signal) : fromError(client, reply)), latencyMs };
}
