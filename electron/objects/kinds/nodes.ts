import type { V1Node, V1NodeAddress, V1Taint } from '@kubernetes/client-node';
import { at, flag, labels, list, shapeOf, text, time, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

/** In order of precedence. */
export const GROUP_LABELS = [
  'kops.k8s.io/instancegroup',
  'eks.amazonaws.com/nodegroup',
  'alpha.eksctl.io/nodegroup-name',
  'cloud.google.com/gke-nodepool',
  'kubernetes.azure.com/agentpool',
  'karpenter.sh/nodepool',
  'worker.gardener.cloud/pool',
];
export const ZONE_LABELS = ['topology.kubernetes.io/zone', 'failure-domain.beta.kubernetes.io/zone'];
/** Each label with the value, in lower case, that marks a spot instance. */
export const SPOT_LABELS = {
  'karpenter.sh/capacity-type': 'spot',
  'eks.amazonaws.com/capacityType': 'spot',
  'cloud.google.com/gke-spot': 'true',
  'cloud.google.com/gke-preemptible': 'true',
  'kubernetes.azure.com/scalesetpriority': 'spot',
};
export const ROLE_PREFIX = 'node-role.kubernetes.io/';
export const MICROK8S_CONTROL_PLANE_LABEL = 'node.kubernetes.io/microk8s-controlplane';
export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const UNMANAGED_ANNOTATION = 'node.machine.sapcloud.io/not-managed-by-mcm';

const keptAnnotations = labels((key) => key === UNMANAGED_ANNOTATION);
const taint = shapeOf<V1Taint>()({
  key: at('key:1', word),
  value: at('value:2', word),
  effect: at('effect:3', word),
  addedAt: at('timeAdded:4', time),
});
const address = shapeOf<V1NodeAddress>()({ type: at('type:1', word), address: at('address:2', text) });

const node = shapeOf<V1Node>()({
  ...metadata,
  labels: at('metadata:1.labels:11', labels()),
  annotations: at('metadata:1.annotations:12', keptAnnotations),
  cordoned: at('spec:2.unschedulable:4', flag),
  taints: at('spec:2.taints:5', list(taint)),
  conditions: at('status:3.conditions:4', conditions),
  addresses: at('status:3.addresses:5', list(address)),
  version: at('status:3.nodeInfo:7.kubeletVersion:7', word),
});
export type Node = Decoded<typeof node>;

export const NODES: Kind<Node> = {
  kind: 'Node',
  group: '',
  resource: 'nodes',
  codec: node,
  essential: true,
  protobuf: true,
};
