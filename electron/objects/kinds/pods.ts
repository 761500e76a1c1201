import type {
  V1Container,
  V1EnvVar,
  V1ContainerStateTerminated,
  V1ContainerStateWaiting,
  V1ContainerStatus,
  V1OwnerReference,
  V1Pod,
} from '@kubernetes/client-node';
import { at, flag, integer, labels, list, optional, shapeOf, text, time, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

const owner = shapeOf<V1OwnerReference>()({
  kind: at('kind:1', word),
  name: at('name:3', word),
  controller: at('controller:6', flag),
});

const waiting = shapeOf<V1ContainerStateWaiting>()({ reason: at('reason:1', word), message: at('message:2', text) });

const exit = shapeOf<V1ContainerStateTerminated>()({
  code: at('exitCode:1', integer),
  reason: at('reason:3', word),
  startedAt: at('startedAt:5', time),
  finishedAt: at('finishedAt:6', time),
});

const containerStatus = shapeOf<V1ContainerStatus>()({
  name: at('name:1', word),
  waiting: at('state:2.waiting:1', optional(waiting)),
  runningSince: at('state:2.running:2.startedAt:1', time),
  terminated: at('state:2.terminated:3', optional(exit)),
  lastExit: at('lastState:3.terminated:3', optional(exit)),
  ready: at('ready:4', flag),
  restarts: at('restartCount:5', integer),
  image: at('image:6', word),
});
export type ContainerStatus = Decoded<typeof containerStatus>;

const electionWords = list(text, (word) => word.includes('--leader-elect'));
const kubeVipSwitch = list(
  shapeOf<V1EnvVar>()({ name: at('name:1', word), value: at('value:2', word) }),
  ({ name, value }) => name === 'svc_enable' && /^(true|t|1)$/i.test(value),
);

/** The few flags and variables that a check looks at, for each container that has any. */
export const containerOptions = list(
  shapeOf<V1Container>()({
    command: at('command:3', electionWords),
    args: at('args:4', electionWords),
    servesLoadBalancers: at('env:7', kubeVipSwitch),
  }),
  ({ command, args, servesLoadBalancers }) => command.length + args.length + servesLoadBalancers.length > 0,
);

export const MIRROR_ANNOTATION = 'kubernetes.io/config.mirror';

const pod = shapeOf<V1Pod>()({
  ...metadata,
  labels: at('metadata:1.labels:11', labels()),
  owners: at('metadata:1.ownerReferences:13', list(owner)),
  annotations: at(
    'metadata:1.annotations:12',
    labels((key) => key === MIRROR_ANNOTATION),
  ),
  options: at('spec:2.containers:2', containerOptions),
  nodeName: at('spec:2.nodeName:10', text),
  priority: at('spec:2.priority:25', integer),
  phase: at('status:3.phase:1', word),
  conditions: at('status:3.conditions:2', conditions),
  message: at('status:3.message:3', text),
  reason: at('status:3.reason:4', word),
  containers: at('status:3.containerStatuses:8', list(containerStatus)),
  initContainers: at('status:3.initContainerStatuses:10', list(containerStatus)),
});
export type Pod = Decoded<typeof pod>;

export const PODS: Kind<Pod> = {
  kind: 'Pod',
  group: '',
  resource: 'pods',
  codec: pod,
  essential: true,
  protobuf: true,
};
