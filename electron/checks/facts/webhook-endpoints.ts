/** Whether there is anything behind a webhook's Service, and since when. */
import { isLabelValue } from '../../../shared/label-selector.ts';
import { byLabels, type Filter } from '../../objects/kind.ts';
import { ENDPOINT_SLICES, SERVICE_NAME_LABEL } from '../../objects/kinds/endpoint-slices.ts';
import { SERVICES } from '../../objects/kinds/services.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { serviceOf, webhooks, workloadsBehind, type ConfiguredWebhook } from './backends.ts';
import { observedOnset } from './onset.ts';
import { unavailableSince } from './workloads.ts';

export type EndpointState =
  { state: 'unknown' } | { state: 'ready' | 'no-endpoint' | 'no-service'; since: number | undefined };

/** One read covers every webhook's Service. */
const slicesFilter = sharedFact((cluster): Filter | undefined => {
  const names = new Set(
    webhooks(cluster)
      .map(({ service }) => service)
      .filter(isLabelValue),
  );
  return names.size > 0 ? byLabels(`${SERVICE_NAME_LABEL} in (${[...names].sort().join(',')})`) : undefined;
});

export const WEBHOOK_SLICES: Need = {
  kind: ENDPOINT_SLICES,
  parts: (cluster) => [slicesFilter(cluster)].flatMap((filter) => (filter ? [{ filter }] : [])),
};

export function backendOf(cluster: CheckContext, webhook: ConfiguredWebhook): EndpointState {
  const { objects } = cluster;
  const { service: name, serviceNamespace } = webhook;
  const service = serviceOf(cluster, webhook);
  if (!name || service?.type === 'ExternalName') return { state: 'unknown' };
  const path = `${serviceNamespace}/${name}`;
  const createdAt = newest([webhook.configuration.createdAt, service?.createdAt]);
  const filter = slicesFilter(cluster);
  // No Service can have such a name.
  if (!filter || !isLabelValue(name)) return { state: 'no-service', since: createdAt };
  const hasSlices = !objects.gap(ENDPOINT_SLICES, undefined, filter) && objects.serves(ENDPOINT_SLICES.group);
  const slices = objects
    .list(ENDPOINT_SLICES, serviceNamespace, filter)
    .filter(({ labels }) => labels[SERVICE_NAME_LABEL] === name);

  // In a dump without Services, having no slice shows that the Service is gone.
  const canTell = objects.list(SERVICES).length > 0 || (hasSlices && slices.length === 0);
  if (!service && !objects.gap(SERVICES) && canTell) {
    return { state: 'no-service', since: newest([createdAt, observedOnset(cluster, `webhook ${path}`)]) };
  }
  if (!hasSlices) return { state: 'unknown' };
  const changedAt = newest(slices.map((slice) => slice.changedAt ?? slice.createdAt));
  if (slices.some(({ hasReady }) => hasReady)) return { state: 'ready', since: changedAt };

  // A slice does not say when it lost a pod that was deleted, as in a drain.
  const otherSigns = slices.some((slice) => slice.changedAt !== undefined)
    ? []
    : [
        observedOnset(cluster, `last endpoint ${path}`),
        ...slices.flatMap(({ writes }) => writes.map(({ at }) => at)),
        ...workloadsBehind(cluster, webhook).map(({ workload }) => unavailableSince(workload)),
      ];
  const since = newest([createdAt, changedAt, ...otherSigns]);
  // Pods that come and go without ever being ready change the slice too, and must not restart the grace period.
  return { state: 'no-endpoint', since: cluster.memory?.earliest(`endpoints ${path}`, since) ?? since };
}
