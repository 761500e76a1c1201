import { counted, listed } from '../../../shared/wording.ts';
import { KINDS, qualifiedResource, type ObjectOf } from '../../objects/kinds.ts';
import { SYSTEM_NAMESPACE } from '../../objects/workload.ts';
import { describe, skipped, unknown, type Outcome, type Symptom } from '../engine/check.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import { autoscalerTime, type AutoscalerGroup, type AutoscalerReport } from '../facts/autoscaler-status.ts';
import { autoscaler, STATUS_NAME } from '../facts/autoscaler.ts';
import { churnLevel, isUnregistered } from '../facts/churn.ts';
import { groupSizes, NODE_GRACE, nodeFacts } from '../facts/nodes.ts';
import { share } from '../phrases.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

const SHOW_STATUS = describe('configmap', { namespace: SYSTEM_NAMESPACE, name: STATUS_NAME });

function aboutGroup(name: string, message: string): Pick<Symptom, 'subject' | 'message' | 'headline' | 'look'> {
  return { subject: { kind: 'NodeGroup', name }, message, headline: `${name}: ${message}`, look: SHOW_STATUS };
}

function smallGroups(cluster: CheckContext, minimums: [string, number][]): Symptom[] {
  const { all, unseen } = nodeFacts(cluster);
  if (minimums.length === 0 || unseen !== undefined) return [];
  const sizes = groupSizes(all);
  return minimums.flatMap(([name, minimum]): Symptom[] => {
    const size = sizes.get(name) ?? 0;
    if (size >= minimum) return [];
    const about = aboutGroup(name, `${share(size, minimum, 'expected node')} registered`);
    return [{ ...about, level: 'degraded', reason: 'GroupTooSmall', look: ['get', 'nodes', '--show-labels'] }];
  });
}

function neverJoined(name: string, count: number): Symptom {
  const about = aboutGroup(name, `${counted(count, 'machine')} never joined the cluster`);
  return { ...about, level: 'degraded', reason: 'MachineNeverJoined' };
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
  if (registered < target) {
    const about = aboutGroup(name, `${share(registered, target, 'wanted node')} registered`);
    symptoms.push({ ...about, level: churnLevel(cluster), reason: 'GroupScalingUp', since });
  }
  return symptoms;
}

function autoscaledGroups(cluster: CheckContext, report: AutoscalerReport): Symptom[] {
  const symptoms = report.groups.flatMap((group) => autoscaledGroup(cluster, group));
  const inNoGroup = report.neverJoined > 0 && report.groups.every((group) => group.neverJoined === 0);
  return inNoGroup ? [...symptoms, neverJoined('cluster-wide', report.neverJoined)] : symptoms;
}

function unregisteredClaim(cluster: CheckContext, claim: ObjectOf<'nodeClaims'>): Symptom {
  const launch = conditionOf(claim, 'Launched');
  const why = launch && launch.status !== 'True' ? launch : conditionOf(claim, 'Registered');
  return {
    level: cluster.clock.within(claim.createdAt, NODE_GRACE) ? churnLevel(cluster) : 'degraded',
    subject: { kind: 'NodeClaim', name: claim.name },
    reason: 'NodeClaimNotRegistered',
    message: explained('No node has registered for it', why),
    headline: `${claim.name} has not become a node`,
    since: claim.createdAt,
    look: describe(qualifiedResource(KINDS.nodeClaims), claim),
  };
}

function brokenPool(pool: ObjectOf<'nodePools'>): Symptom[] {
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
      look: describe(qualifiedResource(KINDS.nodePools), pool),
    },
  ];
}

export function nodesGroups(cluster: CheckContext): Outcome {
  const { objects, settings } = cluster;
  const minimums = Object.entries(settings.expect.groups ?? {});
  const status = autoscaler(cluster);
  const report = status.state === 'current' ? status.report : undefined;
  const unseen =
    ('why' in status ? status.why : undefined) ??
    nodeFacts(cluster).unseen ??
    whyUnseen(objects, ['autoscalerStatuses'], [SYSTEM_NAMESPACE]) ??
    whyUnseen(objects, ['nodePools', 'nodeClaims']);

  const seen = [
    minimums.length > 0 && counted(minimums.length, 'expected group'),
    report && counted(report.groups.length, 'autoscaled group'),
    objects.nodePools.length > 0 && counted(objects.nodePools.length, 'NodePool'),
    objects.nodeClaims.length > 0 && counted(objects.nodeClaims.length, 'NodeClaim'),
  ].filter((part) => typeof part === 'string');
  if (seen.length === 0) {
    if (unseen !== undefined) return unknown(unseen);
    return skipped('Without the cluster autoscaler or Karpenter, group sizes need expect.groups');
  }
  const symptoms = [
    ...smallGroups(cluster, minimums),
    ...(report ? autoscaledGroups(cluster, report) : []),
    ...objects.nodeClaims.filter(isUnregistered).map((claim) => unregisteredClaim(cluster, claim)),
    ...objects.nodePools.flatMap(brokenPool),
  ];
  return { summary: `Checked ${listed(seen, 4)}`, symptoms, unseen };
}
