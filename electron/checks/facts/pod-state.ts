import type { Labels } from '../../objects/codec.ts';
import type { ContainerStatus, Pod } from '../../objects/kinds/pods.ts';
import { conditionOf, conditionWith, explained, quoted } from '../conditions.ts';

const CRASH_LOOP_RESTARTS = 3;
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

function hasFailed({ terminated }: ContainerStatus): boolean {
  return terminated !== undefined && (terminated.code !== 0 || terminated.reason === 'OOMKilled');
}

function keepsCrashing(container: ContainerStatus): boolean {
  const down = container.waiting?.reason === 'CrashLoopBackOff' || hasFailed(container);
  return down && container.restarts >= CRASH_LOOP_RESTARTS;
}

export function isCrashLooping({ initContainers, containers }: Pod): boolean {
  return initContainers.some(keepsCrashing) || containers.some(keepsCrashing);
}

function containerTrouble(container: ContainerStatus, pod: Pod): string {
  const { name, waiting, terminated, lastExit, restarts } = container;
  const exit = terminated ?? lastExit;
  const details = [
    exit && `last exit ${exit.reason ? `${exit.reason}, ` : 'with '}code ${exit.code}`,
    restarts > 0 && `restarted ${restarts === 1 ? 'once' : `${restarts} times`}`,
  ].filter(Boolean);
  // The back-off's own message only counts down, and a crash loop passes through both states every few seconds.
  const state =
    keepsCrashing(container) || waiting?.reason === 'CrashLoopBackOff'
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
export function causeOf(pod: Pod): string {
  const unscheduled = conditionWith(pod, 'PodScheduled', 'False');
  if (unscheduled) return explained('cannot be scheduled', unscheduled);
  const all = [...pod.initContainers, ...pod.containers];
  const telling =
    all.find(keepsCrashing) ??
    all.find(({ waiting }) => waiting && !ROUTINE_WAITS.includes(waiting.reason)) ??
    all.find(hasFailed) ??
    all.find(({ ready, lastExit }) => !ready && lastExit) ??
    pod.initContainers.find(({ ready, runningSince }) => !ready && runningSince !== undefined) ??
    all.find(({ waiting }) => waiting);
  if (telling) return containerTrouble(telling, pod);
  const unmet = pod.conditions.filter(({ status }) => status !== 'True');
  const said = [...unmet, pod].map(({ reason, message }) => [reason, quoted(message)].filter(Boolean).join(': '));
  const fallback = pod.nodeName ? 'has not reported ready' : 'has not been scheduled';
  return [...new Set(said.filter(Boolean))].join('; ') || fallback;
}
