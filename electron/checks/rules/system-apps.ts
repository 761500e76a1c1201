import { MINUTE } from '../../../shared/time.ts';
import { counted } from '../../../shared/wording.ts';
import type { Labels } from '../../objects/codec.ts';
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Outcome, Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { BACKEND_NEEDS } from '../facts/backends.ts';
import { areAllYoung, nodeFacts } from '../facts/nodes.ts';
import { ownersIn, presentPods, runsApp, wantedCount, type Owner } from '../facts/owners.ts';
import { isOpenShiftDns, PLATFORM_PODS, platformOwners, unlessAbandoned } from '../facts/platform.ts';
import { APP_LABELS, isApp, isCrashLooping, reportsReady, unreadySince } from '../facts/pod-state.ts';
import { aboutOwner, shortfall } from '../facts/shortfall.ts';
import { POD_JUDGING_NEEDS } from '../facts/unready-pods.ts';
import { ALL_WORKLOADS, inFixedOrder } from '../facts/workloads.ts';
import { unlessScalingToZero } from '../facts/zero-nodes.ts';
import { inNamespace } from '../kubectl.ts';
import { shareIs } from '../phrases.ts';

/** Long enough for the only replica to start again after a drain. */
const DNS_MOVE = 2 * MINUTE;

function isDns(owner: Owner): boolean {
  if (owner.namespace !== SYSTEM_NAMESPACE) return isOpenShiftDns(owner);
  const { workload } = owner;
  const labels: Labels[] = workload ? [workload.labels, workload.podLabels] : presentPods(owner).map((it) => it.labels);
  return labels.some((it) => it['k8s-app'] === 'kube-dns' || it['k8s-app'] === 'coredns');
}

function lostDns(cluster: CheckContext): Symptom[] {
  const servers = platformOwners(cluster).filter(isDns);
  const [owner] = inFixedOrder(servers.filter((it) => wantedCount(it) > 0));
  if (!owner || servers.some(({ ready }) => ready.length > 0) || owner.podsUnread) return [];

  const { all, named } = nodeFacts(cluster);
  // A pod on a dead node may go on calling itself ready.
  const downSince = (pod: Pod): number | undefined =>
    reportsReady(pod) ? named.get(pod.nodeName)?.since : unreadySince(pod);
  const pods = servers.flatMap(presentPods);
  const starting =
    areAllYoung(all) ||
    pods.some((pod) => !isCrashLooping(cluster, pod) && cluster.timer.within(downSince(pod), DNS_MOVE));
  const headline = starting ? 'Cluster DNS is starting' : 'Cluster DNS is down';
  const { length: count } = owner.stranded;
  const stranded = count > 0 ? `, with ${count} on ${count === 1 ? 'an unready node' : 'unready nodes'}` : '';
  return [
    {
      ...aboutOwner(owner),
      level: starting ? 'progressing' : 'critical',
      reason: starting ? 'DNSStarting' : 'DNSDown',
      message: `${headline}: ${shareIs(0, wantedCount(owner), 'pod')} ready${stranded}`,
      headline,
      since: newest(pods.map(downSince)),
    },
  ];
}

function absentApp(cluster: CheckContext, app: string): Symptom[] {
  const owners = ownersIn(cluster, SYSTEM_NAMESPACE);
  if (owners.some(({ ready }) => ready.some(({ labels }) => isApp(labels, app)))) return [];
  if (cluster.objects.gap(PODS, SYSTEM_NAMESPACE)) return [];
  const [owner] = inFixedOrder(owners.filter((it) => runsApp(it, app)));
  const command = inNamespace(SYSTEM_NAMESPACE, 'get', 'pods', '-L', APP_LABELS.join(','));
  const symptoms: Symptom[] = [
    {
      ...(owner
        ? aboutOwner(owner)
        : { subject: { kind: 'App', namespace: SYSTEM_NAMESPACE, name: app }, evidence: [], command }),
      level: 'degraded',
      reason: 'AppNotRunning',
      message: `No ready pod has the component or k8s-app label ${app}, which expect.apps lists`,
      headline: `${app} is not running`,
    },
  ];
  return owner ? unlessScalingToZero(cluster, symptoms) : symptoms;
}

function run(cluster: CheckContext): Outcome {
  const { settings } = cluster;
  const workloads = platformOwners(cluster).filter(({ workload }) => workload);
  const apps = settings.expect.apps ?? [];
  const expected = apps.length > 0 ? ` and ${counted(apps.length, 'expected app')}` : '';
  return {
    summary: `Checked ${counted(workloads.length, 'platform workload')}${expected}`,
    symptoms: [
      ...unlessScalingToZero(cluster, [
        ...lostDns(cluster),
        ...workloads.flatMap((owner) => unlessAbandoned(cluster, owner, shortfall(cluster, owner))),
      ]),
      ...apps.flatMap((app) => absentApp(cluster, app)),
    ],
  };
}

export const systemApps: Check = {
  id: 'system.apps',
  title: 'System apps',
  reasons: ['PodsMissing', 'RolloutStuck', 'ReplicaFailure', 'DNSDown', 'DNSStarting', 'AppNotRunning'],
  reads: [...PLATFORM_PODS, ...ALL_WORKLOADS, ...BACKEND_NEEDS],
  consults: POD_JUDGING_NEEDS,
  run,
};
