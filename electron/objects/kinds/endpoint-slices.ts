import type { V1Endpoint, V1EndpointSlice, V1ManagedFieldsEntry } from '@kubernetes/client-node';
import { at, flag, labels, list, mapped, optional, shapeOf, time, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

export const SERVICE_NAME_LABEL = 'kubernetes.io/service-name';
const CHANGE_ANNOTATION = 'endpoints.kubernetes.io/last-change-trigger-time';

const endpoint = shapeOf<V1Endpoint>()({ ready: at('conditions.ready', optional(flag)) });

const write = shapeOf<V1ManagedFieldsEntry>()({ at: at('time', time) });

const endpointSlice = shapeOf<V1EndpointSlice>()({
  ...metadata,
  labels: at(
    'metadata.labels',
    labels((key) => key === SERVICE_NAME_LABEL),
  ),
  /** The controller removes it when a pod is deleted. */
  changedAt: at(
    'metadata.annotations',
    mapped(
      labels((key) => key === CHANGE_ANNOTATION),
      (kept) => time.fromJson(kept[CHANGE_ANNOTATION]),
    ),
  ),
  /** kubectl leaves these out of what it prints. */
  writes: at('metadata.managedFields', list(write)),
  // An endpoint that does not say is taken to be ready.
  hasReady: at(
    'endpoints',
    mapped(list(endpoint), (all) => all.some(({ ready }) => ready !== false)),
  ),
});

export const ENDPOINT_SLICES: Kind<Decoded<typeof endpointSlice>> = {
  kind: 'EndpointSlice',
  group: 'discovery.k8s.io',
  resource: 'endpointslices',
  codec: endpointSlice,
  versionVaries: true,
};
