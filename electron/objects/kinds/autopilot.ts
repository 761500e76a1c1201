import { HOUR } from '../../../shared/time.ts';
import { shape } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

/** Read only to learn whether it is served: its group is on every GKE cluster, but this resource only on Autopilot. */
export const ALLOWLISTED_WORKLOADS: Kind = {
  kind: 'AllowlistedWorkload',
  group: 'auto.gke.io',
  resource: 'allowlistedworkloads',
  codec: shape(metadata),
  optional: true,
  listEveryMs: HOUR,
};
