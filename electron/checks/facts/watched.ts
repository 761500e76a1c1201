/** The namespaces that the `namespaces` setting names, whose workloads are judged pod by pod. */
import type { Level } from '../../../shared/health.ts';
import { isPattern, matchesPattern } from '../../../shared/patterns.ts';
import { NAMESPACES } from '../../objects/kinds/namespaces.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { DEPLOYMENTS, WORKLOAD_KINDS } from '../../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { isWorkload, ownerNeeds, ownersIn, type Owner } from './owners.ts';
import { ABANDONED_AFTER, isShort, workloadsByNamespace, workloadsIn } from './workloads.ts';

/** Past this many, a namespace's pods are read only while one of its workloads is short. */
const MOST_READ_WHOLE = 10;

export function mayListAllWorkloads({ objects }: CheckContext): boolean {
  return objects.gap(DEPLOYMENTS)?.cause !== 'forbidden';
}

export function isWatched({ settings }: CheckContext, namespace: string): boolean {
  return settings.namespaces.some((pattern) => matchesPattern(pattern, namespace));
}

export function namedNamespaces({ settings }: CheckContext): string[] {
  return settings.namespaces.filter((name) => !isPattern(name));
}

/** A user who may not list workloads everywhere can learn only from the Namespaces what a pattern matches. */
export function needsNamespaceNames(cluster: CheckContext): boolean {
  return cluster.settings.namespaces.some(isPattern) && !mayListAllWorkloads(cluster);
}

/** Someone who may not read kube-system is told about their context's own namespace too. */
function ownNamespace({ objects, namespace = 'default' }: CheckContext): string[] {
  return objects.gap(PODS, SYSTEM_NAMESPACE)?.cause === 'forbidden' ? [namespace] : [];
}

export const watchedNamespaces = sharedFact((cluster): string[] => {
  const { objects, settings } = cluster;
  const known = needsNamespaceNames(cluster)
    ? objects.list(NAMESPACES).map(({ name }) => name)
    : [...workloadsByNamespace(cluster).keys()];
  const matched = settings.namespaces.length > 0 ? known.filter((name) => isWatched(cluster, name)).sort() : [];
  // Where the setting says what to watch, the context's own namespace counts only if it may be read.
  const own = ownNamespace(cluster).filter(
    (name) => settings.namespaces.length === 0 || objects.gap(PODS, name)?.cause !== 'forbidden',
  );
  return [...new Set([...namedNamespaces(cluster), ...matched, ...own])];
});

export function watchedPodNamespaces(cluster: CheckContext): string[] {
  const all = watchedNamespaces(cluster);
  return all.length > MOST_READ_WHOLE ? all.filter((name) => workloadsIn(cluster, name).some(isShort)) : all;
}

export const watchedOwners = sharedFact((cluster): Owner[] =>
  watchedNamespaces(cluster).flatMap((namespace) => ownersIn(cluster, namespace).filter(isWorkload)),
);

export const WATCHED_NEEDS: Need[] = [
  { kind: NAMESPACES, when: needsNamespaceNames },
  ...ownerNeeds(watchedPodNamespaces),
  { kind: PODS, namespaces: (cluster) => [SYSTEM_NAMESPACE, ...ownNamespace(cluster)] },
  { kind: PODS, namespaces: watchedNamespaces, ifRead: true },
  ...WORKLOAD_KINDS.map((kind): Need => ({
    kind,
    namespaces: (cluster) => [...watchedNamespaces(cluster), ...(cluster.namespace ? [cluster.namespace] : [])],
  })),
];

/** Where nobody has said which namespaces matter, all of them do in production. */
export function applicationLevel({ settings, timer }: CheckContext, since: number | undefined): Level {
  const matters = settings.production && settings.namespaces.length === 0;
  return matters && (since === undefined || timer.within(since, ABANDONED_AFTER)) ? 'degraded' : 'notice';
}
