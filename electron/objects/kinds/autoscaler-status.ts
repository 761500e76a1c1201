import type { V1ConfigMap } from '@kubernetes/client-node';
import { at, labels, shapeOf, wholeText, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';

export const AUTOSCALER_STATUS_NAME = 'cluster-autoscaler-status';
export const LAST_UPDATED_ANNOTATION = 'cluster-autoscaler.kubernetes.io/last-updated';

const configMap = shapeOf<V1ConfigMap>()({
  ...metadata,
  annotations: at(
    'metadata.annotations',
    labels((key) => key === LAST_UPDATED_ANNOTATION),
  ),
  status: at('data.status', wholeText),
});

export const AUTOSCALER_STATUS: Kind<Decoded<typeof configMap>> = {
  kind: 'ConfigMap',
  group: '',
  resource: 'configmaps',
  codec: configMap,
  names: [AUTOSCALER_STATUS_NAME],
  polled: true,
};
