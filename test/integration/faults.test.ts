import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { checkOnce, runFleet, WELL } from '../support/fleet.ts';
import { DISK_PRESSURE, liveNode, READY } from '../support/live-objects.ts';
import { httpRelay, type Passing } from '../support/relay.ts';

const INTERVAL_SECONDS = 3;
/** The requests of one full read. A fault may cause about one such read a second. */
const FULL_READ = 18;

let plane: ControlPlane;
let serial = 0;

beforeAll(async () => {
  plane = await startControlPlane({ admins: ['fresh'] });
  await plane.create(liveNode('steady'));
});
afterAll(() => plane.stop());

const isNodes = ({ url }: Passing) => url.pathname === '/api/v1/nodes';

const bufferWatches = ({ isWatch, forward, response }: Passing) =>
  isWatch &&
  forward(
    (body) =>
      void body.toArray().then(
        (chunks) => response.end(Buffer.concat(chunks)),
        () => undefined,
      ),
  );

async function watchThroughRelay(h2: boolean, user: Record<string, unknown> = { token: 'admin-token' }) {
  const relay = await httpRelay(plane.url, { h2 });
  const [victim, doomed] = [liveNode(`victim-${++serial}`), liveNode(`doomed-${serial}`)];
  await plane.create(victim, doomed);
  const settings = { intervalSeconds: INTERVAL_SECONDS };
  const run = runFleet({ one: { cluster: relay.cluster, user } }, { settings, scope: { timeoutMs: 1500 } });
  onTestFinished(async () => {
    relay.stop();
    await plane.remove(victim);
  });
  await run.becomes(WELL);
  await expect.poll(() => relay.seen.some(({ url }) => url.searchParams.has('watch'))).toBe(true);

  /** Breaks the cluster behind the fault's back, waits for the comfort to end, and then for the truth. */
  async function through(begin: () => unknown, end: () => unknown = () => (relay.fault = undefined)) {
    const [started, before] = [Date.now(), relay.seen.length];
    await begin();
    await plane.setStatus(victim, { conditions: [READY, DISK_PRESSURE] });
    await plane.remove(doomed);
    // Two intervals are promised; the rest allows for a busy machine. Timers, not speed, decide the outcome.
    await expect.poll(() => run.cluster().status, { timeout: 2 * INTERVAL_SECONDS * 1000 + 2000 }).not.toBe('healthy');
    const during = run.cluster();
    await sleep(1500);
    expect(run.cluster().status).not.toBe('healthy');
    await end();

    await run.becomes({ status: 'degraded', partial: false });
    const onServer = (await plane.send('GET', '/api/v1/nodes')).items.map(({ metadata }) => metadata.name);
    await expect
      .poll(() =>
        run.fleet
          .nodes('one')
          .map(({ name }) => name)
          .sort(),
      )
      .toEqual(onServer.sort());
    await plane.setStatus(victim, { conditions: [READY] });
    await run.becomes(WELL);
    expect(relay.seen.length - before).toBeLessThan(FULL_READ * ((Date.now() - started) / 1000 + 1));
    return during;
  }

  /** A proxy that changes its ways drops its connections in doing so. */
  const withFault = (fault: (passing: Passing) => unknown) =>
    through(() => {
      relay.fault = fault;
      relay.tcp.reset();
    });
  return { ...run, relay, through, withFault };
}

describe.each([
  { protocol: 'HTTP/2', h2: true },
  { protocol: 'HTTP/1.1', h2: false },
])('over $protocol', ({ h2 }) => {
  test('a reset is recovered from without a relist', async () => {
    const { relay, through } = await watchThroughRelay(h2);
    await through(() => relay.tcp.reset());
    const lists = relay.seen.filter(({ url }) => url.pathname === '/api/v1/nodes' && url.search === '?limit=500');
    expect(lists).toHaveLength(1);
  });

  test('a half-open connection is replaced', async () => {
    const { relay, through } = await watchThroughRelay(h2);
    await sleep(INTERVAL_SECONDS * 1000 + 500);
    expect((await through(() => relay.tcp.freeze(false))).connection.state).toBe('connected');
  });

  test('a silent network is a time-out, and objects deleted meanwhile go', async () => {
    const { relay, through, becomes } = await watchThroughRelay(h2);
    await through(
      () => relay.tcp.freeze(true),
      async () => {
        await becomes({ connection: { state: 'unreachable', reason: 'TimedOut' }, lastSeen: { status: 'healthy' } });
        relay.tcp.freeze(false);
      },
    );
  });

  test('a body cut in the middle of an object is not taken for the whole', async () => {
    const { withFault } = await watchThroughRelay(h2);
    const during = await withFault(
      (passing) =>
        isNodes(passing) &&
        passing.forward((body) =>
          body.once('data', (chunk: Buffer) => passing.response.end(chunk.subarray(0, chunk.length >> 1))),
        ),
    );
    expect(during.status).toBe('unknown');
  });

  test('a proxy that holds watches back until they end delays changes by one interval', async () => {
    const { withFault } = await watchThroughRelay(h2);
    expect((await withFault(bufferWatches)).connection.state).toBe('connected');
  });
});

test('a buffering proxy never earns long watches, and a direct connection does', async () => {
  const seconds = (relay) => relay.seen.map(({ url }) => Number(url.searchParams.get('timeoutSeconds')));
  const [direct, buffering] = [await httpRelay(plane.url), await httpRelay(plane.url)];
  onTestFinished(() => [direct, buffering].forEach((relay) => relay.stop()));
  buffering.fault = bufferWatches;
  const user = { token: 'admin-token' };
  const { becomes } = runFleet({
    direct: { cluster: direct.cluster, user },
    buffering: { cluster: buffering.cluster, user },
  });
  await sleep(8000);
  await becomes(WELL, 'buffering');
  expect(Math.max(...seconds(direct))).toBeGreaterThanOrEqual(300);
  expect(Math.max(...seconds(buffering))).toBeLessThanOrEqual(5);
});

test('a slow drip is a time-out', async () => {
  const { withFault } = await watchThroughRelay(true);
  const during = await withFault(({ response }) => {
    response.writeHead(200, { 'content-type': 'application/json' });
    const drip = setInterval(() => response.write(' '), 200);
    response.on('close', () => clearInterval(drip));
  });
  expect(during.status).toBe('unknown');
});

test.each([
  { what: 'an HTML login page', status: 200, headers: { 'content-type': 'text/html' }, says: 'a web page' },
  { what: 'a redirect', status: 302, headers: { location: '/login' }, says: 'a redirect' },
])('$what is named, and not followed', async ({ status, headers, says }) => {
  const { relay, withFault } = await watchThroughRelay(true);
  const during = await withFault(({ response }) => response.writeHead(status, headers).end('<html>ok</html>'));
  expect(during.connection).toMatchObject({ state: 'unreachable', message: expect.stringContaining(says) });
  expect(relay.seen.map(({ url }) => url.pathname)).not.toContain('/login');
});

test('after a 401, a fresh token is picked up', async () => {
  const tokenFile = path.join(folderWith({ token: 'admin-token' }), 'token');
  const { relay, through } = await watchThroughRelay(true, { tokenFile });
  const during = await through(
    () => {
      relay.fault = (passing) => passing.request.headers.authorization === 'Bearer admin-token' && passing.status(401);
      relay.tcp.reset();
    },
    () => writeFileSync(tokenFile, 'fresh-token\n'),
  );
  expect(during.connection).toMatchObject({ state: 'sign-in-needed', reason: 'CredentialsRejected' });
});

test('a 403 names the permission, and its end is noticed without help', async () => {
  const { relay, through, check, becomes } = await watchThroughRelay(true);
  await through(
    () => {
      relay.fault = (passing) => passing.url.pathname.startsWith('/api/') && passing.status(403);
      relay.tcp.reset();
    },
    () => {
      expect(check('nodes.ready')).toMatchObject({ status: 'unknown', summary: expect.stringContaining('list nodes') });
      relay.fault = undefined;
    },
  );
  await becomes(WELL);
});

test('where only watching is forbidden, it lists on the interval', async () => {
  const { withFault } = await watchThroughRelay(true);
  const refused: string[] = [];
  const during = await withFault(({ isWatch, url, status }) => {
    if (isWatch && !url.searchParams.has('fieldSelector')) refused.push(url.pathname);
    return isWatch && status(403);
  });
  expect(during).toMatchObject({ status: 'degraded' });
  expect(refused).toEqual([...new Set(refused)]);
});

test.each([
  { how: 'status', answer: (passing: Passing) => passing.status(410) },
  {
    how: 'event',
    answer: ({ response }: Passing) =>
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(`${JSON.stringify({ type: 'ERROR', object: { code: 410 } })}\n`),
  },
])('410 as a $how leads to a relist', async ({ answer }) => {
  const { withFault } = await watchThroughRelay(true);
  expect(await withFault((passing) => passing.isWatch && answer(passing))).toMatchObject({ status: 'degraded' });
});

test('429 is waited out for as long as it asks, without a relist', async () => {
  const { relay, withFault } = await watchThroughRelay(true);
  const refused: number[] = [];
  await withFault((passing) => {
    if (!passing.isWatch || !isNodes(passing) || passing.url.searchParams.has('fieldSelector')) return false;
    refused.push(Date.now());
    return passing.status(429, { 'retry-after': '4' });
  });
  const ofNodes = relay.seen.filter(
    ({ url }) => url.pathname === '/api/v1/nodes' && !url.searchParams.has('fieldSelector'),
  );
  expect(ofNodes.find(({ at }) => at > refused[0])!.at - refused[0]).toBeGreaterThanOrEqual(3990);
  expect(ofNodes.filter(({ url }) => url.search === '?limit=500')).toHaveLength(1);
});

test('500 on every list and watch leaves the cluster unknown', async () => {
  const { withFault } = await watchThroughRelay(true);
  const during = await withFault((passing) => passing.url.pathname.startsWith('/api') && passing.status(500));
  expect(during.status).toBe('unknown');
});

test('a watch that closes at once gives way to listing', async () => {
  const { withFault, relay } = await watchThroughRelay(true);
  await withFault(({ isWatch, response }) => isWatch && response.writeHead(200).end());
  expect(
    relay.seen.filter(({ url }) => url.pathname === '/api/v1/nodes' && url.search === '?limit=500').length,
  ).toBeGreaterThan(1);
});

test('an expired page token starts the list again, and half a list is never shown', async () => {
  const relay = await httpRelay(plane.url);
  onTestFinished(() => relay.stop());
  const nodes = ['paged-1', 'paged-2'].map((name) => liveNode(name));
  await plane.create(...nodes);
  let expired = 0;
  relay.fault = (passing) => {
    if (!isNodes(passing) || passing.isWatch) return false;
    if (passing.url.searchParams.has('continue') && expired++ === 0) return passing.status(410);
    return passing.forward(undefined, passing.url.pathname + passing.url.search.replace('limit=500', 'limit=1'));
  };
  const { fleet, becomes } = runFleet({ one: { cluster: relay.cluster, user: { token: 'admin-token' } } });
  const totals = new Set();
  fleet.subscribe(({ clusters }) => totals.add(clusters[0].nodes?.total));
  await becomes(WELL);
  expect(expired).toBeGreaterThan(1);
  expect([...totals].filter(Boolean)).toEqual([(await plane.send('GET', '/api/v1/nodes')).items.length]);
});

test('a restart of the server is ridden out', async () => {
  const { through, becomes } = await watchThroughRelay(true);
  await plane.kill('kube-apiserver');
  await becomes({ status: 'unknown', connection: { state: 'unreachable', reason: 'GatewayError' } });
  await through(plane.startApiServer);
});

test.each(['lower', 'higher'])(
  'a cluster rebuilt at the same address, with %s versions, is read afresh',
  async (versions) => {
    const [old, rebuilt] = await Promise.all([startControlPlane(), startControlPlane()]);
    const relay = await httpRelay(old.url);
    onTestFinished(async () => void (await Promise.all([relay.stop(), old.stop(), rebuilt.stop()])));
    await Promise.all([old.create(liveNode('old')), rebuilt.create(liveNode('reborn'))]);
    const busier = versions === 'lower' ? old : rebuilt;
    for (let count = 0; count < 100; count++)
      await busier.patch(
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } },
        { metadata: { labels: { count: `${count}` } } },
      );
    const { fleet, becomes } = runFleet({ one: { cluster: relay.cluster, user: { token: 'admin-token' } } });
    await becomes(WELL);
    relay.passTo(rebuilt.url);
    relay.tcp.reset();
    await expect.poll(() => fleet.nodes('one').map(({ name }) => name)).toEqual(['reborn']);
  },
);

async function behindFault(fault: (passing: Passing) => unknown) {
  const relay = await httpRelay(plane.url);
  onTestFinished(() => relay.stop());
  relay.fault = fault;
  return { cluster: relay.cluster, user: { token: 'admin-token' } };
}

const json = ({ response }: Passing, body: object, status = 200) =>
  response.writeHead(status).end(JSON.stringify(body));

test('one bad ComponentStatus is read again before it can be announced', async () => {
  let readings = 0;
  const items = [{ metadata: { name: 'etcd-0' }, conditions: [{ type: 'Healthy', status: 'False' }] }];
  const one = await behindFault(
    (passing) => passing.url.pathname.endsWith('/componentstatuses') && readings++ === 0 && json(passing, { items }),
  );
  const { becomes } = runFleet({ one }, { settings: { intervalSeconds: 3600 } });
  await becomes({ status: 'degraded' });
  await becomes(WELL);
});

test('a 429 on /readyz does not freeze the Leases', async () => {
  let renewTime = new Date(Date.now() + 3_600_000);
  const one = await behindFault((passing) => {
    if (passing.url.pathname === '/readyz') return passing.status(429, { 'retry-after': '600' });
    const metadata = { name: 'kube-scheduler', namespace: 'kube-system' };
    return (
      passing.url.pathname.endsWith('/kube-scheduler') &&
      json(passing, { metadata, spec: { holderIdentity: 'a', renewTime } })
    );
  });
  const { becomes } = runFleet({ one });
  await becomes({ status: 'healthy', partial: true });
  renewTime = new Date(Date.now() - 300_000);
  await becomes({ status: 'critical' });
});

test('a long Retry-After on one kind does not hold up the verdict', async () => {
  const access = await behindFault(
    (passing) => passing.url.pathname.endsWith('/apiservices') && passing.status(429, { 'retry-after': '600' }),
  );
  expect(await checkOnce(access)).toMatchObject({ status: 'healthy', partial: true });
});

test('--wait does not succeed while pods cannot be read', async () => {
  const access = await behindFault((passing) => passing.url.pathname.endsWith('/pods') && passing.status(500));
  expect(await checkOnce(access, ['--wait', '8s'])).toMatchObject({ partial: true, exitCode: 3 });
});

test.each([
  {
    gateway: "Rancher's 403 for nobody",
    fault: (passing: Passing) =>
      json(passing, { kind: 'Status', message: 'forbidden: User "system:unauthenticated" cannot get' }, 403),
  },
  {
    gateway: 'a 401 for all but /readyz',
    fault: (passing: Passing) => passing.url.pathname !== '/readyz' && passing.status(401),
  },
])('$gateway asks for a sign-in', async ({ fault }) => {
  expect((await checkOnce(await behindFault(fault))).connection).toMatchObject({
    state: 'sign-in-needed',
    reason: 'CredentialsRejected',
  });
});
