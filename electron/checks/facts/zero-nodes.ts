/** A cluster whose nodes are made on demand can have none, and nothing is wrong on the way there or back. */
import { isProblem, type Level } from '../../../shared/health.ts';
import { timestamp } from '../../../shared/time.ts';
import { qualifiedResource } from '../../objects/kind.ts';
import { ALLOWLISTED_WORKLOADS } from '../../objects/kinds/autopilot.ts';
import { NODE_POOLS } from '../../objects/kinds/karpenter.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import { WEBHOOK_CONFIGURATIONS } from '../../objects/kinds/webhooks.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need, Symptom } from '../engine/check.ts';
import { newest, oldest } from '../engine/grace-timer.ts';
import { autoscaler, AUTOSCALER_NEEDS } from './autoscaler.ts';
import { WEBHOOK_NEEDS } from './backends.ts';
import { isBeingScaledDown, nodeFacts } from './nodes.ts';
import { ownerNeeds, ownersIn } from './owners.ts';

const NODE_MAKER_NAMESPACES = [SYSTEM_NAMESPACE, 'karpenter'];
/** Not `kube-dns-autoscaler` and its like, which wait on every idle Autopilot cluster. */
const NODE_MAKER = /karpenter|cluster-autoscaler/;
const AUTOPILOT_WEBHOOK = /^(sasecret-redacter|workload-defaulter)\.config\.common-webhooks\.networking\.gke\.io$/;

function makesNodes({ name, labels }: Pod): boolean {
  return [name, labels['app.kubernetes.io/name'], labels.app, labels['k8s-app']].some((it) =>
    NODE_MAKER.test(it ?? ''),
  );
}

export function hasNoNodes({ objects }: CheckContext): boolean {
  return !objects.gap(NODES) && objects.list(NODES).length === 0;
}

/** Every node, if there is any, is new or is being removed by an autoscaler. */
const isNearZero = sharedFact((cluster): boolean => {
  const { all } = nodeFacts(cluster);
  return !cluster.objects.gap(NODES) && (all.every(({ young }) => young) || all.every(isBeingScaledDown));
});

/** Where a node maker may itself be waiting for a node, which tells a dead cluster from an idle one. */
export function nodeMakerNamespaces(cluster: CheckContext): string[] {
  if (!hasNoNodes(cluster)) return [];
  return cluster.objects.list(NODE_POOLS).length > 0 ? NODE_MAKER_NAMESPACES : [SYSTEM_NAMESPACE];
}

export const NODE_MAKER_NEEDS: Need[] = [...AUTOSCALER_NEEDS, { kind: ALLOWLISTED_WORKLOADS, when: isNearZero }];

export const ZERO_NODES_NEEDS: Need[] = [...NODE_MAKER_NEEDS, ...WEBHOOK_NEEDS, ...ownerNeeds(nodeMakerNamespaces)];

/** The group `auto.gke.io` is on GKE Standard too, but this resource of it, these webhooks and these node names are not. */
function isAutopilot({ objects }: CheckContext): boolean {
  return (
    objects.serves(qualifiedResource(ALLOWLISTED_WORKLOADS)) ||
    objects.list(ALLOWLISTED_WORKLOADS).length > 0 ||
    objects.list(NODES).some(({ name }) => name.startsWith('gk3-')) ||
    WEBHOOK_CONFIGURATIONS.some((kind) => objects.list(kind).some(({ name }) => AUTOPILOT_WEBHOOK.test(name)))
  );
}

function whyNothingMakesNodes(cluster: CheckContext): string | undefined {
  const { objects } = cluster;
  if (isAutopilot(cluster) || objects.list(NODE_POOLS).length > 0) return undefined;
  const status = autoscaler(cluster);
  if (status.state === 'absent') return 'No autoscaler was found that would add one';
  if (status.state === 'stopped')
    return `The cluster autoscaler last wrote its status at ${timestamp(status.writtenAt)}`;
  const initializing = status.state === 'current' && status.report.state === 'Initializing';
  return initializing ? 'The cluster autoscaler is still Initializing, and adds no nodes until it runs' : undefined;
}

/** On a cluster with no nodes: why none will come, or nothing if they are made on demand. */
export const whyNoNodeComes = sharedFact((cluster): string | undefined => {
  const [waiting] = nodeMakerNamespaces(cluster)
    .flatMap((namespace) => ownersIn(cluster, namespace))
    .filter(({ kind, unready }) => kind !== 'Job' && unready.some(makesNodes))
    .map(({ name }) => name)
    .sort();
  return (
    whyNothingMakesNodes(cluster) ?? (waiting && `None will come, because ${waiting} is itself waiting for a node`)
  );
});

type Phase = { state: 'running' | 'idle' | 'emptying' } | { state: 'waking'; since: number | undefined };

const phase = sharedFact((cluster): Phase => {
  if (!isNearZero(cluster) || whyNoNodeComes(cluster) !== undefined) return { state: 'running' };
  const { all } = nodeFacts(cluster);
  if (all.length === 0) return { state: 'idle' };
  if (all.every(isBeingScaledDown))
    return { state: all.every((it) => it.ready || it.inTransit) ? 'emptying' : 'running' };
  return { state: 'waking', since: oldest(all.map(({ node }) => node.createdAt)) };
});

export const isScaledToZero = (cluster: CheckContext): boolean => phase(cluster).state === 'idle';

/** While a cluster wakes from zero, what has waited for a node gets its whole grace period from when the first one came. */
export function isInGrace(cluster: CheckContext, since: number | undefined, period: number): boolean {
  const present = phase(cluster);
  return cluster.timer.within(present.state === 'waking' ? newest([since, present.since]) : since, period);
}

export function graceLevel(cluster: CheckContext, since: number | undefined, period: number): Level {
  return isInGrace(cluster, since, period) ? 'progressing' : 'degraded';
}

/** For what cannot work without nodes: none while there are none, and no problem while the last ones are removed. */
export function unlessScalingToZero(cluster: CheckContext, symptoms: Symptom[]): Symptom[] {
  const { state } = phase(cluster);
  if (state !== 'emptying') return state === 'idle' ? [] : symptoms;
  return symptoms.map((symptom) => (isProblem(symptom.level) ? { ...symptom, level: 'progressing' } : symptom));
}
