import type { V1Lease } from '@kubernetes/client-node';
import { at, integer, labels, shapeOf, text, time, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

const lease = shapeOf<V1Lease>()({
  ...metadata,
  labels: at('metadata.labels', labels()),
  holder: at('spec.holderIdentity', text),
  durationSeconds: at('spec.leaseDurationSeconds', integer),
  renewedAt: at('spec.renewTime', time),
});
/** `observedAt` is the `Date` of the response that carried it; a dump has none. */
export type Lease = Decoded<typeof lease> & { readonly observedAt?: number };

export const ELECTED_COMPONENTS = ['kube-scheduler', 'kube-controller-manager'];

export const LEASES: Kind<Lease> = {
  kind: 'Lease',
  group: 'coordination.k8s.io',
  resource: 'leases',
  codec: lease,
  polled: true,
};

export const LEADER_LEASES: Kind<Lease> = { ...LEASES, variant: 'leaders', names: ELECTED_COMPONENTS };
