/** Whether there is anything behind a webhook's Service, and since when. */
import { byLabels, type Filter } from '../../objects/kind.ts';
import { ENDPOINT_SLICES, SERVICE_NAME_LABEL } from '../../objects/kinds/endpoint-slices.ts';
import { SERVICES } from '../../objects/kinds/services.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { serviceOf, webhooks, type ConfiguredWebhook } from './backends.ts';
import { observedOnset } from './onset.ts';

export type Backend =
  { state: 'unknown' } | { state: 'ready' | 'no-endpoint' | 'no-service'; since: number | undefined };

/** One read covers every webhook's Service. */
const slicesFilter = sharedFact((cluster): Filter | undefined => {
  const names = new Set(webhooks(cluster).flatMap(({ service }) => service || []));
  return names.size > 0 ? byLabels(`${SERVICE_NAME_LABEL} in (${[...names].sort().join(',')})`) : undefined;
});

export const WEBHOOK_SLICES: Need = {
  kind: ENDPOINT_SLICES,
  parts: (cluster) => [slicesFilter(cluster)].flatMap((filter) => (filter ? [{ filter }] : [])),
};

export function backendOf(cluster: CheckContext, webhook: ConfiguredWebhook): Backend {
  const { objects } = cluster;
  const { service: name, serviceNamespace } = webhook;
  const service = serviceOf(cluster, webhook);
  if (!name || service?.type === 'ExternalName') return { state: 'unknown' };
  const createdAt = newest([webhook.configuration.createdAt, service?.createdAt]);
  const onset = (): number | undefined => observedOnset(cluster, `webhook ${serviceNamespace}/${name}`);
  if (!service && !objects.gap(SERVICES) && objects.list(SERVICES).length > 0) {
    return { state: 'no-service', since: newest([createdAt, onset()]) };
  }
  const filter = slicesFilter(cluster);
  if (objects.gap(ENDPOINT_SLICES, undefined, filter) || !objects.serves(ENDPOINT_SLICES.group))
    return { state: 'unknown' };
  const slices = objects
    .list(ENDPOINT_SLICES, serviceNamespace, filter)
    .filter(({ labels }) => labels[SERVICE_NAME_LABEL] === name);
  const changedAt = newest(slices.map((slice) => slice.changedAt ?? slice.createdAt));
  if (slices.some(({ hasReady }) => hasReady)) return { state: 'ready', since: changedAt };
  // Pods that come and go without ever being ready change the slice too, and must not restart the grace period.
  const since = newest([createdAt, changedAt]);
  return {
    state: 'no-endpoint',
    since: cluster.memory?.earliest(`endpoints ${serviceNamespace}/${name}`, since) ?? since,
  };
}
