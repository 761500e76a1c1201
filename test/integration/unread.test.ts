import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openLastKnown } from '../../electron/fleet/last-known-file.ts';
import { systemClock } from '../../electron/system/clock.ts';
import { CLI } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { checkOnce, runFleet, WELL } from '../support/fleet.ts';
import { CRASHING, liveNode, livePod } from '../support/live-objects.ts';
import { httpRelay } from '../support/relay.ts';

let plane: ControlPlane;
const agent = livePod('agent', 'worker-1');

beforeAll(async () => {
  plane = await startControlPlane({ users: ['nobody', 'developer'] });
  await plane.create(liveNode('worker-1'), agent);
});
afterAll(() => plane.stop());

async function relayed(user = 'admin') {
  const relay = await httpRelay(plane.url);
  onTestFinished(() => relay.stop());
  return { relay, access: { ...plane.access(user), cluster: relay.cluster } };
}

async function crash(pod = agent) {
  await plane.setStatus(pod, CRASHING);
  const heal = () => plane.setStatus(pod, { ...pod.status, containerStatuses: null });
  onTestFinished(heal);
  return heal;
}

const failing = (resource: string, status: number) => (passing) =>
  passing.url.pathname.includes(`/${resource}`) && passing.status(status);

test.each([
  ['pods', 429, 'unknown'],
  ['pods', 500, 'unknown'],
  ['apiservices', 500, 'healthy'],
  ['leases', 500, 'healthy'],
  ['componentstatuses', 500, 'healthy'],
])('check exits 3 when %s get %i', async (resource, status, verdict) => {
  const { relay, access } = await relayed();
  relay.fault = failing(resource, status);
  expect(await checkOnce(access)).toMatchObject({ status: verdict, partial: true, exitCode: 3 });
});

test('check exits 3 when pods never come', async () => {
  await crash();
  const { relay, access } = await relayed();
  relay.fault = ({ url }) => url.pathname.endsWith('/pods');
  expect(await checkOnce(access, ['--timeout', '3s'])).toMatchObject({ status: 'unknown', exitCode: 3 });
});

test('a crash loop stays while pods cannot be read, and through a restart, until it is seen to end', async () => {
  const heal = await crash();
  const { relay, access } = await relayed();
  const folder = folderWith();
  const start = () => runFleet({ one: access }, { lastKnown: openLastKnown(folder, systemClock, expect.unreachable) });
  const kept = { findings: [{ reason: 'CrashLoop', lastSeen: expect.any(String) }] };
  const first = start();
  await first.becomes({ status: 'degraded', partial: false });
  const statuses = new Set();
  first.fleet.subscribe(() => statuses.add(first.cluster().status));

  relay.fault = failing('pods', 429);
  relay.tcp.reset();
  await first.becomes({ status: 'degraded', partial: true });
  expect(first.check('system.pods')).toMatchObject({ ...kept, summary: expect.stringMatching(/^Cannot read pods/) });
  expect(statuses).not.toContain('healthy');
  first.fleet.close();

  relay.fault = (passing) => passing.response.writeHead(502).end();
  const second = start();
  await second.becomes({ connection: { state: 'unreachable' }, status: 'unknown', lastSeen: { status: 'degraded' } });
  expect(second.check('system.pods')).toMatchObject(kept);

  await heal();
  relay.fault = undefined;
  await second.becomes(WELL);
});

test('users of one cluster share its id, even with no rights, and another cluster at its URL does not', async () => {
  const other = await startControlPlane();
  onTestFinished(() => other.stop());
  const { relay, access } = await relayed();
  const idOf = async (user: string) => {
    const { becomes, cluster, fleet } = runFleet({ one: { ...access, user: plane.access(user).user } });
    await becomes({ clusterId: expect.any(String) });
    fleet.close();
    return cluster().clusterId;
  };
  const id = await idOf('admin');
  expect(await idOf('nobody')).toBe(id);
  relay.passTo(other.url);
  expect(await idOf('admin')).not.toBe(id);
});

test('a user with rights in two listed namespaces gets a verdict on those', async () => {
  for (const name of ['shop', 'bank']) {
    await plane.kubectl('create', 'namespace', name);
    await plane.kubectl('-n', name, 'create', 'role', 'read', '--verb=list,watch', '--resource=pods,deploy,sts,ds');
    await plane.kubectl('-n', name, 'create', 'rolebinding', 'read', '--role=read', '--user=developer');
  }
  const config = `${folderWith({ config: 'contexts: { one: { namespaces: [shop, bank] } }' })}/config`;
  const { checks } = await checkOnce(plane.access('developer'), ['--config', config]);
  expect(checks.find(({ id }) => id === 'workloads').status).toBe('healthy');
});

test("a context that is off is not contacted for another's Machines", async () => {
  const { relay, access } = await relayed();
  const contexts = { seed: { monitor: 'off' }, shoot: { machines: { context: 'seed', namespace: 'default' } } };
  const { becomes, check } = runFleet({ shoot: plane.access(), seed: access }, { settings: { contexts } });
  await becomes({ status: 'healthy', partial: true, unread: false }, 'shoot');
  expect(check('machines.scaling', 'shoot').summary).toContain('Monitoring is off');
  expect(relay.tcp.traffic.connections).toBe(0);
});

test('output that cannot be written exits 2, and says why', async () => {
  const { exitCode, stderr } = await execa(
    'sh',
    ['-c', '"$@" > /dev/full', '-', process.execPath, CLI, 'check', '-o', 'json', '--kubeconfig', plane.kubeconfig],
    { reject: false },
  );
  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: 'masthead: The output cannot be written: no space left on device',
  });
});
