import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { runFleet, settingsFrom, WELL } from '../support/fleet.ts';
import { kubeconfigText } from '../support/kubeconfig.ts';
import { condition, DISK_PRESSURE, liveNode, livePod, minutesAgo, READY } from '../support/live-objects.ts';
import { freePort, silentServer } from '../support/ports.ts';
import { httpRelay, tcpRelay } from '../support/relay.ts';

const worker = liveNode('worker');
const SLOW = { intervalSeconds: 3600 };
let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane({ admins: ['second'] });
  await plane.create(worker, liveNode('other'));
});
afterAll(() => plane.stop());

async function relayed() {
  const relay = await httpRelay(plane.url);
  onTestFinished(() => relay.stop());
  const count = (target: string) =>
    relay.seen.filter(({ url }) => (url.pathname + url.search).startsWith(target)).length;
  return { relay, count, access: { cluster: relay.cluster, user: { token: 'admin-token' } } };
}

async function pressure() {
  await plane.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });
  onTestFinished(() => plane.setStatus(worker, { conditions: [READY] }));
}

test('a change to the kubeconfig touches only the contexts that it changes', async () => {
  const [kept, changed] = [await relayed(), await relayed()];
  const { kubeconfig, becomes, fleet } = runFleet({
    kept: kept.access,
    changed: changed.access,
    removed: plane.access(),
  });
  for (const id of ['kept', 'changed', 'removed']) await becomes(WELL, id);
  const sizes = new Set();
  fleet.subscribe(({ clusters }) => sizes.add(clusters.length));

  writeFileSync(kubeconfig, '');
  await sleep(600);
  writeFileSync(kubeconfig, 'contexts: [');
  await expect.poll(() => fleet.state().kubeconfig.problems).toEqual([expect.stringContaining('not valid YAML')]);
  const second = { ...changed.access, user: { token: 'second-token' } };
  writeFileSync(kubeconfig, kubeconfigText({ added: plane.access(), kept: kept.access, changed: second }));
  await becomes({ ...WELL, current: true }, 'added');
  await expect.poll(() => changed.relay.seen.at(-1)!.headers.authorization).toBe('Bearer second-token');

  expect([...sizes]).toEqual([3]);
  expect(fleet.state().kubeconfig.problems).toEqual([]);
  expect([kept.relay.tcp.traffic.connections, kept.count('/api/v1/nodes?limit=500')]).toEqual([1, 1]);
});

test('a kubeconfig, or a file in a listed folder, is noticed when it appears and when it goes', async () => {
  const folder = folderWith({ 'extra/notes.md': '# not a kubeconfig' });
  const [main, extra] = [path.join(folder, 'no/such/config'), path.join(folder, 'extra/lab.yaml')];
  const { fleet } = runFleet(main, { settings: { kubeconfigs: [path.dirname(extra)] } });
  const ids = () => fleet.state().clusters.map(({ context }) => context);
  await expect
    .poll(() => fleet.state())
    .toMatchObject({ loaded: true, kubeconfig: { searched: [main, path.dirname(extra)], problems: [] } });
  mkdirSync(path.dirname(main), { recursive: true });
  for (const file of [main, extra]) writeFileSync(file, kubeconfigText({ default: plane.access() }));
  await expect.poll(ids).toEqual(['default', `${extra}#default`]);
  await pressure();
  await expect
    .poll(() => JSON.stringify(fleet.state().clusters[1].checks))
    .toContain(`kubectl --kubeconfig ${extra} --context default`);
  rmSync(extra);
  await expect.poll(ids).toEqual(['default']);
});

test('a distant server is asked for larger pages', async () => {
  const { relay, access } = await relayed();
  relay.fault = ({ url, forward }) => forward(undefined, url.pathname + url.search.replace('limit=500', 'limit=1'));
  const far = await tcpRelay(relay.tcp.port, { delayMs: 40 });
  onTestFinished(() => far.stop());
  const { becomes } = runFleet({
    one: { ...access, cluster: { ...access.cluster, server: `https://127.0.0.1:${far.port}` } },
  });
  await becomes({ ...WELL, nodes: { total: 2 } });
  const limits = relay.seen
    .filter(({ url }) => url.pathname === '/api/v1/nodes')
    .flatMap(({ url }) => url.searchParams.get('limit') ?? []);
  expect(limits).toEqual(['500', '2000']);
});

test('contexts with one server and user share their mirrors', async () => {
  const { access, count, relay } = await relayed();
  const { becomes } = runFleet({ a: access, b: { ...access, namespace: 'default' } });
  await becomes(WELL, 'a');
  await becomes(WELL, 'b');
  expect([relay.tcp.traffic.connections, count('/api/v1/nodes?limit=500')]).toEqual([1, 1]);
});

test('off sends nothing, reachability reads no objects, and the mode changes live', async () => {
  await pressure();
  const { access, relay, count } = await relayed();
  const mode = (monitor: string) => ({ contexts: { one: { monitor } } });
  const { becomes, fleet } = runFleet({ one: access }, { settings: mode('off') });
  await becomes({ status: 'unknown', connection: { state: 'paused' } });
  await sleep(500);
  expect(relay.tcp.traffic.connections).toBe(0);
  fleet.configure(settingsFrom(mode('reachability')));
  await becomes(WELL);
  expect([count('/api/'), count('/apis/')]).toEqual([0, 0]);
  fleet.configure(settingsFrom(mode('full')));
  await becomes({ status: 'degraded' });
  fleet.configure(settingsFrom(mode('off')));
  await sleep(300);
  const sent = relay.seen.length;
  await sleep(2000);
  expect(relay.seen.length).toBe(sent);
});

test('asleep it is silent, and on waking it never shows the old verdict', async () => {
  const { access, relay } = await relayed();
  const { becomes, fleet, cluster } = runFleet({ one: access }, { settings: SLOW });
  await becomes(WELL);
  fleet.suspend();
  expect(cluster()).toMatchObject({
    status: 'unknown',
    connection: { state: 'connecting' },
    lastSeen: { status: 'healthy' },
  });
  await sleep(300);
  const [sent, statuses] = [relay.seen.length, new Set()];
  fleet.subscribe(({ clusters }) => statuses.add(clusters[0].status));
  await pressure();
  await sleep(1000);
  expect(relay.seen.length).toBe(sent);
  fleet.resume();
  await becomes({ status: 'degraded', partial: false });
  expect(statuses).not.toContain('healthy');
});

test('a change of network drops the dead sockets without waiting for the interval', async () => {
  const { access, relay } = await relayed();
  const { becomes, fleet } = runFleet({ one: access }, { settings: SLOW });
  await becomes(WELL);
  relay.tcp.freeze(false);
  await pressure();
  fleet.resume();
  await becomes({ status: 'degraded', partial: false });
});

test('a poll whose result changed is repeated until it is confirmed, and no longer', async () => {
  const { access, relay, count } = await relayed();
  const { becomes, fleet } = runFleet({ one: access }, { settings: { ...SLOW, notifications: { confirmSeconds: 4 } } });
  await becomes(WELL);
  relay.fault = ({ url, response }) =>
    url.pathname === '/readyz' && response.writeHead(500).end('[-]etcd failed: reason withheld\n');
  fleet.recheck();
  await becomes({ status: 'critical' });
  await expect.poll(() => count('/readyz')).toBe(4);
  await sleep(4000);
  expect(count('/readyz')).toBe(4);
});

test("grace is timed on the server's clock, not the laptop's", async () => {
  const pod = livePod('starting', 'elsewhere');
  await plane.create({
    ...pod,
    status: { conditions: [condition('Ready', 'False', { lastTransitionTime: minutesAgo(1) })] },
  });
  onTestFinished(() => plane.remove(pod));
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + 3 * 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await runFleet({ one: plane.access() }).becomes({ status: 'progressing' });
});

test('a status post that changes nothing that is kept publishes nothing', async () => {
  const { becomes, cluster } = runFleet({ one: plane.access() }, { settings: SLOW });
  await becomes(WELL);
  await sleep(500);
  const before = cluster();
  await plane.setStatus(worker, { conditions: [{ ...READY, lastHeartbeatTime: minutesAgo(0) }] });
  await sleep(500);
  expect(cluster()).toBe(before);
});

test('a scheduler that stops is noticed although the clock was set back 20 min', async () => {
  const renewTime = (minutes: number) => minutesAgo(minutes).replace('Z', '.000000Z');
  const lease = {
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    metadata: { name: 'kube-scheduler', namespace: 'kube-system' },
    spec: { holderIdentity: 'one', leaseDurationSeconds: 15, renewTime: renewTime(-60) },
  };
  const stopped = { spec: { renewTime: renewTime(5) } };
  await plane.create(lease);
  onTestFinished(() => plane.remove(lease));
  const { becomes } = runFleet({ one: plane.access() });
  await becomes(WELL);
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() - 20 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await plane.patch(lease, stopped);
  await becomes({ status: 'critical' });
});

test('polling the fleet because another cluster was lost repeats neither discovery nor refused requests', async () => {
  const { access, relay, count } = await relayed();
  relay.fault = ({ url, status }) => url.pathname.endsWith('/apiservices') && status(403, { 'retry-after': '600' });
  const { becomes, fleet } = runFleet({ one: access }, { settings: SLOW });
  await becomes({ status: 'healthy', partial: true });
  for (let polls = count('/readyz') + 1; polls < 5; polls++) {
    fleet.pollAll();
    await expect.poll(() => count('/readyz')).toBe(polls);
  }
  expect([count('/version'), count('/apis/apiregistration.k8s.io')]).toEqual([1, 1]);
});

test('being offline is named as the cause, except for a server on this machine', async () => {
  const loopback = Object.entries(os.networkInterfaces()).filter(([, entries]) => entries!.every((it) => it.internal));
  const interfaces = vi.spyOn(os, 'networkInterfaces').mockReturnValue(Object.fromEntries(loopback));
  const silent = await silentServer();
  onTestFinished(() => (interfaces.mockRestore(), silent.stop()));
  const at = (server: string) => ({ cluster: { server } });
  const resolver = (host: string) =>
    host === 'hangs.invalid'
      ? new Promise<never>(() => undefined)
      : Promise.reject(Object.assign(new Error(host), { code: 'EAI_AGAIN' }));
  const { becomes, fleet, cluster } = runFleet(
    {
      NameNotFound: at('https://gone.invalid'),
      TimedOut: at('https://hangs.invalid'),
      stopped: at(`https://127.0.0.1:${await freePort()}`),
      silent: at(silent.url),
      local: plane.access(),
    },
    { scope: { resolver, timeoutMs: 2000 } },
  );
  const said = new Set();
  fleet.subscribe(() => said.add(cluster('NameNotFound').connection.message));
  const message = 'This computer is offline. Connect it to a network.';
  for (const reason of ['NameNotFound', 'TimedOut']) await becomes({ connection: { reason, message } }, reason);
  await becomes({ connection: { message: expect.stringContaining('refused') } }, 'stopped');
  await becomes({ connection: { message: expect.stringContaining('did not answer') } }, 'silent');
  await becomes(WELL, 'local');
  expect([...said].filter((text) => text !== 'Connecting')).toEqual([message]);
  expect(JSON.stringify(cluster('NameNotFound'))).not.toContain('does not resolve');

  interfaces.mockReturnValue({ wifi: [{ address: '192.0.2.2', cidr: '192.0.2.2/24', internal: false } as never] });
  await becomes({ connection: { message: expect.stringContaining('does not resolve') } }, 'NameNotFound');
});
