import type { CoreV1Event } from '@kubernetes/client-node';
import { at, shapeOf, text, time, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

const event = shapeOf<CoreV1Event>()({
  ...metadata,
  type: at('type', word),
  aboutKind: at('involvedObject.kind', word),
  about: at('involvedObject.name', text),
  reason: at('reason', word),
  message: at('message', text),
  seriesSeenAt: at('series.lastObservedTime', time),
  lastSeenAt: at('lastTimestamp', time),
});
export type KubeEvent = Decoded<typeof event>;

export const EVENTS: Kind<KubeEvent> = { kind: 'Event', group: '', resource: 'events', codec: event };
