import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { runFleet, WELL } from '../support/fleet.ts';
import { liveNode } from '../support/live-objects.ts';
import { httpRelay, tcpRelay } from '../support/relay.ts';

const NAMESPACES = Array.from({ length: 180 }, (_, index) => `team-${index}`);
let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.create(liveNode('worker'));
  await plane.create(...NAMESPACES.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })));
});
afterAll(() => plane.stop());

/** Straight to the API server, so that its own limit on streams applies. */
async function through(options = {}) {
  const relay = await tcpRelay(plane.port, options);
  onTestFinished(() => relay.stop());
  const { cluster, user } = plane.access();
  return { relay, access: { user, cluster: { ...cluster, server: `https://127.0.0.1:${relay.port}` } } };
}

async function untilPolled({ cluster }: ReturnType<typeof runFleet>, times: number) {
  for (let count = 0; count < times; count++) {
    const before = cluster().seenAt;
    await expect.poll(() => cluster().seenAt).not.toBe(before);
  }
}

async function addDeployment(namespace: string) {
  const labels = { app: 'idle' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'app:1' }] } };
  const spec = { replicas: 0, selector: { matchLabels: labels }, template };
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'idle', namespace }, spec };
  await plane.create(deployment);
  onTestFinished(() => plane.remove(deployment));
}

test('with 180 namespaces among the contexts of one user, no poll or watch waits for a stream', async () => {
  const { access, relay } = await through();
  // Past ten namespaces, a context would not watch the pods of each.
  const entries = Array.from(
    { length: 18 },
    (_, index) => [index ? `context-${index}` : 'one', NAMESPACES.slice(index * 10, index * 10 + 10)] as const,
  );
  const settings = {
    intervalSeconds: 5,
    contexts: Object.fromEntries(entries.map(([id, namespaces]) => [id, { namespaces }])),
  };
  const run = runFleet(Object.fromEntries(entries.map(([id]) => [id, access])), {
    settings,
    scope: { timeoutMs: 3000 },
  });
  for (const [id] of entries) await run.becomes(WELL, id);
  const problems = new Set();
  const unsubscribe = run.fleet.subscribe(({ clusters }) =>
    clusters.forEach(({ status, partial, summary }) => (status !== 'healthy' || partial) && problems.add(summary)),
  );
  await untilPolled(run, 2);
  unsubscribe();
  expect([...problems]).toEqual([]);
  // Over 180 watches, at 70 a socket.
  expect(relay.traffic.connections).toBeGreaterThanOrEqual(3);
  await addDeployment(NAMESPACES.at(-1)!);
  await expect.poll(() => run.check('workloads', entries.at(-1)![0])!.summary).toContain('in 1 workload');
});

test('a dead socket that carries only watches is noticed', async () => {
  const relay = await httpRelay(plane.url, { tls: { settings: { maxConcurrentStreams: 10 } } });
  onTestFinished(() => relay.stop());
  const settings = { intervalSeconds: 2, contexts: { one: { namespaces: NAMESPACES.slice(0, 3) } } };
  const run = runFleet(
    { one: { ...plane.access(), cluster: relay.cluster } },
    { settings, scope: { timeoutMs: 2000 } },
  );
  const watches = new Map<string, { port?: number; long: boolean }>();
  relay.fault = ({ url, isWatch, request }) => {
    const long = Number(url.searchParams.get('timeoutSeconds')) >= 300;
    if (isWatch && !url.searchParams.has('fieldSelector'))
      watches.set(url.pathname, { port: request.socket.remotePort, long });
    return false;
  };
  await run.becomes(WELL);
  await expect.poll(() => watches.size > 12 && [...watches.values()].every(({ long }) => long)).toBe(true);
  const before = new Map(watches);
  const { port } = [...before.values()].find((watch) => watch.port !== relay.seen[0].port)!;
  relay.tcp.freezeOne(port!);
  // Exactly the watches of that socket start again.
  const restarted = () => [...before.keys()].filter((path) => watches.get(path) !== before.get(path));
  await expect.poll(restarted).toEqual([...before.keys()].filter((path) => before.get(path)!.port === port));
  await run.becomes(WELL);
});

test('a large page on a slow network makes nothing else time out', async () => {
  // Random bytes do not compress: the page takes 8 s, four times the timeout.
  const nodes = Array.from({ length: 8 }, (_, index) => liveNode(`large-${index}`));
  const images = () => [{ names: [randomBytes(200_000).toString('base64')] }];
  await plane.create(...nodes.map((node) => ({ ...node, status: { ...node.status, images: images() } })));
  onTestFinished(async () => void (await Promise.all(nodes.map((node) => plane.remove(node)))));
  const { access, relay } = await through({ bytesASecond: 200_000, delayMs: 20 });
  const { fleet, becomes } = runFleet({ one: access }, { scope: { timeoutMs: 2000 } });
  const failures = new Set();
  fleet.subscribe(
    ({ clusters }) => JSON.stringify(clusters).includes('did not answer') && failures.add(clusters[0].summary),
  );
  await becomes({ ...WELL, nodes: { total: 9 } }, undefined, 45_000);
  expect([...failures]).toEqual([]);
  expect(relay.traffic.connections).toBe(1);
});
