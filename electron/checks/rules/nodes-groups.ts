import { DAY, timestamp } from '../../../shared/time.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { qualifiedResource } from '../../objects/kind.ts';
import { AUTOSCALER_STATUS_NAME } from '../../objects/kinds/autoscaler-status.ts';
import { NODE_CLAIMS, NODE_POOLS, type KarpenterObject } from '../../objects/kinds/karpenter.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { autoscalerTime, type AutoscalerGroup, type AutoscalerReport } from '../facts/autoscaler-status.ts';
import { autoscaler, AUTOSCALER_NEEDS } from '../facts/autoscaler.ts';
import { churnLevel, isUnregistered } from '../facts/churn.ts';
import { groupSizes, NODE_GRACE, nodeFacts } from '../facts/nodes.ts';
import { describe } from '../kubectl.ts';
import { share } from '../phrases.ts';

const CLUSTER_WIDE = 'cluster-wide';
/** Karpenter clears the condition only when it next launches a node that registers. */
const OLD_REGISTRATION_FAILURE = DAY;
const STATUS = { namespace: SYSTEM_NAMESPACE, name: AUTOSCALER_STATUS_NAME };
const SHOW_STATUS = describe('configmap', STATUS);

function aboutGroup(
  name: string,
  message: string,
): Pick<Symptom, 'subject' | 'message' | 'headline' | 'command' | 'evidence'> {
  return {
    subject: { kind: 'NodeGroup', name },
    message,
    headline: `${name}: ${message}`,
    command: SHOW_STATUS,
    evidence: [{ kind: 'ConfigMap', ...STATUS }],
  };
}

function smallGroups(cluster: CheckContext, minimums: [string, number][]): Symptom[] {
  if (minimums.length === 0 || cluster.objects.gap(NODES)) return [];
  const sizes = groupSizes(nodeFacts(cluster).all);
  return minimums.flatMap(([name, minimum]): Symptom[] => {
    const size = sizes.get(name) ?? 0;
    if (size >= minimum) return [];
    const about = aboutGroup(name, `${share(size, minimum, 'expected node')} registered`);
    return [{ ...about, level: 'degraded', reason: 'GroupTooSmall', command: ['get', 'nodes', '--show-labels'] }];
  });
}

function neverJoined(name: string, count: number): Symptom {
  const about = aboutGroup(name, `${counted(count, 'machine')} never joined the cluster`);
  return { ...about, level: 'degraded', reason: 'MachineNeverJoined' };
}

function unhealthy(name: string): Symptom {
  const about = aboutGroup(name, 'The autoscaler reports Unhealthy, and adds no nodes while too many are unready');
  return { ...about, level: 'degraded', reason: 'AutoscalerUnhealthy' };
}

function stoppedAutoscaler(writtenAt: number): Symptom {
  const headline = 'The cluster autoscaler has stopped';
  const about = aboutGroup(CLUSTER_WIDE, `${headline}: it last wrote its status at ${timestamp(writtenAt)}`);
  return { ...about, level: 'degraded', reason: 'AutoscalerStopped', headline, since: writtenAt };
}

function autoscaledGroup(cluster: CheckContext, group: AutoscalerGroup): Symptom[] {
  const { name, registered, target } = group;
  const since = autoscalerTime(group.scaleUpSince);
  const symptoms = group.neverJoined > 0 ? [neverJoined(name, group.neverJoined)] : [];
  if (group.scaleUp === 'Backoff') {
    const what = 'The autoscaler cannot add nodes and is in Backoff';
    const message = explained(what, { message: group.errorMessage, reason: group.errorCode });
    symptoms.push({ ...aboutGroup(name, what), level: 'degraded', reason: 'ScaleUpBackoff', message, since });
  }
  if (group.health === 'Unhealthy') symptoms.push(unhealthy(name));
  if (registered < target) {
    const about = aboutGroup(name, `${share(registered, target, 'wanted node')} registered`);
    symptoms.push({ ...about, level: churnLevel(cluster), reason: 'GroupScalingUp', since });
  }
  return symptoms;
}

function autoscaledGroups(cluster: CheckContext, report: AutoscalerReport): Symptom[] {
  const symptoms = report.groups.flatMap((group) => autoscaledGroup(cluster, group));
  const inNoGroup = report.neverJoined > 0 && report.groups.every((group) => group.neverJoined === 0);
  const unhealthyAsAWhole =
    report.health === 'Unhealthy' && report.groups.every(({ health }) => health !== 'Unhealthy');
  return [
    ...symptoms,
    ...(inNoGroup ? [neverJoined(CLUSTER_WIDE, report.neverJoined)] : []),
    ...(unhealthyAsAWhole ? [unhealthy(CLUSTER_WIDE)] : []),
  ];
}

function unregisteredClaim(cluster: CheckContext, claim: KarpenterObject): Symptom {
  const launch = conditionOf(claim, 'Launched');
  const why = launch && launch.status !== 'True' ? launch : conditionOf(claim, 'Registered');
  return {
    level: cluster.timer.within(claim.createdAt, NODE_GRACE) ? churnLevel(cluster) : 'degraded',
    subject: { kind: 'NodeClaim', name: claim.name },
    reason: 'NodeClaimNotRegistered',
    message: explained('No node has registered for it', why),
    headline: `${claim.name} has not become a node`,
    since: claim.createdAt,
    command: describe(qualifiedResource(NODE_CLAIMS), claim),
  };
}

function brokenPool(pool: KarpenterObject): Symptom[] {
  const failing = conditionWith(pool, 'Ready', 'False');
  if (!failing) return [];
  return [
    {
      level: 'degraded',
      subject: { kind: 'NodePool', name: pool.name },
      reason: 'NodePoolNotReady',
      message: explained('It cannot make nodes', failing),
      headline: `The NodePool ${pool.name} is not ready`,
      since: failing.changedAt,
      command: describe(qualifiedResource(NODE_POOLS), pool),
    },
  ];
}

/** Karpenter deletes a NodeClaim that does not register and tries again, so only its NodePool keeps the sign. */
function failingRegistration(cluster: CheckContext, pool: KarpenterObject): Symptom[] {
  const failing = conditionWith(pool, 'NodeRegistrationHealthy', 'False');
  if (!failing) return [];
  const pending = cluster.objects
    .list(NODE_CLAIMS)
    .filter((claim) => isUnregistered(claim) && [pool.name, ''].includes(claim.pool));
  const claims = new Set(pending.map(({ name }) => name));
  const isOld = failing.changedAt !== undefined && !cluster.timer.within(failing.changedAt, OLD_REGISTRATION_FAILURE);
  return [
    {
      level: isOld && claims.size === 0 ? 'notice' : 'degraded',
      subject: { kind: 'NodePool', name: pool.name },
      reason: 'NodeRegistrationFailing',
      message: explained('The machines that it launches do not become nodes', failing),
      headline: `The nodes of ${pool.name} do not join`,
      since: failing.changedAt,
      command: describe(qualifiedResource(NODE_POOLS), pool),
      explains: ({ reason, subject }) => reason === 'NodeClaimNotRegistered' && claims.has(subject.name),
    },
  ];
}

function run(cluster: CheckContext): Outcome {
  const { objects, settings } = cluster;
  const minimums = Object.entries(settings.expect.groups ?? {});
  const status = autoscaler(cluster);
  const report = status.state === 'current' ? status.report : undefined;
  const unknown = 'why' in status ? status.why : undefined;
  const [pools, claims] = [objects.list(NODE_POOLS), objects.list(NODE_CLAIMS)];

  const seen = [
    minimums.length > 0 && counted(minimums.length, 'expected group'),
    report && counted(report.groups.length, 'autoscaled group'),
    status.state === 'stopped' && "the autoscaler's status",
    pools.length > 0 && counted(pools.length, 'NodePool'),
    claims.length > 0 && counted(claims.length, 'NodeClaim'),
  ].filter((part) => typeof part === 'string');
  if (seen.length === 0)
    return {
      ...skipped('There is no cluster autoscaler or Karpenter; set expect.groups to check the sizes of node groups'),
      unknown,
    };
  const symptoms = [
    ...smallGroups(cluster, minimums),
    ...(report ? autoscaledGroups(cluster, report) : []),
    ...claims.filter(isUnregistered).map((claim) => unregisteredClaim(cluster, claim)),
    ...pools.flatMap((pool) => [...brokenPool(pool), ...failingRegistration(cluster, pool)]),
    ...(status.state === 'stopped' ? [stoppedAutoscaler(status.writtenAt)] : []),
  ];
  return { summary: `Checked ${listed(seen, 4)}`, symptoms, unknown };
}

export const nodesGroups: Check = {
  id: 'nodes.groups',
  title: 'Node groups',
  reasons: [
    'GroupTooSmall',
    'GroupScalingUp',
    'MachineNeverJoined',
    'ScaleUpBackoff',
    'NodeClaimNotRegistered',
    'NodePoolNotReady',
    'NodeRegistrationFailing',
    'AutoscalerUnhealthy',
    'AutoscalerStopped',
  ],
  reads: [{ kind: NODES }, ...AUTOSCALER_NEEDS, { kind: NODE_CLAIMS }],
  run,
};
