import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import type { Readiness } from '../../objects/observation.ts';
import type { ApiResponse } from '../transport/exchange.ts';
import { ConnectionFailure, isTimeout, notKubernetes } from '../transport/failure.ts';
import type { ApiClient } from './api-client.ts';
import { firstObjectRequest } from './list.ts';
import type { Refusals } from './refusals.ts';
import { statusMessage } from './response.ts';

export interface Probe {
  readiness: Readiness;
  latencyMs: number;
  /** The server asked not to be polled for this long. */
  retryAfterMs?: number;
  /**
   * Tells apart the clusters that a gateway serves at one URL. It is the UID of the priority level that answered
   * `/readyz`, which is the same for every user, and takes no permission and no further request.
   */
  clusterUid?: string;
}

/** Where `/readyz` is blocked, a list stands in for it. */
interface Fallback {
  /** Where to list pods, for a user who may not list nodes. */
  namespace: string;
  refusals: Refusals;
}

const FORBIDDEN: Readiness = {
  result: 'unknown',
  why: 'No permission to get /readyz, or to list nodes or pods',
  forbidden: true,
};

function fromError(client: ApiClient, response: ApiResponse): Omit<Probe, 'latencyMs'> {
  const { message, retryAfterMs } = client.errorFrom(response);
  if (response.status === 429)
    return { readiness: { result: 'unknown', why: 'The server is limiting requests (429)' }, retryAfterMs };
  if (response.status < 500) throw notKubernetes(client.host, `status ${response.status}`);
  // The platform answers in place of a virtual cluster whose control plane it has stopped, which is no outage.
  if (client.gateway === 'vcluster-platform') {
    const says = `vCluster Platform at ${client.host} answered ${response.status}. The virtual cluster may be asleep, and Masthead does not wake it. Any kubectl command does.`;
    throw new ConnectionFailure('unreachable', 'GatewayError', says);
  }
  if (statusMessage(response) !== undefined) return { readiness: { result: 'failing', failing: [], detail: message } };
  const says = `A proxy or load balancer at ${client.host} answered ${response.status}. Check that the API server behind it is running.`;
  throw new ConnectionFailure('unreachable', 'GatewayError', says);
}

/** A list with no `resourceVersion` needs etcd, which `/version` and cached lists do not. */
async function byListing(
  client: ApiClient,
  { namespace, refusals }: Fallback,
  signal: AbortSignal,
): Promise<Omit<Probe, 'latencyMs'>> {
  if (refusals.waitMs > 0) return { readiness: FORBIDDEN };
  for (const query of [{ kind: NODES }, { kind: PODS, namespace }]) {
    try {
      const response = await client.request(...firstObjectRequest(query, signal));
      if (response.status === 200) {
        refusals.clear();
        return { readiness: { result: 'ready', through: 'list' } };
      }
      if (response.status !== 403 || statusMessage(response) === undefined) return fromError(client, response);
    } catch (error) {
      if (!isTimeout(error)) throw error;
      return {
        readiness: { result: 'failing', failing: [], detail: 'the server answers, but a list of one object times out' },
      };
    }
  }
  refusals.add();
  return { readiness: FORBIDDEN };
}

/** Rejects if no API server answers. One that answers that it is not ready is a result. */
export async function probeReadiness(client: ApiClient, fallback: Fallback, signal: AbortSignal): Promise<Probe> {
  const response = await client.request('/readyz?verbose', { signal, accept: '*/*' });
  const { status, latencyMs } = response;
  const clusterUid = response.headers['x-kubernetes-pf-prioritylevel-uid']?.toString() || undefined;
  const body = response.body.toString();
  if (status === 200 && /^(\[\+\]|ok\s*$)/.test(body))
    return { readiness: { result: 'ready', through: 'readyz' }, latencyMs, clusterUid };
  // Some proxies pass the lines on inside a Status, with their line breaks escaped.
  const failing = [...body.matchAll(/\[-\]([\w./-]{1,100}) /g)].map(([, name = '']) => name);
  if (failing.length > 0) return { readiness: { result: 'failing', failing, detail: '' }, latencyMs, clusterUid };
  const blocked = status === 200 || (status < 500 && status !== 429);
  return { ...(blocked ? await byListing(client, fallback, signal) : fromError(client, response)), latencyMs };
}
