import type { V1PodDisruptionBudget } from '@kubernetes/client-node';
import { at, integer, optional, shapeOf, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

const budget = shapeOf<V1PodDisruptionBudget>()({
  ...metadata,
  allowed: at('status.disruptionsAllowed', optional(integer)),
  expectedPods: at('status.expectedPods', optional(integer)),
});

export const DISRUPTION_BUDGETS: Kind<Decoded<typeof budget>> = {
  kind: 'PodDisruptionBudget',
  group: 'policy',
  resource: 'poddisruptionbudgets',
  codec: budget,
  versionVaries: true,
};
