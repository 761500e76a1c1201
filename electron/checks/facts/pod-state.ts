import { MINUTE, SECOND } from '../../../shared/time.ts';
import type { Labels } from '../../objects/codec.ts';
import { MIRROR_ANNOTATION, type ContainerStatus, type Pod } from '../../objects/kinds/pods.ts';
import { conditionOf, conditionWith, explained, quoted } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { nodeFacts } from './nodes.ts';

const CRASH_LOOP_RESTARTS = 3;
/** After a run this long, the kubelet forgets its back-off. */
const SHORT_RUN = 10 * MINUTE;
const LEAST_BACK_OFF = 20 * SECOND;
/** The least time for which a container must run to show that its crash loop is over. */
const LEAST_PROOF = 2 * MINUTE;
/** What a container waits for on every start, which says nothing of why it is late. */
const ROUTINE_WAITS = ['', 'ContainerCreating', 'PodInitializing'];

export function isFinished({ phase, deletedAt, reason }: Pod): boolean {
  return phase === 'Succeeded' || phase === 'Failed' || deletedAt !== undefined || reason === 'Terminated';
}

export function reportsReady(pod: Pod): boolean {
  return conditionWith(pod, 'Ready', 'True') !== undefined;
}

export function unreadySince(pod: Pod): number | undefined {
  return conditionOf(pod, 'Ready')?.changedAt ?? conditionOf(pod, 'PodScheduled')?.changedAt ?? pod.createdAt;
}

/** The labels by which kube-system's components go. */
export const APP_LABELS = ['component', 'k8s-app'];

export function isApp(labels: Labels, app: string): boolean {
  return labels.component === app || labels['k8s-app'] === app;
}

function isError({ code, reason }: NonNullable<ContainerStatus['terminated']>): boolean {
  return code !== 0 || reason === 'OOMKilled';
}

function hasFailed({ terminated }: ContainerStatus): boolean {
  return terminated !== undefined && isError(terminated);
}

/** `Unknown` is how a container ends when its node reboots. */
function isCrash(exit: ContainerStatus['terminated']): boolean {
  return exit !== undefined && isError(exit) && exit.reason !== 'Unknown';
}

function keepsCrashing({ waiting, terminated, restarts }: ContainerStatus): boolean {
  return (waiting?.reason === 'CrashLoopBackOff' || isCrash(terminated)) && restarts >= CRASH_LOOP_RESTARTS;
}

/** A container that runs for a while between crashes is Ready for much of the time. */
function isBetweenCrashes(
  cluster: CheckContext,
  pod: Pod,
  { restarts, runningSince, lastExit }: ContainerStatus,
): boolean {
  if (restarts < CRASH_LOOP_RESTARTS || runningSince === undefined || !lastExit || !isCrash(lastExit)) return false;
  const { startedAt, finishedAt } = lastExit;
  if (startedAt === undefined || finishedAt === undefined) return false;
  const lastRun = finishedAt - startedAt;
  if (lastRun >= SHORT_RUN || runningSince - finishedAt < LEAST_BACK_OFF) return false;
  const nodeReadyAt = nodeFacts(cluster).named.get(pod.nodeName)?.since ?? 0;
  if (nodeReadyAt >= finishedAt && nodeReadyAt <= runningSince) return false;
  return cluster.timer.within(runningSince, Math.min(SHORT_RUN, Math.max(LEAST_PROOF, 2 * lastRun)));
}

function crashingContainer(cluster: CheckContext, pod: Pod): ContainerStatus | undefined {
  const crashing = (container: ContainerStatus): boolean =>
    keepsCrashing(container) || isBetweenCrashes(cluster, pod, container);
  return pod.initContainers.find(crashing) ?? pod.containers.find(crashing);
}

export function isCrashLooping(cluster: CheckContext, pod: Pod): boolean {
  return crashingContainer(cluster, pod) !== undefined;
}

export function isStaticPod({ owners, annotations }: Pod): boolean {
  return MIRROR_ANNOTATION in annotations || owners.some(({ kind }) => kind === 'Node');
}

function containerProblem(container: ContainerStatus, pod: Pod, crashLooping: boolean): string {
  const { name, waiting, terminated, lastExit, restarts } = container;
  const exit = terminated ?? lastExit;
  const details = [
    exit && `last exit ${exit.reason ? `${exit.reason}, ` : 'with '}code ${exit.code}`,
    restarts > 0 && `restarted ${restarts === 1 ? 'once' : `${restarts} times`}`,
  ].filter(Boolean);
  // The back-off's own message only counts down, and a crash loop passes through both states every few seconds.
  const state =
    crashLooping || waiting?.reason === 'CrashLoopBackOff'
      ? 'is in CrashLoopBackOff'
      : waiting
        ? explained('is waiting', waiting)
        : terminated
          ? 'has stopped'
          : 'is running but not ready';
  const role = pod.initContainers.includes(container) ? 'init container' : 'container';
  return `${role} ${name} ${state}${details.length > 0 ? ` (${details.join('; ')})` : ''}`;
}

/** The most telling reason why a pod is not ready. */
export function causeOf(cluster: CheckContext, pod: Pod): string {
  const unscheduled = conditionWith(pod, 'PodScheduled', 'False');
  if (unscheduled) return explained('cannot be scheduled', unscheduled);
  const all = [...pod.initContainers, ...pod.containers];
  const crashing = crashingContainer(cluster, pod);
  const telling =
    crashing ??
    all.find(({ waiting }) => waiting && !ROUTINE_WAITS.includes(waiting.reason)) ??
    all.find(hasFailed) ??
    all.find(({ ready, lastExit }) => !ready && lastExit) ??
    pod.initContainers.find(({ ready, runningSince }) => !ready && runningSince !== undefined) ??
    all.find(({ waiting }) => waiting);
  if (telling) return containerProblem(telling, pod, telling === crashing);
  const unmet = pod.conditions.filter(({ status }) => status !== 'True');
  const said = [...unmet, pod].map(({ reason, message }) => [reason, quoted(message)].filter(Boolean).join(': '));
  const fallback = pod.nodeName ? 'has not reported ready' : 'has not been scheduled';
  return [...new Set(said.filter(Boolean))].join('; ') || fallback;
}
