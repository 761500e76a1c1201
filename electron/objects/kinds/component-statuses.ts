import type { V1ComponentCondition, V1ComponentStatus } from '@kubernetes/client-node';
import { at, list, shapeOf, text, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

const condition = shapeOf<V1ComponentCondition>()({
  type: at('type', word),
  status: at('status', word),
  message: at('message', text),
  error: at('error', text),
});

const componentStatus = shapeOf<V1ComponentStatus>()({ ...metadata, conditions: at('conditions', list(condition)) });
export type ComponentStatus = Decoded<typeof componentStatus>;

export const COMPONENT_STATUSES: Kind<ComponentStatus> = {
  kind: 'ComponentStatus',
  group: '',
  resource: 'componentstatuses',
  codec: componentStatus,
  polled: true,
};
