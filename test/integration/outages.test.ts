/** What only a real API server shows of the checks: discovery, permissions, and what is asked of it. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { clusterRole } from '../../electron/checks/engine/cluster-role.ts';
import { masthead } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { checkOnce, runFleet, WELL } from '../support/fleet.ts';
import { condition, installKinds, liveNode, livePod, minutesAgo } from '../support/live-objects.ts';

const files = folderWith({
  'policy.json': { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules: [{ level: 'Metadata', users: ['reader'] }] },
  'role.yaml': clusterRole(),
});
let plane: ControlPlane;

function workload(kind: string, path: string, ready: number, more = {}) {
  const [namespace, name] = path.split('/');
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'app:1' }] } };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace, labels },
    spec: { replicas: 1, selector: { matchLabels: labels }, template },
    status: { observedGeneration: 1, replicas: 1, updatedReplicas: ready, readyReplicas: ready, ...more },
  };
}

function podOf({ kind, metadata: { name, namespace, labels } }, status?: object) {
  const pod = livePod(`${name}-0`, 'worker-1', { namespace, labels });
  const ownerReferences = [{ apiVersion: 'apps/v1', kind, name, uid: 'any', controller: true }];
  return { ...pod, metadata: { ...pod.metadata, ownerReferences }, status: status ?? pod.status };
}

async function temporarily(...objects) {
  await plane.create(...objects);
  onTestFinished(async () => {
    for (const object of objects) await plane.remove(object);
  });
}

const config = (one: object) => ['--config', `${folderWith({ 'c.yaml': { contexts: { one } } })}/c.yaml`];
const problems = ({ checks }) =>
  checks.flatMap(({ id, findings }) => findings.map(({ level, reason }) => `${id} ${level} ${reason}`));

beforeAll(async () => {
  const flags = [`--audit-policy-file=${files}/policy.json`, `--audit-log-path=${files}/log`];
  plane = await startControlPlane({ users: ['reader', 'narrow'], flags });
  await plane.kubectl('apply', '-f', `${files}/role.yaml`);
  await plane.kubectl('create', 'clusterrolebinding', 'reader', '--clusterrole=masthead', '--user=reader');
  for (const name of ['shop-eu', 'shop-us'])
    await plane.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  const running = [workload('Deployment', 'shop-eu/traefik', 1), workload('StatefulSet', 'shop-eu/cart', 1)];
  await plane.create(liveNode('worker-1'), ...running, ...running.map((it) => podOf(it)));
});
afterAll(() => plane.stop());

test("a healthy cluster costs no application's pod, even beside a platform workload", async () => {
  expect(await checkOnce(plane.access('reader'))).toMatchObject({ ...WELL, exitCode: 0 });
  const requests = readFileSync(`${files}/log`, 'utf8').match(/(?<="requestURI":")[^"]*\/pods\?[^"]*/g)!;
  expect(requests.filter((uri) => !/kube-system|labelSelector=app[^&]*traefik/.test(uri))).toEqual([]);
});

test('with a role that covers only nodes and workloads, the other checks name the permission they lack', async () => {
  const resources = 'nodes,pods,deployments,statefulsets,daemonsets,apiservices';
  await plane.kubectl('create', 'clusterrole', 'narrow', '--verb=list,watch', `--resource=${resources}`);
  await plane.kubectl('create', 'clusterrolebinding', 'narrow', '--clusterrole=narrow', '--user=narrow');
  const { checks, ...verdict } = await checkOnce(plane.access('narrow'));
  expect(verdict).toMatchObject({ status: 'healthy', partial: true, exitCode: 0 });
  for (const [id, resource] of [
    ['api.webhooks', 'mutatingwebhookconfigurations.admissionregistration.k8s.io'],
    ['nodes.certificates', 'certificatesigningrequests.certificates.k8s.io'],
    ['services.load-balancers', 'services'],
  ])
    expect(checks.find((check) => check.id === id)).toMatchObject({
      status: 'unknown',
      summary: `No permission to list ${resource}`,
    });
});

test('a kind is judged from when it is installed until it is removed', async () => {
  const settings = {
    contexts: { one: { expect: { resources: [{ kind: 'widgets.example.com', namespace: 'shop-eu' }] } } },
  };
  const { becomes, check } = runFleet({ one: plane.access() }, { settings });
  await becomes({ status: 'healthy', partial: true });
  await installKinds(plane, 'example.com/v1alpha1', ['Widget'], 'Namespaced');
  await installKinds(plane, 'config.openshift.io/v1', ['ClusterOperator'], 'Cluster');
  const failing = (apiVersion: string, kind: string, type: string, namespace?: string) => ({
    apiVersion,
    kind,
    metadata: { name: 'main', namespace },
    status: { conditions: [condition(type, 'False')] },
  });
  await plane.create(
    failing('example.com/v1alpha1', 'Widget', 'Ready', 'shop-eu'),
    failing('config.openshift.io/v1', 'ClusterOperator', 'Available'),
  );
  await expect
    .poll(() => check('operators')?.findings, { timeout: 25_000 })
    .toMatchObject([{ kind: 'ClusterOperator' }, { kind: 'Widget' }]);
  await plane.kubectl('delete', 'crd', '--all');
  await becomes({ status: 'healthy', unread: false });
  expect(check('operators')).toMatchObject({
    status: 'unknown',
    summary: expect.stringContaining('There are no widgets'),
  });
});

test('a webhook, a Rollout and a Certificate are judged the same live and in a dump', async () => {
  await installKinds(plane, 'argoproj.io/v1alpha1', ['Rollout'], 'Namespaced');
  await installKinds(plane, 'cert-manager.io/v1', ['Certificate'], 'Namespaced');
  const down = { conditions: [condition('Available', 'False')] };
  const failure = condition('ReplicaFailure', 'True', {
    message: 'failed calling webhook "guard.example.com": timeout',
  });
  await temporarily(
    { ...workload('Rollout', 'default/web', 0, { ...down, replicas: 0 }), apiVersion: 'argoproj.io/v1alpha1' },
    workload('Deployment', 'shop-us/checkout', 0, { replicas: 0, conditions: [failure] }),
    {
      apiVersion: 'cert-manager.io/v1',
      kind: 'Certificate',
      metadata: { name: 'tls', namespace: 'shop-eu' },
      status: { notBefore: minutesAgo(90_000), notAfter: minutesAgo(-60), renewalTime: minutesAgo(600) },
    },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: 'guard' },
      webhooks: [
        {
          name: 'guard.example.com',
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig: { url: 'https://127.0.0.1:1' },
          rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        },
      ],
    },
  );
  const watching = config({ namespaces: ['shop-*'] });
  const live = await checkOnce(plane.access('reader'), watching);
  expect(problems(live)).toEqual([
    'api.webhooks critical WebhookUnreachable',
    'operators degraded CertificateNotRenewed',
    'workloads notice ApplicationDown',
  ]);
  const kinds = 'nodes,pods,deploy,sts,svc,validatingwebhookconfigurations,rollouts,certificates';
  const { stdout } = await masthead(
    ['check', '--from', '-', '--context', 'one', '--at', minutesAgo(0), '-o', 'json', ...watching],
    {
      input: await plane.kubectl('get', kinds, '-A', '-o', 'yaml'),
    },
  );
  const [saved] = JSON.parse(stdout).clusters;
  expect([saved.summary, problems(saved)]).toEqual([live.summary, problems(live)]);
});
