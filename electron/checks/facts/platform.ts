/** The workloads that others depend on, wherever they live. Their pods are read and judged one by one. */
import { isLabelValue } from '../../../shared/label-selector.ts';
import { byLabels, type Filter } from '../../objects/kind.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { desiredPods, WORKLOAD_KINDS, type Workload } from '../../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import { inSystemNamespace, type Need, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { isAddOn } from './add-ons.ts';
import { BACKEND_NEEDS, backends } from './backends.ts';
import { ownerNeeds, ownersIn, presentPods, sortUnderOwners, type Owner } from './owners.ts';
import { isStaticPod, unreadySince } from './pod-state.ts';
import { ABANDONED_AFTER, allWorkloads, unavailableSince, workloadsIn } from './workloads.ts';

const CRITICAL_PRIORITIES = ['system-cluster-critical', 'system-node-critical'];
const OPENSHIFT_CONTROL_PLANE = [
  'openshift-kube-apiserver',
  'openshift-kube-controller-manager',
  'openshift-kube-scheduler',
];

export function isOpenShiftDns({ namespace, name }: { namespace: string; name: string }): boolean {
  return namespace === 'openshift-dns' && name === 'dns-default';
}

/** Where OpenShift keeps its static pods and Leases. */
export const openShiftNamespaces = (): string[] => OPENSHIFT_CONTROL_PLANE;
export const isOpenShift = ({ objects }: CheckContext): boolean => objects.serves('config.openshift.io');

function isPlatformByRole(cluster: CheckContext, workload: Workload): boolean {
  return (
    workload.namespace === SYSTEM_NAMESPACE ||
    CRITICAL_PRIORITIES.includes(workload.priorityClass) ||
    isOpenShiftDns(workload) ||
    backends(cluster).has(workload)
  );
}

export const platformWorkloads = sharedFact((cluster): Set<Workload> => {
  const all = allWorkloads(cluster).map(({ workload }) => workload);
  return new Set(all.filter((workload) => isPlatformByRole(cluster, workload) || isAddOn(workload)));
});

/** Selectors for the pods of `wanted` and of none of `others`: a single one where one label tells them apart. */
function selectorsFor(wanted: Workload[], others: Workload[]): string[] {
  if (!wanted.every(({ selector }) => Object.values(selector).every(isLabelValue))) return [''];
  for (const key of Object.keys(wanted[0]?.selector ?? {}).sort()) {
    const values = new Set(wanted.map(({ selector }) => selector[key]));
    if (values.has(undefined) || others.some(({ podLabels }) => values.has(podLabels[key]))) continue;
    return [`${key} in (${[...values].sort().join(',')})`];
  }
  const each = wanted.map(({ selector }) =>
    Object.entries(selector)
      .map((pair) => pair.join('='))
      .sort()
      .join(','),
  );
  return [...new Set(each)].sort();
}

/** How to read the platform pods of each namespace but kube-system, without reading its applications' too. */
const podFilters = sharedFact((cluster): Map<string, (Filter | undefined)[]> => {
  const platform = platformWorkloads(cluster);
  // What a DaemonSet wants is in its status, which may be out of date.
  const namespaces = [...platform]
    .filter((workload) => 'tolerations' in workload || desiredPods(workload) > 0)
    .map(({ namespace }) => namespace);
  return new Map(
    [...new Set(namespaces)]
      .filter((name) => name !== SYSTEM_NAMESPACE)
      .sort()
      .map((namespace) => {
        const all = workloadsIn(cluster, namespace).map(({ workload }) => workload);
        const others = all.filter((workload) => !platform.has(workload));
        const selectors =
          others.length > 0
            ? selectorsFor(
                all.filter((it) => platform.has(it)),
                others,
              )
            : [''];
        return [namespace, selectors.includes('') ? [undefined] : selectors.map(byLabels)];
      }),
  );
});

function ownersOfPlatformPods(cluster: CheckContext, namespace: string, filters: (Filter | undefined)[]): Owner[] {
  const { objects } = cluster;
  if (!objects.gap(PODS, namespace)) return ownersIn(cluster, namespace);
  if (filters.some((filter) => objects.gap(PODS, namespace, filter)))
    return sortUnderOwners(cluster, namespace, undefined);
  const pods = filters.flatMap((filter) => objects.list(PODS, namespace, filter));
  return sortUnderOwners(cluster, namespace, [...new Map(pods.map((pod) => [pod.name, pod])).values()]);
}

/** The owners of OpenShift's control-plane pods, which stand among installers and other helpers. */
export const openShiftStaticPods = sharedFact((cluster): Owner[] =>
  OPENSHIFT_CONTROL_PLANE.flatMap((namespace) => ownersIn(cluster, namespace)).filter((owner) =>
    presentPods(owner).some(isStaticPod),
  ),
);

export const OPENSHIFT_PODS: Need = { kind: PODS, namespaces: openShiftNamespaces, when: isOpenShift };
export const OPENSHIFT_POD_NEEDS: Need[] = [
  OPENSHIFT_PODS,
  { kind: PODS, namespaces: openShiftNamespaces, ifRead: true },
];

/** Platform workloads, and whatever else has pods in kube-system. */
export const platformOwners = sharedFact((cluster): Owner[] => {
  const platform = platformWorkloads(cluster);
  const elsewhere = [...podFilters(cluster)]
    .flatMap(([namespace, filters]) => ownersOfPlatformPods(cluster, namespace, filters))
    .filter(({ workload }) => workload && platform.has(workload));
  return [...ownersIn(cluster, SYSTEM_NAMESPACE), ...openShiftStaticPods(cluster), ...elsewhere];
});

export const PLATFORM_PODS: Need[] = [
  { kind: PODS, namespaces: inSystemNamespace },
  OPENSHIFT_PODS,
  {
    kind: PODS,
    parts: (cluster) =>
      [...podFilters(cluster)].flatMap(([namespace, filters]) => filters.map((filter) => ({ namespace, filter }))),
    // Until every list is in, a namespace can seem to have no applications, and would be read whole.
    when: ({ objects }) => WORKLOAD_KINDS.every((kind) => objects.gap(kind)?.cause !== 'loading'),
  },
];

export const PLATFORM_NEEDS: Need[] = [
  ...PLATFORM_PODS,
  ...BACKEND_NEEDS,
  ...OPENSHIFT_POD_NEEDS,
  ...ownerNeeds(inSystemNamespace),
  { kind: PODS, namespaces: (cluster) => [...podFilters(cluster).keys()], ifRead: true },
];

/** A workload that is platform only by its label becomes a notice once it has been broken for a week. */
export function unlessAbandoned(
  cluster: CheckContext,
  { workload, ready, unready }: Owner,
  symptoms: Symptom[],
): Symptom[] {
  if (symptoms.length === 0 || !workload || isPlatformByRole(cluster, workload)) return symptoms;
  // One pod that has been stuck for a week must not excuse those that fail today.
  const since = unavailableSince(workload) ?? newest([...unready.map(unreadySince), ...symptoms.map((it) => it.since)]);
  if (since === undefined || cluster.timer.within(since, ABANDONED_AFTER)) return symptoms;
  return symptoms.map((symptom) => ({ ...symptom, level: 'notice', down: ready.length === 0 || undefined }));
}
