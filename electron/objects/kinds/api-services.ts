import type { V1APIService } from '@kubernetes/client-node';
import { at, shapeOf, text, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

const apiService = shapeOf<V1APIService>()({
  ...metadata,
  /** Empty for an API that the API server serves itself. */
  service: at('spec.service.name', text),
  serviceNamespace: at('spec.service.namespace', text),
  conditions: at('status.conditions', conditions),
});

export const API_SERVICES: Kind<Decoded<typeof apiService>> = {
  kind: 'APIService',
  group: 'apiregistration.k8s.io',
  resource: 'apiservices',
  codec: apiService,
};
