import type { V1Namespace } from '@kubernetes/client-node';
import { shapeOf } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

export const NAMESPACES: Kind = {
  kind: 'Namespace',
  group: '',
  resource: 'namespaces',
  codec: shapeOf<V1Namespace>()(metadata),
};
