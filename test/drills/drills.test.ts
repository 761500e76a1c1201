/** Real outages and routine work on real kubelets. The drills share one cluster, and each leaves it as it found it. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WELL } from '../support/fleet.ts';
import { PATIENCE, startCluster } from './support/cluster.ts';
import { addMastheadUser, findingsOf, monitor, type Monitor } from './support/monitor.ts';
import {
  ALWAYS_THERE,
  deployment,
  IMAGE,
  ingressController,
  LEDGER_BUDGET,
  ON_CONTROL_PLANE,
  policyWebhook,
  SHOP,
} from './support/workloads.ts';

let cluster: Awaited<ReturnType<typeof startCluster>>;
let kubeconfig: string;

const kubectl: typeof cluster.kubectl = (...given) => cluster.kubectl(...given);
const saying = (...parts: string[]) => expect.stringMatching(parts.join('.*'));
const isReady = ({ status }) => status.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');

/** Waits until the nodes are ready, and every workload has just the pods that it wants. */
function settled() {
  return vi.waitFor(async () => {
    const objects = await cluster.items('nodes,deployments,daemonsets,pods --all-namespaces -l app!=flaky');
    const unsettled = objects.filter((object) => {
      const { kind, metadata, spec, status } = object;
      if (kind === 'Node' || kind === 'Pod') return !isReady(object) || metadata.deletionTimestamp;
      const counts =
        kind === 'Deployment'
          ? [spec.replicas, status.replicas, status.updatedReplicas, status.readyReplicas]
          : [status.desiredNumberScheduled, status.updatedNumberScheduled, status.numberReady];
      return status.observedGeneration !== metadata.generation || new Set(counts).size > 1;
    });
    expect(unsettled.map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([]);
  }, PATIENCE);
}

/** Waits for Kubernetes to have warned of this about the pods of so many Deployments. */
function warnedOf(words: string, deployments: number) {
  return vi.waitFor(async () => {
    const warnings = await cluster.items(
      'events --all-namespaces --field-selector type=Warning,involvedObject.kind=Pod',
    );
    const pods = warnings.filter(({ message }) => message.includes(words)).map((event) => event.involvedObject.name);
    expect(new Set(pods.map((name) => name.split('-')[0])).size).toBeGreaterThanOrEqual(deployments);
  }, PATIENCE);
}

/** Gives `fix` back, and also runs it if the drill fails first, so that the next one starts on a healthy cluster. */
function fixedBy(fix: () => unknown) {
  let done: Promise<void> | undefined;
  const once = () => (done ??= Promise.resolve(fix()).then(settled));
  onTestFinished(once);
  return once;
}

const createPod = () => kubectl(`-n shop run probe --image=${IMAGE} --dry-run=server`);

async function expectNoAlarm(masthead: Monitor) {
  await masthead.green();
  await masthead.agreesWithDump();
  masthead.expectCalmFrom(() => true);
  expect(masthead.alerts).toEqual([]);
}

async function stoppedOnWorker(program: string, message: string) {
  const masthead = await monitor(cluster, kubeconfig);
  const off = cluster.file('worker-1', `${program}.off`);
  writeFileSync(off, '');
  const fix = fixedBy(() => rmSync(off));
  const finding = { level: 'degraded', reason: 'NodeNotReady', name: 'worker-1', message: saying(message) } as const;
  await masthead.names(finding, 'worker-1');

  const published = masthead.states.length;
  await masthead.clearsAfter(fix);
  masthead.expectCalmFrom(({ nodes }, index) => index >= published && nodes?.ready === 3);
}

beforeAll(async () => {
  cluster = await startCluster();
  const { backend, configuration } = policyWebhook();
  await cluster.apply(...ALWAYS_THERE, ...backend);
  kubeconfig = await addMastheadUser(cluster);
  await settled();
  await cluster.apply(configuration);
  await vi.waitFor(createPod, PATIENCE);
});

afterAll(() => cluster?.stop());

test("a healthy cluster is green with Masthead's ClusterRole, and no application's pod is read", async () => {
  const masthead = await monitor(cluster, kubeconfig);
  expect(await masthead.agreesWithDump()).toMatchObject({ ...WELL, summary: 'All 3 nodes are ready' });
  const podReads = masthead.requests.flatMap((path) => /^[^?]*\/pods\b/.exec(path) ?? []);
  expect(new Set(podReads)).toEqual(
    new Set(['kube-system', 'ingress', 'policy'].map((it) => `/api/v1/namespaces/${it}/pods`)),
  );
});

// It takes three minutes to crash often enough, so other drills run meanwhile.
// Its pods are not read until it is labelled as an add-on.
describe('beside an application that crashes every 40 s', () => {
  const flaky = (script: string) => {
    const container = { command: ['sh', '-c', script], readinessProbe: undefined };
    const made = deployment('dns/flaky', { container, pod: ON_CONTROL_PLANE });
    return { ...made, metadata: { ...made.metadata, labels: { app: 'flaky' } } };
  };
  const crashing = flaky('sleep 40; exit 1');
  beforeAll(() => cluster.apply(crashing).then(() => undefined));
  afterAll(() => cluster.remove(crashing));

  test('a rollout is no more than progressing', async () => {
    const masthead = await monitor(cluster, kubeconfig);
    await kubectl('-n kube-system rollout restart deployment/coredns daemonset/kube-proxy');
    for (const namespace of ['shop', 'policy']) await kubectl(`-n ${namespace} rollout restart deployment`);
    await settled();
    await expectNoAlarm(masthead);
    expect(masthead.states.map(({ status }) => status)).toContain('progressing');
  });

  test('a drain, and the uncordon after it, are no more than progressing', async () => {
    const masthead = await monitor(cluster, kubeconfig);
    const uncordon = fixedBy(() => kubectl('uncordon worker-2'));
    await kubectl('drain worker-2 --ignore-daemonsets');
    await settled();
    const reasons = () => masthead.state().checks.flatMap(({ findings }) => findings.map(({ reason }) => reason));
    await masthead.until(() => expect(reasons()).toContain('NodeCordoned'));
    await masthead.agreesWithDump();
    await uncordon();
    await masthead.until(() => expect(reasons()).not.toContain('NodeCordoned'));
    await expectNoAlarm(masthead);
  });

  test("one team's mistyped tag is no more than progressing, however long it stays", async () => {
    const masthead = await monitor(cluster, kubeconfig);
    const setImage = (image: string) => kubectl(`-n shop set image deployment --all main=${image}`);
    await setImage(`${IMAGE}.oops`);
    const fix = fixedBy(() => setImage(IMAGE));
    await warnedOf('Failed to pull image', SHOP.length);
    await masthead.agreesWithDump();
    masthead.skipMinutes(11);
    await masthead.agreesWithDump();
    await fix();
    await expectNoAlarm(masthead);
  });

  test('a dead kubelet is one finding, and its return raises no other', () =>
    stoppedOnWorker('kubelet', 'Kubelet stopped posting node status'));

  test('as an add-on, it is degraded also while it is up', async () => {
    const masthead = await monitor(cluster, kubeconfig);
    await kubectl('-n dns label deployment flaky app.kubernetes.io/name=external-dns');
    const finding = { level: 'degraded', reason: 'CrashLoop', name: 'flaky', message: saying('code 1') } as const;
    await masthead.shows(finding);
    const published = masthead.states.length;

    const presentRun = async () => {
      const [pod] = await cluster.items('pods -n dns -l app=flaky');
      expect(isReady(pod)).toBe(true);
      return pod.status.containerStatuses[0].restartCount;
    };
    await masthead.until(async () => {
      const run = await presentRun();
      await masthead.agreesWithDump();
      expect(await presentRun()).toBe(run);
    });
    await masthead.names(finding, 'flaky');
    expect(new Set(masthead.states.slice(published - 1).map(({ status }) => status))).toEqual(new Set(['degraded']));

    await masthead.clearsAfter(async () => {
      await cluster.apply(flaky('exec sleep 86400'));
      await kubectl('-n dns rollout status deployment/flaky');
    });
  });
});

test('a dead container runtime is one finding, and its return raises no other', () =>
  stoppedOnWorker('containerd', 'container runtime is down'));

test('a crashing ingress controller is one finding', async () => {
  const masthead = await monitor(cluster, kubeconfig);
  await cluster.apply(ingressController({ command: ['false'] }));
  const fix = fixedBy(() => cluster.apply(ingressController()));
  await masthead.names(
    { level: 'degraded', reason: 'CrashLoop', name: 'ingress-nginx', message: saying('2 pods', 'CrashLoopBackOff') },
    'ingress-nginx',
  );
  await masthead.clearsAfter(fix);
});

test('a webhook with no backend that stops several Deployments is one finding', async () => {
  const masthead = await monitor(cluster, kubeconfig);
  await kubectl('-n policy scale deployment/policy --replicas=0');
  const fix = fixedBy(async () => {
    await kubectl('-n policy scale deployment/policy --replicas=1');
    await vi.waitFor(createPod, PATIENCE);
    // Any change makes the controller try again. By itself it backs off for as long as the outage has lasted.
    await kubectl('annotate replicasets --all --all-namespaces retry=now');
  });
  await masthead.until(() => expect(createPod()).rejects.toThrow('failed calling webhook'));
  await kubectl('delete pods --all-namespaces -l', ['app in (web,cart,api,ingress-nginx)']);
  const finding = {
    reason: 'WebhookDown',
    name: 'pods.policy.test',
    message: saying('policy/policy has no ready endpoint', '4 workloads cannot create pods'),
  };
  await masthead.shows({ ...finding, level: expect.any(String) });
  expect(masthead.states.flatMap(findingsOf).find(({ name }) => name === finding.name)?.level).toBe('progressing');
  masthead.skipMinutes(6);
  await masthead.names({ ...finding, level: 'critical' }, 'pods.policy.test');
  await masthead.clearsAfter(fix);
});

test('a node that is out of pod addresses is one finding', async () => {
  const masthead = await monitor(cluster, kubeconfig);
  const network = cluster.file('worker-2/cni/10-pods.conflist');
  const setNetwork = (text: string) => {
    writeFileSync(`${network}.new`, text);
    renameSync(`${network}.new`, network);
  };
  const scale = (replicas: number) =>
    cluster.apply(...['shop/web', 'shop/cart', 'search/api'].map((path) => deployment(path, { replicas })));
  onTestFinished(() => scale(1).then(settled));

  const working = readFileSync(network, 'utf8');
  // The only address that is left is the gateway's.
  setNetwork(working.replace('"subnet"', '"rangeStart": "10.244.3.1", "rangeEnd": "10.244.3.1", "subnet"'));
  const fix = fixedBy(() => setNetwork(working));
  await scale(4);
  await warnedOf('no IP addresses available', 3);
  await masthead.until(async () => {
    const pods = await cluster.items('pods --all-namespaces --field-selector spec.nodeName=worker-1');
    expect(pods.every(isReady)).toBe(true);
  });
  masthead.skipMinutes(11);
  await masthead.names(
    {
      level: 'degraded',
      reason: 'PodsStuckCreating',
      message: saying('3 workloads', 'on worker-2', 'no IP addresses available'),
    },
    'worker-2',
  );
  await masthead.clearsAfter(fix);
});

test('all workers cordoned behind a disruption budget are one finding', async () => {
  await cluster.apply(LEDGER_BUDGET);
  onTestFinished(() => cluster.remove(LEDGER_BUDGET).then(() => undefined));
  const masthead = await monitor(cluster, kubeconfig);
  const fix = fixedBy(() => kubectl('uncordon worker-1 worker-2'));
  await kubectl('drain worker-1 worker-2 --ignore-daemonsets --pod-selector app!=ledger');
  await expect(kubectl('drain worker-1 worker-2 --ignore-daemonsets --timeout=3s')).rejects.toThrow('ledger');
  await warnedOf('were unschedulable', 5);
  masthead.skipMinutes(11);
  await masthead.names(
    {
      level: 'degraded',
      reason: 'PodsUnschedulable',
      message: saying('5 workloads', '2 workers are cordoned', 'billing/ledger allows no eviction'),
    },
    'cannot be scheduled',
  );
  await masthead.clearsAfter(fix);
});

test('a full etcd is one finding', async () => {
  const masthead = await monitor(cluster, kubeconfig);
  const pki = '/etc/kubernetes/pki/etcd';
  const etcdctl = `etcdctl --cacert ${pki}/ca.crt --cert ${pki}/server.crt --key ${pki}/server.key --command-timeout 1m`;
  const inEtcd = (script: string) => kubectl('-n kube-system exec etcd-cp-1 -- sh -ec', [script]);
  await inEtcd(`while yes | head -c 1000000 | ${etcdctl} put filler; do :; done`);
  expect(await inEtcd(`${etcdctl} alarm list`)).toContain('NOSPACE');
  await masthead.names({ level: 'critical', reason: 'WritesStopped', message: saying('etcd', 'quota') }, 'etcd');

  await masthead.clearsAfter(async () => {
    const [{ Status }] = JSON.parse(await inEtcd(`${etcdctl} endpoint status -w json`));
    await inEtcd(`${etcdctl} compact --physical ${Status.header.revision}; ${etcdctl} defrag; ${etcdctl} alarm disarm`);
    await settled();
  });
});
