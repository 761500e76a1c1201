import { MINUTE } from '../../../shared/time.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { COMPONENT_STATUSES, type ComponentStatus } from '../../objects/kinds/component-statuses.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { DAEMON_SETS, type DaemonSet } from '../../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { explained } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { inSystemNamespace, skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { controlPlanePods, isComponent } from '../facts/control-plane-pods.ts';
import { LEADER_NEEDS, LEADER_READS, leaders, writesStopped } from '../facts/leaders.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { observedOnset } from '../facts/onset.ts';
import { ownersIn, runsApp, type Owner } from '../facts/owners.ts';
import { OPENSHIFT_PODS, openShiftStaticPods } from '../facts/platform.ts';
import { isStaticPod } from '../facts/pod-state.ts';
import { aboutOwner } from '../facts/shortfall.ts';
import { describe, inNamespace } from '../kubectl.ts';
import { shareIs } from '../phrases.ts';

/** Never etcd or kube-proxy, which many distributions run elsewhere or not at all. */
const COMPONENTS = ['kube-apiserver', 'kube-scheduler', 'kube-controller-manager'];
const STATIC_POD_GRACE = 5 * MINUTE;
const LOOPBACK = /127\.0\.0\.1|localhost|\[::1\]/;

/** Each component that runs as a static pod on a control-plane node, as `component/node`. */
function staticPods(cluster: CheckContext): Set<string> {
  const { named } = nodeFacts(cluster);
  const pods = controlPlanePods(cluster).filter((pod) => isStaticPod(pod) && named.get(pod.nodeName)?.controlPlane);
  return new Set(
    pods.flatMap(({ labels, nodeName }) =>
      COMPONENTS.filter((it) => isComponent(labels, it)).map((it) => `${it}/${nodeName}`),
    ),
  );
}

function missingStaticPods(cluster: CheckContext, hosted: Set<string>): Symptom[] {
  const hosts = hosted.size > 0 ? nodeFacts(cluster).controlPlane.filter(({ ready }) => ready) : [];
  const isOpenShift = openShiftStaticPods(cluster).length > 0;
  const namespaceOf = (component: string): string => (isOpenShift ? `openshift-${component}` : SYSTEM_NAMESPACE);
  return hosts.flatMap(({ name, since }) =>
    COMPONENTS.filter((component) => !hosted.has(`${component}/${name}`)).map((component): Symptom => ({
      level: cluster.timer.grace(
        newest([since, observedOnset(cluster, `static pod ${component}/${name}`)]),
        STATIC_POD_GRACE,
      ),
      subject: { kind: 'Pod', namespace: namespaceOf(component), name: `${component}-${name}` },
      reason: 'StaticPodMissing',
      message: `The control-plane node ${name} is ready but runs no ${component} pod`,
      headline: `${component} is missing on ${name}`,
      since,
      command: inNamespace(namespaceOf(component), 'get', 'pods', '--field-selector', `spec.nodeName=${name}`),
    })),
  );
}

function shortDaemonSet(
  cluster: CheckContext,
  owner: Owner,
  { desired, existing, available, ready }: DaemonSet,
): Symptom[] {
  const down = nodeFacts(cluster).controlPlane.filter((state) => !state.ready);
  const excused = new Set([...down.map(({ name }) => name), ...owner.stranded.map(({ nodeName }) => nodeName)]);
  const noneReady = desired > 0 && ready === 0;
  if (!noneReady && Math.min(existing, available, ready) + excused.size >= desired) return [];
  return [
    {
      ...aboutOwner(owner),
      level: noneReady ? 'critical' : 'degraded',
      reason: 'ComponentShort',
      message: `${shareIs(ready, desired, 'pod')} ready, with ${existing} scheduled and ${available} available`,
      headline: `${owner.name}: ${shareIs(ready, desired, 'pod')} ready`,
    },
  ];
}

function unhealthyEntry(cluster: CheckContext, entry: ComponentStatus): Symptom[] {
  const failing = entry.conditions.find(({ type, status }) => type === 'Healthy' && status !== 'True');
  if (!failing) return [];
  const message = [...new Set([failing.message, failing.error])].filter(Boolean).join(': ');
  if (entry.name === 'scheduler' || entry.name === 'controller-manager') {
    // The API server probes these two on its own loopback, where they often do not listen.
    if (LOOPBACK.test(message) && message.includes('refused')) return [];
    // A fresh Lease proves the entry wrong, and a lost one has its own finding.
    const leader = leaders(cluster).find(({ component }) => component === `kube-${entry.name}`);
    if (leader && leader.symptom?.level !== 'progressing') return [];
  }
  return [
    {
      level: 'degraded',
      subject: { kind: 'ComponentStatus', name: entry.name },
      reason: 'ComponentUnhealthy',
      message: explained(`The API server finds ${entry.name} unhealthy`, { message }),
      headline: `${entry.name} is unhealthy`,
      command: describe('componentstatus', entry),
    },
  ];
}

function run(cluster: CheckContext): Outcome {
  const entries = cluster.objects.list(COMPONENT_STATUSES);
  const hosted = staticPods(cluster);
  const daemonSets = ownersIn(cluster, SYSTEM_NAMESPACE).flatMap((owner) => {
    const { workload } = owner;
    const runs = (component: string): boolean => owner.name === component || runsApp(owner, component);
    return workload && 'available' in workload && COMPONENTS.some(runs) ? [{ owner, workload }] : [];
  });

  const seen = Object.entries({
    'static pod': hosted.size,
    DaemonSet: daemonSets.length,
    'leader Lease': leaders(cluster).length,
    'ComponentStatus object': entries.length,
  }).flatMap(([noun, count]) => (count > 0 ? [counted(count, noun)] : []));
  if (seen.length === 0) return skipped('No control-plane component is visible');
  const symptoms = [
    ...missingStaticPods(cluster, hosted),
    ...daemonSets.flatMap(({ owner, workload }) => shortDaemonSet(cluster, owner, workload)),
    ...[writesStopped(cluster) ?? []].flat(),
    ...leaders(cluster).flatMap(({ symptom }) => symptom ?? []),
    ...entries.flatMap((entry) => unhealthyEntry(cluster, entry)),
  ];
  return { summary: `Checked ${listed(seen, 4)}`, symptoms };
}

const hasControlPlaneNodes = (cluster: CheckContext): boolean => nodeFacts(cluster).controlPlane.length > 0;

export const controlPlaneComponents: Check = {
  id: 'control-plane.components',
  title: 'Control-plane components',
  reasons: [
    'StaticPodMissing',
    'ComponentShort',
    'LeaderElection',
    'LeaderLost',
    'WritesStopped',
    'ComponentUnhealthy',
  ],
  reads: [
    ...LEADER_READS,
    OPENSHIFT_PODS,
    { kind: NODES },
    ...[PODS, DAEMON_SETS].map((kind) => ({ kind, namespaces: inSystemNamespace, when: hasControlPlaneNodes })),
    { kind: COMPONENT_STATUSES },
  ],
  consults: LEADER_NEEDS,
  run,
};
