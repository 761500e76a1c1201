/** Flux and Argo CD objects that have failed for a while. Each stands for an application, and is ranked as one. */
import type { Level } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import type { Kind, ObjectOf } from '../../objects/kind.ts';
import { SKIP_RECONCILE_ANNOTATION, type APPLICATIONS, type FluxObject } from '../../objects/kinds/operators.ts';
import { conditionOf, conditionWith, type FailedState } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { newest, oldest } from '../engine/grace-timer.ts';
import { observedOnset } from './onset.ts';
import { applicationLevel, isWatched } from './watched.ts';
import { pathName } from './workloads.ts';
import { isInGrace } from './zero-nodes.ts';

const GRACE = 15 * MINUTE;
const IN_CLUSTER = /^https:\/\/kubernetes\.default(\.svc)?([.:/]|$)/;

function levelOf(
  cluster: CheckContext,
  { namespace, targetNamespace }: { namespace: string; targetNamespace: string },
  since: number | undefined,
): Level {
  return [namespace, targetNamespace].some((name) => name && isWatched(cluster, name))
    ? 'degraded'
    : applicationLevel(cluster, since);
}

/** An entry is reused when the same failure comes back, so a success in between counts too. */
function failingSinceByHistory({ attempts }: FluxObject): number | undefined {
  const [last] = attempts;
  const succeeded = ({ result }: FluxObject['attempts'][number]): boolean => result.endsWith('Succeeded');
  return last && !succeeded(last)
    ? newest([last.firstAt, ...attempts.filter(succeeded).map(({ lastAt }) => lastAt)])
    : undefined;
}

export function fluxProblem(cluster: CheckContext, object: FluxObject, kind: Kind): FailedState | undefined {
  const ready = conditionOf(object, 'Ready');
  if (object.suspended || !ready || ready.status === 'True' || ready.reason === 'DependencyNotReady') return undefined;
  // Each retry turns Ready to Unknown, and starts its time again.
  const retrying = conditionWith(object, 'Reconciling', 'True');
  const failed = ready.status === 'False' || retrying?.reason === 'ProgressingWithRetry';
  const release = conditionWith(object, 'Released', 'False');
  const times = [
    failed ? (oldest([ready.changedAt, retrying?.changedAt, release?.changedAt]) ?? object.createdAt) : undefined,
    failingSinceByHistory(object),
  ];
  const since = cluster.memory?.earliest(`${kind.kind} ${pathName(object)}`, oldest(times)) ?? oldest(times);
  if (since === undefined || isInGrace(cluster, since, GRACE)) return undefined;
  const what = 'is not being applied';
  return { level: levelOf(cluster, object, since), reason: 'ReconciliationFailing', what, why: ready, since };
}

export function argoProblem(
  cluster: CheckContext,
  application: ObjectOf<typeof APPLICATIONS>,
): FailedState | undefined {
  const { health, annotations, server, clusterName, message, changedAt } = application;
  if (health !== 'Degraded' || annotations[SKIP_RECONCILE_ANNOTATION] === 'true') return undefined;
  const since = changedAt ?? observedOnset(cluster, `Application ${pathName(application)}`);
  if (isInGrace(cluster, since ?? application.createdAt, GRACE)) return undefined;
  const elsewhere = server ? !IN_CLUSTER.test(server) : !['', 'in-cluster'].includes(clusterName);
  return {
    level: elsewhere ? 'notice' : levelOf(cluster, application, since),
    reason: 'ApplicationDegraded',
    what: `is Degraded${elsewhere ? ' in another cluster' : ''}`,
    why: { message },
    since,
  };
}
