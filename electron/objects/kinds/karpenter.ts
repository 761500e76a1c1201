import { at, labels, mapped, shape, text, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

const POOL_LABEL = 'karpenter.sh/nodepool';

const codec = shape({
  ...metadata,
  pool: at(
    'metadata.labels',
    mapped(
      labels((key) => key === POOL_LABEL),
      (kept) => kept[POOL_LABEL] ?? '',
    ),
  ),
  nodeName: at('status.nodeName', text),
  conditions: at('status.conditions', conditions),
});
export type KarpenterObject = Decoded<typeof codec>;

const KARPENTER = { group: 'karpenter.sh', optional: true, codec } as const;
export const NODE_POOLS: Kind<KarpenterObject> = { ...KARPENTER, kind: 'NodePool', resource: 'nodepools' };
export const NODE_CLAIMS: Kind<KarpenterObject> = { ...KARPENTER, kind: 'NodeClaim', resource: 'nodeclaims' };
