import type { V1LoadBalancerIngress, V1Service } from '@kubernetes/client-node';
import { at, labels, list, shapeOf, text, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

const address = shapeOf<V1LoadBalancerIngress>()({ ip: at('ip', text), hostname: at('hostname', text) });

const service = shapeOf<V1Service>()({
  ...metadata,
  type: at('spec.type', word),
  selector: at('spec.selector', labels()),
  addresses: at(
    'status.loadBalancer.ingress',
    list(address, ({ ip, hostname }) => ip + hostname !== ''),
  ),
});
export type Service = Decoded<typeof service>;

export const SERVICES: Kind<Service> = { kind: 'Service', group: '', resource: 'services', codec: service };
