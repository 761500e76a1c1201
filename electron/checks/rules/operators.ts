import type { ContextSettings, ExpectedResource } from '../../../shared/settings.ts';
import { MINUTE, timestamp } from '../../../shared/time.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { qualifiedResource, selectionName, type Kind, type Named, type ObjectOf } from '../../objects/kind.ts';
import {
  APPLICATIONS,
  CEPH_CLUSTERS,
  CERTIFICATES,
  CLUSTER_OPERATORS,
  expectedKind,
  FLUX_KINDS,
  type ExpectedKind,
} from '../../objects/kinds/operators.ts';
import { conditionOf, conditionWith, explained, type FailedState } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { oldest } from '../engine/grace-timer.ts';
import { warningStart } from '../facts/certificate-life.ts';
import { argoProblem, fluxProblem } from '../facts/gitops.ts';
import { ABANDONED_AFTER, pathName } from '../facts/workloads.ts';
import { graceLevel, unlessScalingToZero, ZERO_NODES_NEEDS } from '../facts/zero-nodes.ts';
import { describe } from '../kubectl.ts';

const OPERATOR_GRACE = 10 * MINUTE;
const EXPECTED_GRACE = 5 * MINUTE;
const FIRST_ISSUE = 15 * MINUTE;

type Reporting = Named & { deletedAt?: number; kind?: string };

/** The objects of one kind, and how to tell what is wrong with each. */
interface KindRule {
  kind: Kind;
  namespace?: string;
  judge: (cluster: CheckContext) => { count: number; symptoms: Symptom[] };
}

function ruleFor<T extends Reporting>(
  kind: Kind<T>,
  problemOf: (cluster: CheckContext, object: T, kind: Kind) => FailedState | undefined,
  namespace?: string,
): KindRule {
  const symptomOf = (object: T, { what, why, ...problem }: FailedState): Symptom => {
    const subject = { kind: kind.kind || object.kind || kind.resource, namespace: object.namespace, name: object.name };
    const headline = `The ${subject.kind} ${pathName(object)} ${what}`;
    // An expected kind may be one that another check judges too, such as Deployment.
    const topic = kind.variant;
    return {
      ...problem,
      subject,
      topic,
      message: explained(`It ${what}`, why),
      headline,
      command: describe(qualifiedResource(kind), object),
    };
  };
  return {
    kind,
    namespace,
    judge(cluster) {
      const objects = cluster.objects.list(kind, namespace).filter(({ deletedAt }) => deletedAt === undefined);
      const symptoms = objects.flatMap((object) => {
        const problem = problemOf(cluster, object, kind);
        return problem ? [symptomOf(object, problem)] : [];
      });
      return { count: objects.length, symptoms };
    },
  };
}

function operatorProblem(cluster: CheckContext, operator: ObjectOf<typeof CLUSTER_OPERATORS>): FailedState | undefined {
  const failing = [conditionWith(operator, 'Available', 'False'), conditionWith(operator, 'Degraded', 'True')];
  const why = failing[0] ?? failing[1];
  if (!why) return undefined;
  const since = oldest(failing.map((condition) => condition?.changedAt));
  const what = why.type === 'Available' ? 'is not available' : 'is degraded';
  return { level: graceLevel(cluster, since, OPERATOR_GRACE), reason: 'OperatorFailing', what, why, since };
}

function certificateProblem(
  { timer }: CheckContext,
  certificate: ObjectOf<typeof CERTIFICATES>,
): FailedState | undefined {
  const { validFrom, validTo, renewAt, createdAt } = certificate;
  const why = conditionWith(certificate, 'Issuing', 'False') ?? conditionWith(certificate, 'Ready', 'False');
  if (validTo === undefined) {
    const waiting = conditionWith(certificate, 'Ready', 'True') ?? timer.within(createdAt, FIRST_ISSUE);
    return waiting
      ? undefined
      : { level: 'notice', reason: 'CertificateNeverIssued', what: 'has never been issued', why, since: createdAt };
  }
  const since = Math.max(warningStart({ from: validFrom ?? 0, to: validTo }), renewAt ?? 0);
  if (timer.within(since, 0)) return undefined;
  const what = `${timer.within(validTo, 0) ? 'expires' : 'expired'} on ${timestamp(validTo).slice(0, 10)}, and has not been renewed`;
  return {
    level: timer.within(validTo, ABANDONED_AFTER) ? 'degraded' : 'notice',
    reason: 'CertificateNotRenewed',
    what,
    why,
    since,
  };
}

function cephProblem(
  _: CheckContext,
  { health, details, changedAt }: ObjectOf<typeof CEPH_CLUSTERS>,
): FailedState | undefined {
  if (health !== 'HEALTH_ERR') return undefined;
  const why = { message: details.filter(Boolean).sort().join('; ') };
  return { level: 'degraded', reason: 'CephUnhealthy', what: 'reports HEALTH_ERR', why, since: changedAt };
}

const BUILT_IN: KindRule[] = [
  ruleFor(CLUSTER_OPERATORS, operatorProblem),
  ruleFor(CERTIFICATES, certificateProblem),
  ruleFor(CEPH_CLUSTERS, cephProblem),
  ...FLUX_KINDS.map((kind) => ruleFor(kind, fluxProblem)),
  ruleFor(APPLICATIONS, argoProblem),
];

function expectedRule({ kind, namespace, condition = 'Ready' }: ExpectedResource): KindRule {
  const problemOf = (cluster: CheckContext, object: ObjectOf<ExpectedKind>): FailedState | undefined => {
    const why = conditionOf(object, condition);
    if (why?.status === 'True') return undefined;
    const since = why?.changedAt ?? object.createdAt;
    const what = why ? `has ${condition}=${why.status}` : `has no ${condition} condition`;
    return { level: graceLevel(cluster, since, EXPECTED_GRACE), reason: 'ConditionNotMet', what, why, since };
  };
  return ruleFor(expectedKind(kind), problemOf, namespace);
}

function kindRules({ expect }: ContextSettings): KindRule[] {
  return [...BUILT_IN, ...(expect.resources ?? []).map(expectedRule)];
}

function run(cluster: CheckContext): Outcome {
  const results = kindRules(cluster.settings).map((each) => ({ ...each, ...each.judge(cluster) }));
  // A kind that is misspelt must not pass for one whose objects are all well.
  const empty = results
    .slice(BUILT_IN.length)
    .find(({ kind, namespace, count }) => count === 0 && !cluster.objects.gap(kind, namespace));
  const absent = empty && `There are no ${selectionName(empty)}, which expect.resources lists`;
  const seen = results
    .filter(({ count }) => count > 0)
    .map(({ kind, count }) => counted(count, kind.kind || `${kind.resource} object`));
  if (seen.length === 0)
    return { ...skipped('There are no objects of OpenShift, cert-manager, Rook, Flux or Argo CD'), absent };
  const symptoms = unlessScalingToZero(
    cluster,
    results.flatMap((result) => result.symptoms),
  );
  return { summary: `Checked ${listed(seen, 6)}`, symptoms, absent };
}

export const operators: Check = {
  id: 'operators',
  title: 'Operators',
  reasons: [
    'OperatorFailing',
    'CertificateNotRenewed',
    'CertificateNeverIssued',
    'CephUnhealthy',
    'ReconciliationFailing',
    'ApplicationDegraded',
    'ConditionNotMet',
  ],
  reads: (settings) =>
    kindRules(settings).map(({ kind, namespace }) => ({ kind, ...(namespace && { namespaces: () => [namespace] }) })),
  consults: ZERO_NODES_NEEDS,
  run,
};
