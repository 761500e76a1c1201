/** Fields that every kind has. The numbers are those of Kubernetes's `generated.proto` files. */
import type { V1Condition } from '@kubernetes/client-node';
import { at, list, shapeOf, text, time, word, type Decoded } from './codec.ts';

export const metadata = {
  name: at('metadata:1.name:1', text),
  namespace: at('metadata:1.namespace:3', word),
  createdAt: at('metadata:1.creationTimestamp:8', time),
  deletedAt: at('metadata:1.deletionTimestamp:9', time),
};

/** Heartbeat and probe times are left out, so that a routine status post changes nothing. */
export const conditionFields = {
  type: at('type:1', word),
  status: at('status:2', word),
  changedAt: at('lastTransitionTime:4', time),
  reason: at('reason:5', word),
  message: at('message:6', word),
};

const condition = shapeOf<V1Condition>()(conditionFields);
export type Condition = Decoded<typeof condition>;

export const conditions = list(condition);

export const SYSTEM_NAMESPACE = 'kube-system';
