/** Tells what a partial dump has left out from what the cluster lacks. Any other absent kind is absent there. */
import type { ContextSettings } from '../../shared/settings.ts';
import { planChecks } from '../checks/engine/plan.ts';
import { unschedulable } from '../checks/facts/scheduling.ts';
import { loading } from '../objects/gap.ts';
import type { Kind, Named, Selection } from '../objects/kind.ts';
import { ENDPOINT_SLICES } from '../objects/kinds/endpoint-slices.ts';
import { NAMESPACES } from '../objects/kinds/namespaces.ts';
import { NODES } from '../objects/kinds/nodes.ts';
import { PODS } from '../objects/kinds/pods.ts';
import { DAEMON_SETS, WORKLOAD_KINDS, type Workload } from '../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE } from '../objects/metadata.ts';
import { ObjectStore, type Listing, type ObjectReader } from '../objects/store.ts';
import type { Contents } from './contents.ts';

function omitted(selection: Selection, what: string): Listing {
  return { ...selection, objects: [], gap: { cause: 'omitted', message: `The dump has no ${what}` } };
}

function namespacesOf(objects: readonly Named[]): Set<string> {
  return new Set(objects.map(({ namespace }) => namespace));
}

/** `needed` holds the namespaces whose pods the checks need whatever the cluster holds. */
function omittedPods(objects: ObjectReader, { emptyLists, namespaces, groups }: Contents, needed: string[]): Listing[] {
  const workloads = WORKLOAD_KINDS.flatMap((kind): readonly Workload[] => objects.list(kind));
  const withPods = namespacesOf(objects.list(PODS));
  const withWorkloads = namespacesOf(workloads);
  const reportingPods = namespacesOf(workloads.filter(({ existing, ready }) => existing > 0 || ready > 0));
  // kubectl shows one namespace unless told otherwise. OpenShift's kube-system really is empty.
  const hasSystem =
    namespaces.has(SYSTEM_NAMESPACE) ||
    emptyLists.has(PODS) ||
    objects.list(DAEMON_SETS).length > 0 ||
    groups.has('config.openshift.io');

  // With the Namespaces in it, the dump is of the whole cluster.
  const isWhole = objects.list(NAMESPACES).length > 0;
  const empty = needed.filter((name) => !withWorkloads.has(name) && !(name === SYSTEM_NAMESPACE ? hasSystem : isWhole));
  return [...new Set([...empty, ...reportingPods])]
    .filter((namespace) => !withPods.has(namespace))
    .map((namespace) => omitted({ kind: PODS, namespace }, `pods of the namespace ${namespace}`));
}

/** `kubectl get nodes,pods` prints no NodeList, but the scheduler says it when there is no node at all. */
function showsNoNodes(objects: ObjectReader): boolean {
  const pods = objects.list(PODS);
  return (
    pods.every(({ nodeName }) => !nodeName) &&
    pods.some((pod) => unschedulable(pod)?.message.startsWith('no nodes available'))
  );
}

export function omissions(contents: Contents, objects: ObjectReader, settings: ContextSettings): Listing[] {
  // No working cluster is without these, unless an empty list says so.
  const missing = [NODES, PODS, ENDPOINT_SLICES].filter(
    (kind: Kind) =>
      objects.list(kind).length === 0 && !contents.emptyLists.has(kind) && !(kind === NODES && showsNoNodes(objects)),
  );
  const wholeKinds = missing.map((kind) => omitted({ kind }, `${kind.kind} and no ${kind.kind}List`));
  if (missing.includes(PODS)) return wholeKinds;
  const nothingRead = new ObjectStore([], [], loading);
  const { needed } = planChecks({ now: 0, objects: nothingRead, settings, kubectl: {} });
  const namespaces = needed.flatMap(({ kind, namespace }) => (kind === PODS && namespace ? [namespace] : []));
  return [...wholeKinds, ...omittedPods(objects, contents, namespaces)];
}
