import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import { masthead } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { checkOnce, runFleet, WELL } from '../support/fleet.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { condition, CRASHING, installKinds, liveNode, livePod, minutesAgo, READY } from '../support/live-objects.ts';

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [{ level: 'Metadata', users: ['reader'] }],
};
const audit = folderWith({ 'policy.json': AUDIT_POLICY });
let plane: ControlPlane;

beforeAll(async () => {
  const flags = [`--audit-policy-file=${audit}/policy.json`, `--audit-log-path=${audit}/log`];
  plane = await startControlPlane({ users: ['reader', 'developer', 'nobody'], flags });
  await plane.create(liveNode('worker-1'), liveNode('worker-2'), livePod('agent', 'worker-1'));
});
afterAll(() => plane.stop());

async function temporarily(...objects) {
  await plane.create(...objects);
  onTestFinished(async () => {
    for (const object of objects) await plane.remove(object);
  });
}

const namespace = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

function ownedBy(kind: string, name: string, pod) {
  const ownerReferences = [{ apiVersion: 'apps/v1', kind, name, uid: 'any', controller: true }];
  return { ...pod, metadata: { ...pod.metadata, ownerReferences } };
}

function workload(kind: string, name: string, inNamespace: string, labels: object, podSpec: object, more = {}) {
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'app:1' }], ...podSpec } };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace: inNamespace, labels },
    spec: { selector: { matchLabels: labels }, template, ...more },
  };
}

test('freezing etcd is critical, and thawing it is healthy again', async () => {
  const { becomes, check } = runFleet({ one: plane.access() });
  await becomes({ ...WELL, version: expect.stringMatching(/^v1\./), nodes: { ready: 2, total: 2 } });
  plane.freezeEtcd();
  onTestFinished(() => void plane.thawEtcd());
  await becomes({ status: 'critical' });
  expect(JSON.stringify(check('api.ready'))).toContain('etcd');
  expect(await checkOnce(plane.access())).toMatchObject({
    connection: { message: '' },
    status: 'critical',
    exitCode: 1,
  });
  plane.thawEtcd();
  await becomes(WELL);
});

test('a grace period ends without any event', async () => {
  const pod = livePod('slow', 'not-listed');
  const since = new Date(Date.now() - 5 * 60_000 + 6000).toISOString().replace(/\.\d+/, '');
  await temporarily({
    ...pod,
    status: { phase: 'Running', conditions: [condition('Ready', 'False', { lastTransitionTime: since })] },
  });
  const { becomes } = runFleet({ one: plane.access() }, { settings: { intervalSeconds: 3600 } });
  await becomes({ status: 'progressing' });
  await becomes({ status: 'degraded' });
});

test('a critical DaemonSet brings its namespace into view', async () => {
  const { becomes, check } = runFleet({ one: plane.access() });
  await becomes(WELL);
  const pod = ownedBy('DaemonSet', 'calico-node', livePod('calico-node-x', 'worker-1', { namespace: 'calico-system' }));
  await plane.create(namespace('calico-system'));
  await temporarily(
    workload(
      'DaemonSet',
      'calico-node',
      'calico-system',
      { app: 'calico' },
      { priorityClassName: 'system-node-critical' },
    ),
    {
      ...pod,
      status: { ...pod.status, ...CRASHING },
    },
  );
  await becomes({ status: 'degraded', partial: false });
  expect(check('system.pods')!.findings).toMatchObject([
    { kind: 'DaemonSet', name: 'calico-node', message: expect.stringContaining('OOMKilled') },
  ]);
});

test("OpenShift's DNS is read although it has no priority class", async () => {
  const pod = ownedBy('DaemonSet', 'dns-default', livePod('dns-default-x', 'worker-1', { namespace: 'openshift-dns' }));
  await plane.create(namespace('openshift-dns'));
  const status = { desiredNumberScheduled: 1, currentNumberScheduled: 1, numberReady: 1, numberMisscheduled: 0 };
  await temporarily({ ...workload('DaemonSet', 'dns-default', 'openshift-dns', { app: 'dns' }, {}), status }, pod);
  expect(await checkOnce(plane.access())).toMatchObject(WELL);
});

test("a finding's events are those of its own objects, whatever others are called", async () => {
  await plane.create(namespace('store'));
  const pod = ownedBy('ReplicaSet', 'checkout-7c9f', livePod('checkout-7c9f-x', 'worker-1', { namespace: 'store' }));
  const warning = (kind: string, name: string) => ({
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${kind.toLowerCase()}.${name}`, namespace: 'store' },
    involvedObject: { kind, name, namespace: 'store' },
    type: 'Warning',
    reason: kind,
    message: name,
  });
  await temporarily(
    workload('Deployment', 'checkout', 'store', { app: 'checkout' }, {}),
    { ...pod, status: { ...pod.status, ...CRASHING } },
    ...['checkout-7c9f-x', 'checkout-db-0'].map((name) => warning('Pod', name)),
    ...['checkout-7c9f', 'checkout-db-55d'].map((name) => warning('ReplicaSet', name)),
    warning('Service', 'checkout'),
  );
  const settings = { contexts: { one: { namespaces: ['store'] } } };
  const { becomes, fleet } = runFleet({ one: plane.access() }, { settings });
  await becomes({ status: 'degraded' });
  const events = await fleet.warningEvents('one', 'Deployment/store/checkout');
  expect(events.map(({ message }) => message).sort()).toEqual(['checkout-7c9f', 'checkout-7c9f-x']);
});

test('a kind that is installed later is found', async () => {
  const { becomes, check } = runFleet({ one: plane.access() });
  await becomes(WELL);
  await installKinds(plane, 'karpenter.sh/v1', ['NodePool', 'NodeClaim'], 'Cluster');
  const conditions = [condition('Ready', 'False', { reason: 'NodeClassNotFound' })];
  await temporarily({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'general' },
    status: { conditions },
  });
  await becomes({ status: 'degraded' });
  expect(check('nodes.groups')!.findings).toMatchObject([{ kind: 'NodePool', name: 'general' }]);
});

test('Machines in one API server are judged against Nodes in another', async () => {
  const shoot = await startControlPlane();
  onTestFinished(() => shoot.stop());
  await shoot.create(liveNode('a'));
  const apiVersion = 'machine.sapcloud.io/v1alpha1';
  await installKinds(plane, apiVersion, ['MachineDeployment', 'Machine'], 'Namespaced');
  await plane.create(namespace('shoot--shop'));
  const machine = (node: string) => ({
    apiVersion,
    kind: 'Machine',
    metadata: { name: `machine-${node}`, namespace: 'shoot--shop', labels: { node } },
    status: { currentStatus: { phase: 'Running' } },
  });
  const status = { observedGeneration: 1, conditions: [condition('Available', 'True')] };
  await temporarily(
    {
      apiVersion,
      kind: 'MachineDeployment',
      metadata: { name: 'pool', namespace: 'shoot--shop' },
      spec: { replicas: 2 },
      status,
    },
    machine('a'),
    machine('b'),
  );

  const settings = { contexts: { shoot: { machines: { context: 'seed', namespace: 'shoot--shop' } } } };
  const { becomes, check } = runFleet({ shoot: shoot.access(), seed: plane.access() }, { settings });
  await becomes({ status: 'degraded' }, 'shoot');
  expect(check('machines.scaling', 'shoot')!.findings[0].command).toContain('--context seed');
  await becomes(WELL, 'seed');
  expect(check('machines.scaling', 'seed')!.status).toBe('skipped');
  await shoot.create(liveNode('b'));
  await becomes(WELL, 'shoot');
});

test('a live verdict equals the verdict on a dump of the same moment', async () => {
  const down = liveNode('down', { 'topology.kubernetes.io/zone': 'b' });
  const pod = livePod('crashing', 'worker-2');
  await temporarily(
    {
      ...down,
      spec: { unschedulable: true },
      status: { ...down.status, conditions: [condition('Ready', 'Unknown', { message: 'Kubelet stopped' })] },
    },
    livePod('stranded', 'down'),
    { ...pod, status: { ...pod.status, ...CRASHING } },
  );
  const live = await checkOnce(plane.access());
  const dump = await plane.kubectl(
    'get',
    'nodes,pods,deploy,ds,sts,svc,pdb,csr,leases,cm,apiservices,cs,nodepools,machinedeployments',
    '-A',
    '-o',
    'yaml',
  );
  const { stdout } = await masthead(['check', '--from', '-', '--context', 'one', '--at', minutesAgo(0), '-o', 'json'], {
    input: dump,
  });
  const saved = JSON.parse(stdout).clusters[0];
  const comparable = ({ status, summary, checks }) =>
    JSON.stringify(
      [status, summary, checks.filter(({ id }) => !/^api\.(dns|ready|certificates)$/.test(id))],
      null,
      1,
    ).replace(/ --kubeconfig \S+/g, '');
  expect(live.status).toBe('degraded');
  expect(comparable(saved)).toBe(comparable(live));
});

test('the ClusterRole is enough, and nothing but reads is sent', async () => {
  const { stdout: role } = await masthead(['cluster-role'], { stripFinalNewline: false });
  expect(
    readFileSync(path.join(PROJECT_ROOT, 'docs/cluster-role.yaml'), 'utf8').replace(/\s+/g, '').replaceAll(',}', '}'),
  ).toBe(role.replace(/\s+/g, ''));
  await execa(kubernetesProgram('kubectl'), ['--kubeconfig', plane.kubeconfig, 'apply', '-f', '-'], { input: role });
  await plane.kubectl('create', 'clusterrolebinding', 'reader', '--clusterrole=masthead', '--user=reader');
  await installKinds(plane, 'cluster.x-k8s.io/v1beta2', ['MachineDeployment', 'MachinePool', 'Machine'], 'Namespaced');
  await installKinds(plane, 'controlplane.cluster.x-k8s.io/v1beta2', ['KubeadmControlPlane'], 'Namespaced');
  await temporarily({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachinePool',
    metadata: { name: 'pool', namespace: 'default' },
    spec: { replicas: 2 },
  });
  const involvedObject = { kind: 'Node', name: 'worker-1' };
  const event = { apiVersion: 'v1', kind: 'Event', metadata: { name: 'e', namespace: 'default' }, involvedObject };
  await plane.create({
    ...event,
    type: 'Warning',
    reason: 'Rebooted',
    message: 'It came back',
    count: 2,
    lastTimestamp: minutesAgo(1),
  });

  const settings = { contexts: { one: { namespaces: ['default'], machines: { namespace: 'default' } } } };
  const { becomes, fleet } = runFleet({ one: plane.access('reader') }, { settings });
  await becomes({ connection: { state: 'connected' }, partial: false });
  await plane.patch(liveNode('worker-1'), { spec: { unschedulable: true } });
  onTestFinished(() => plane.patch(liveNode('worker-1'), { spec: { unschedulable: false } }));
  await expect
    .poll(() => fleet.warningEvents('one', 'Node:scheduling//worker-1'))
    .toMatchObject([{ reason: 'Rebooted', count: 2 }]);

  const requests = () =>
    readFileSync(`${audit}/log`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  await expect.poll(() => [...new Set(requests().map(({ verb }) => verb))].sort()).toEqual(['get', 'list', 'watch']);
  expect(requests().filter(({ responseStatus }) => responseStatus?.code === 403)).toEqual([]);
  expect(requests().filter(({ requestURI }) => /secrets|kube-node-lease|^\/api\/v1\/pods/.test(requestURI))).toEqual(
    [],
  );
  expect(new Set(requests().map(({ userAgent }) => userAgent.replace(/[\d.]+$/, 'VERSION')))).toEqual(
    new Set(['masthead/VERSION']),
  );
});

test('a user confined to one namespace gets a verdict on it', async () => {
  await plane.create(namespace('shop'));
  await plane.kubectl(
    '-n',
    'shop',
    'create',
    'role',
    'see',
    '--verb=list,watch',
    '--resource=pods,deployments,statefulsets,daemonsets',
  );
  await plane.kubectl('-n', 'shop', 'create', 'rolebinding', 'see', '--role=see', '--user=developer');
  const pod = ownedBy('StatefulSet', 'cart', livePod('cart-0', 'worker-1', { namespace: 'shop' }));
  await plane.create(workload('StatefulSet', 'cart', 'shop', { app: 'cart' }, {}), pod);
  const access = { ...plane.access('developer'), namespace: 'shop' };
  expect(await checkOnce(access)).toMatchObject({ status: 'healthy', partial: true, exitCode: 3 });
  await plane.setStatus(pod, CRASHING);
  const { status, checks, exitCode } = await checkOnce(access);
  expect({ status, exitCode }).toEqual({ status: 'degraded', exitCode: 1 });
  expect(checks).toContainEqual(expect.objectContaining({ id: 'workloads', status: 'degraded' }));
  expect(checks).toContainEqual(
    expect.objectContaining({ id: 'nodes.ready', status: 'unknown', summary: 'No permission to list nodes' }),
  );
});

test('a user who may read nothing is not comforted by /readyz', async () => {
  expect(await checkOnce(plane.access('nobody'))).toMatchObject({
    status: 'unknown',
    connection: { state: 'connected' },
    exitCode: 3,
  });
});

test('an unschedulable DNS Deployment and dead leaders are critical', { timeout: 240_000 }, async () => {
  const own = await startControlPlane();
  onTestFinished(() => own.stop());
  const node = liveNode('small');
  await own.create({ ...node, status: { ...node.status, conditions: [READY], allocatable: { cpu: '1', pods: '10' } } });
  own.startComponent('kube-scheduler');
  own.startComponent('kube-controller-manager', '--controllers=deployment,replicaset');
  const { becomes, check } = runFleet({ one: own.access() });
  const containers = [{ name: 'main', image: 'coredns', resources: { requests: { cpu: '64' } } }];
  await own.create(workload('Deployment', 'coredns', 'kube-system', { 'k8s-app': 'kube-dns' }, { containers }));
  await expect
    .poll(() => JSON.stringify(check('system.apps')?.findings ?? []), { timeout: 60_000 })
    .toContain('Insufficient cpu');

  // The server stamps the node as new, so only a later clock can show the end of the grace.
  const dump = await own.kubectl('get', 'nodes,pods,deploy', '-A', '-o', 'json');
  const later = await masthead(['check', '--from', '-', '--at', minutesAgo(-20)], { input: dump });
  expect(later.stdout).toMatch(/critical[^]*coredns.*Insufficient cpu/);

  await expect
    .poll(() => check('control-plane.components'))
    .toMatchObject({ status: 'healthy', summary: expect.stringContaining('2 leader Leases') });
  await own.kill('kube-scheduler');
  await own.kill('kube-controller-manager');
  await becomes({ status: 'critical' }, undefined, 90_000);
  await expect
    .poll(() =>
      check('control-plane.components')!
        .findings.map(({ name, level }) => `${name} ${level}`)
        .sort(),
    )
    .toEqual(['kube-controller-manager critical', 'kube-scheduler critical']);
});

test('Kubernetes 1.18 works, with ComponentStatus and the master label', async () => {
  const old = await startControlPlane({ old: true });
  onTestFinished(() => old.stop());
  const first = liveNode('first', { 'node-role.kubernetes.io/master': '' });
  await old.create(
    { ...first, status: { ...first.status, nodeInfo: { ...first.status.nodeInfo, kubeletVersion: 'v1.18.8' } } },
    livePod('a', 'first'),
    livePod('b', 'first'),
  );
  // No scheduler runs, so its ComponentStatus is the known false alarm.
  expect(await old.kubectl('get', 'cs')).toMatch(/scheduler\s+Unhealthy/);
  const { becomes, check } = runFleet({ one: old.access() });
  await becomes({ ...WELL, version: expect.stringMatching(/^v1\.18/) });
  expect(check('control-plane.nodes')!.status).toBe('healthy');
  await old.setStatus(livePod('a', 'first'), CRASHING);
  await becomes({ status: 'degraded' });
  const { stdout } = await masthead(['nodes', '--kubeconfig', writeKubeconfig({ old: old.access() })]);
  expect(stdout).toMatch(/^first +control-plane .* yes +yes$/m);
});
