import { describe, expect, test } from 'vitest';
import { withParameters } from '../../electron/kube/api/parameters.ts';
import { ConnectionFailure, timedOut } from '../../electron/kube/transport/failure.ts';
import { byLabels } from '../../electron/objects/kind.ts';
import { CERTIFICATES, expectedKind } from '../../electron/objects/kinds/operators.ts';
import { COMPONENT_STATUSES } from '../../electron/objects/kinds/component-statuses.ts';
import { LEADER_LEASES, LEASES as ANY_LEASES } from '../../electron/objects/kinds/leases.ts';
import { NODES } from '../../electron/objects/kinds/nodes.ts';
import { PODS } from '../../electron/objects/kinds/pods.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/time.ts';
import { scriptedClient, TIMEOUT_MS, type Asked } from '../support/scripted-client.ts';

const LEASES = { kind: LEADER_LEASES, namespace: 'kube-system' };
const BOOKMARK = { type: 'BOOKMARK', object: { metadata: { resourceVersion: '99' } } };

const parameter = (name: string) => (request: Asked) => Number(request.url.searchParams.get(name));
const secondsBetween = (requests: Asked[]) =>
  requests.slice(1).map(({ at }, index) => (at - requests[index].at) / SECOND);
const names = (count: number) => Array.from({ length: count }, (_, index) => `node-${index}`);

function mirrorOfNodes(options = {}) {
  const run = scriptedClient([{ kind: NODES }], options);
  const [mirror] = run.collections;
  /** The seconds of a stretch of time in which the objects could not be trusted. */
  async function secondsWithGap(ms: number) {
    let count = 0;
    for (let passed = 0; passed < ms; passed += SECOND) {
      await run.clock.advance(SECOND);
      if (mirror.gap) count++;
    }
    return count;
  }
  return { ...run, mirror, secondsWithGap, openWatch: () => run.sent('watch').findLast(({ open }) => open)! };
}

test('parameters are added to a path that has selectors, and selectors are joined', () => {
  expect(withParameters('/pods', { limit: 1, continue: undefined })).toBe('/pods?limit=1');
  const path = withParameters('/pods?labelSelector=a%3Db&fieldSelector=x%3Dy', {
    fieldSelector: 'n=m',
    continue: 'a+b&c',
  });
  expect(Object.fromEntries(new URL(path, 'https://cluster.invalid').searchParams)).toEqual({
    labelSelector: 'a=b',
    fieldSelector: 'x=y,n=m',
    continue: 'a+b&c',
  });
});

describe('watches', () => {
  test('an hour over HTTP/2 takes one list, one buffering probe and watches of 5 to 10 min', async () => {
    const { sent, secondsWithGap } = mirrorOfNodes();
    expect(await secondsWithGap(HOUR)).toBe(0);
    const [first, ...later] = sent('watch').map(parameter('timeoutSeconds'));
    expect([sent('list').length, sent('buffering probe').length, first]).toEqual([1, 1, 30]);
    expect(later.filter((seconds) => seconds < 300 || seconds > 600)).toEqual([]);
  });

  test('over HTTP/1.1 each lasts one interval, and a silent one is stale after one and a half', async () => {
    const { sent, server, clock, mirror, secondsWithGap } = mirrorOfNodes({ multiplexed: false });
    expect(await secondsWithGap(5 * MINUTE - SECOND)).toBe(0);
    expect(new Set(sent('watch').map(parameter('timeoutSeconds')))).toEqual(new Set([30]));
    server.script = ({ url }) => url.pathname.endsWith('/nodes');
    await clock.advance(45 * SECOND);
    expect(mirror.gap).toBeUndefined();
    await clock.advance(2 * SECOND);
    expect(mirror.gap?.cause).toBe('stale');
  });

  test('a long watch that gets no headers is replaced before the objects are stale', async () => {
    const { server, secondsWithGap } = mirrorOfNodes();
    let ignored = 0;
    server.script = (request) => parameter('timeoutSeconds')(request) >= 300 && ignored++ === 0;
    expect(await secondsWithGap(10 * MINUTE)).toBe(0);
    expect(ignored).toBeGreaterThan(1);
  });

  test('one whose bookmarks stop is replaced after 75 s, from the last bookmark and without a list', async () => {
    const { clock, server, sent, openWatch, secondsWithGap } = mirrorOfNodes();
    await clock.advance(MINUTE);
    server.version = '99';
    const watch = openWatch();
    watch.send(BOOKMARK);
    await clock.advance(MINUTE);
    watch.send(BOOKMARK);
    await clock.advance(74 * SECOND);
    expect(watch.open).toBe(true);
    expect(await secondsWithGap(MINUTE)).toBe(0);
    expect([watch.open, parameter('resourceVersion')(openWatch())]).toEqual([false, 99]);
    expect(sent('list').map(parameter('limit'))).toEqual([500, 1]);
  });

  test('a failed buffering probe is repeated, ever more rarely', async () => {
    const { clock, sent, server, openWatch } = mirrorOfNodes();
    server.script = ({ verb, answer }) => verb === 'buffering probe' && answer(200, '');
    await clock.advance(HOUR);
    expect(sent('buffering probe').length).toBeLessThan(15);
    server.script = undefined;
    await clock.advance(25 * MINUTE);
    expect(parameter('timeoutSeconds')(openWatch())).toBeGreaterThanOrEqual(300);
  });

  test('a forbidden watch gives way to lists on the interval, and is tried again after 10 min', async () => {
    const { server, sent, mirror, clock, secondsWithGap } = mirrorOfNodes();
    server.script = ({ verb, answer }) => verb === 'watch' && answer(403);
    expect(await secondsWithGap(15 * MINUTE)).toBe(0);
    expect(Math.max(...secondsBetween(sent('list')))).toBeLessThanOrEqual(31);
    expect(secondsBetween(sent('watch'))).toEqual([expect.closeTo(615, -2)]);
    expect(clock.wallTime() - mirror.readAt!).toBeLessThanOrEqual(30 * SECOND);

    server.script = undefined;
    await clock.advance(6 * MINUTE);
    expect(mirror.readAt).toBeUndefined();
  });

  test('a long watch that keeps failing does not set off a storm of lists', async () => {
    const { server, sent, secondsWithGap } = mirrorOfNodes();
    server.script = ({ verb, answer }) => verb === 'watch' && answer(200, '');
    expect(await secondsWithGap(10 * MINUTE)).toBe(0);
    expect(sent('list').length).toBeLessThan(30);
  });

  test.each([
    { congested: true, listing: true },
    { congested: false, listing: false },
  ])(
    'a heavy watch gives way to lists only if the network is congested: $congested',
    async ({ congested, listing }) => {
      const { server, clock, mirror, openWatch } = mirrorOfNodes();
      await clock.advance(MINUTE);
      server.congested = congested;
      const watch = openWatch();
      for (let second = 0; second < 90; second++) {
        watch.send({ type: 'MODIFIED', object: { metadata: { name: 'one' }, padding: 'x'.repeat(64_000) } });
        await clock.advance(SECOND);
      }
      expect([watch.open, mirror.readAt !== undefined, mirror.gap]).toEqual([!listing, listing, undefined]);
    },
  );

  test.each([
    { tookSeconds: 2, waitSeconds: 100 },
    { tookSeconds: 60, waitSeconds: 600 },
  ])('lists that take $tookSeconds s are $waitSeconds s apart', async ({ tookSeconds, waitSeconds }) => {
    const { server, clock, sent, secondsWithGap } = mirrorOfNodes({ url: 'https://connectgateway.googleapis.com' });
    server.congested = true;
    server.script = ({ verb, serve }) => verb === 'list' && clock.after(tookSeconds * SECOND, serve);
    await clock.advance(tookSeconds * SECOND);
    expect(await secondsWithGap(30 * MINUTE)).toBe(0);
    expect(new Set(secondsBetween(sent('list')))).toEqual(new Set([tookSeconds + waitSeconds]));
  });

  test('a shorter interval applies to lists at the next poll', async () => {
    const { pace, client, clock, sent } = mirrorOfNodes({ url: 'https://connectgateway.googleapis.com' });
    pace.intervalMs = HOUR;
    await clock.advance(MINUTE);
    pace.intervalMs = 30 * SECOND;
    client.poller.reschedule();
    await clock.advance(SECOND);
    expect(sent('list')).toHaveLength(2);
  });
});

describe('lists', () => {
  test('a failing list is reported after three tries, and then retried every 30 to 60 s', async () => {
    const { server, clock, mirror, sent } = mirrorOfNodes();
    server.script = ({ verb, answer }) => verb === 'list' && answer(500);
    await clock.advance(500);
    expect(mirror.gap?.cause).toBe('loading');
    await clock.advance(5 * SECOND);
    expect(mirror.gap).toEqual({ cause: 'stale', message: 'Cannot read nodes: the server answered 500: made-up 500' });
    await clock.advance(HOUR);
    expect(secondsBetween(sent('list').slice(6)).filter((seconds) => seconds < 30 || seconds > 60)).toEqual([]);
  });

  test('a page that keeps arriving never times out, and the next one is sized to the network', async () => {
    const { server, clock, mirror, sent } = mirrorOfNodes();
    server.names = names(520);
    server.script = ({ verb, url, head, send, end }) => {
      if (verb !== 'list' || url.searchParams.has('continue')) return false;
      head();
      for (let second = 1; second < 150; second++) clock.after(second * SECOND, () => send(' '.repeat(1000)));
      return clock.after(150 * SECOND, () => (send({ metadata: { continue: '500' }, items: [] }), end()));
    };
    await clock.advance(151 * SECOND);
    expect(mirror.gap).toBeUndefined();
    expect(sent('list').map(parameter('limit'))).toEqual([500, 16, 500]);
  });

  test.each([
    { how: 'is cut off', fail: ({ receiver }: Asked) => receiver.fail(new Error('cut off')) },
    { how: 'times out', fail: () => undefined },
    { how: 'gets a 504', fail: ({ answer }: Asked) => answer(504) },
  ])('a page that $how is asked for again from the same place, with fewer objects', async ({ fail }) => {
    const { server, mirror, sent, secondsWithGap } = mirrorOfNodes();
    server.names = names(700);
    server.script = (request) =>
      request.url.searchParams.has('continue') && parameter('limit')(request) === 500 && fail(request);
    await secondsWithGap(2 * TIMEOUT_MS);
    expect(mirror.objects).toHaveLength(700);
    expect(sent('list').map(({ url }) => url.search)).toEqual([
      '?limit=500',
      '?limit=500&continue=500',
      '?limit=125&continue=500',
      '?limit=156&continue=625',
    ]);
  });

  test('an unanswered first page is reported at the timeout, and asked for again with fewer objects', async () => {
    const { server, clock, mirror, sent } = mirrorOfNodes();
    server.script = (request) => parameter('limit')(request) === 500;
    await clock.advance(TIMEOUT_MS + 100);
    expect(mirror.gap?.cause).toBe('stale');
    await clock.advance(2 * SECOND);
    expect([mirror.gap, sent('list').map(parameter('limit'))]).toEqual([undefined, [500, 125]]);
  });

  test('the lists of many namespaces take turns, and the poll does not wait for them', async () => {
    const queries = names(100).map((namespace) => ({ kind: PODS, namespace }));
    const { server, clock, client, sent, collections } = scriptedClient(queries);
    server.script = ({ verb, serve }) => verb === 'list' && clock.after(SECOND, serve);
    await clock.advance(500);
    expect([sent('list').length, client.connection.state]).toEqual([24, 'connected']);
    await clock.advance(5 * SECOND);
    expect(collections.filter(({ gap }) => gap)).toEqual([]);
  });
});

describe.each([
  { what: 'list', query: { kind: NODES }, path: '/nodes' },
  { what: 'Lease', query: LEASES, path: '/kube-scheduler' },
])('a forbidden $what', ({ query, path }) => {
  async function refused() {
    const run = scriptedClient([query]);
    run.server.script = ({ url, answer }) => url.pathname.endsWith(path) && answer(403);
    await run.clock.advance(3 * MINUTE);
    expect(run.sent(path)).toHaveLength(4);
    return run;
  }

  test('is tried four times, and then every 10 min', async () => {
    const { clock, sent } = await refused();
    await clock.advance(32 * MINUTE);
    expect(secondsBetween(sent(path).slice(3)).map((seconds) => Math.floor(Math.round(seconds) / 60))).toEqual([
      10, 10, 10,
    ]);
  });

  test('is not tried again because the machine slept or the cluster was lost', async () => {
    const { clock, sent, client, server, collections } = await refused();
    client.suspend();
    client.poller.start(0);
    await clock.advance(MINUTE);
    server.dialError = timedOut('cluster');
    client.reconnect();
    await clock.advance(MINUTE);
    expect(client.connection.state).toBe('unreachable');
    server.dialError = undefined;
    await clock.advance(MINUTE);
    expect([client.connection.state, collections[0].gap?.cause, sent(path).length]).toEqual([
      'connected',
      'forbidden',
      4,
    ]);
  });

  test('is tried once more on Re-check', async () => {
    const { clock, sent, client } = await refused();
    client.recheck();
    await clock.advance(5 * MINUTE);
    expect(sent(path)).toHaveLength(5);
  });

  test('is tried again after a sign-in', async () => {
    const { clock, server, collections } = await refused();
    server.script = ({ answer }) => answer(401);
    await clock.advance(MINUTE);
    server.script = undefined;
    await clock.advance(MINUTE);
    expect(collections[0].gap).toBeUndefined();
  });
});

describe('polls', () => {
  test('Leases are read at every poll, ComponentStatuses at every fourth and absent objects at every tenth', async () => {
    const { clock, server, sent } = scriptedClient([LEASES, { kind: COMPONENT_STATUSES }]);
    await clock.advance(10 * MINUTE);
    const periods = (path: string) => [...new Set(secondsBetween(sent(path)).map(Math.round))];
    expect(['/readyz', '/kube-scheduler', '/componentstatuses'].map(periods)).toEqual([[30], [30], [120]]);
    server.script = ({ url, answer }) => url.pathname.includes('/leases/') && answer(404);
    await clock.advance(15 * MINUTE);
    expect(periods('/kube-scheduler')).toEqual([30, 300]);
  });

  test('a shorter interval also shortens the wait for the next ComponentStatuses', async () => {
    const { clock, pace, client, sent } = scriptedClient([{ kind: COMPONENT_STATUSES }]);
    pace.intervalMs = HOUR;
    await clock.advance(MINUTE);
    pace.intervalMs = 30 * SECOND;
    client.poller.reschedule();
    await clock.advance(2 * MINUTE);
    expect(sent('/componentstatuses')).toHaveLength(2);
  });

  test('setting the wall clock back stops neither the reading of Leases nor the time that judges them', async () => {
    const { clock, client, server, collections } = scriptedClient([LEASES]);
    await clock.advance(MINUTE);
    clock.setWallTime(clock.wallTime() - 20 * MINUTE);
    expect(server.now() - client.api.now()).toBeLessThan(SECOND);
    await clock.advance(MINUTE + SECOND);
    expect(collections[0].objects[0]).toMatchObject({ observedAt: expect.closeTo(server.now(), -4) });
  });

  test("after a sleep, the server's time has moved on before the server has answered", async () => {
    const { clock, client } = scriptedClient([]);
    await clock.advance(MINUTE);
    client.suspend();
    clock.setWallTime(clock.wallTime() + 8 * HOUR);
    expect(clock.wallTime() - client.api.now()).toBeLessThan(SECOND);
  });

  test("a response that was held up does not set the server's time back", async () => {
    const { clock, client, server } = scriptedClient([]);
    await clock.advance(SECOND);
    server.script = ({ head, send, end }) => (head(), clock.after(9 * SECOND, () => (send('ok'), end())));
    await clock.advance(40 * SECOND);
    expect(server.now() - client.api.now()).toBeLessThan(SECOND);
  });

  test('a change is confirmed every 3 s for as long as was asked', async () => {
    const { clock, client, sent } = scriptedClient([]);
    await clock.advance(SECOND);
    client.poller.confirmFor(10 * SECOND);
    await clock.advance(MINUTE);
    expect(secondsBetween(sent('/readyz'))).toEqual([3, 3, 3, 3, 30]);
  });

  test('nothing puts off the first poll after waking', async () => {
    const { clock, client } = scriptedClient([]);
    await clock.advance(SECOND);
    client.suspend();
    client.poller.start(100);
    client.poller.reschedule();
    await clock.advance(SECOND);
    expect(client.connection.state).toBe('connected');
  });

  test('one waits for up to 2 min behind other responses, but only on a congested network', async () => {
    const { clock, client, server } = scriptedClient([]);
    server.script = ({ url }) => url.pathname === '/readyz';
    server.congested = true;
    await clock.advance(2 * MINUTE);
    expect(client.connection.state).toBe('connecting');
    await clock.advance(TIMEOUT_MS + SECOND);
    expect(client.connection.reason).toBe('TimedOut');
  });

  test('where /readyz and the lists that stand in for it are forbidden, the lists are rarely tried', async () => {
    const { clock, server, sent, client } = scriptedClient([]);
    server.script = ({ answer }) => answer(403);
    await clock.advance(15 * MINUTE);
    expect([sent('/nodes').length, client.apiObservation.readiness]).toMatchObject([5, { forbidden: true }]);
  });
});

describe('the server certificate', () => {
  test('costs two handshakes an hour, and one a minute near its end', async () => {
    const { clock, server, client } = scriptedClient([]);
    await clock.advance(HOUR + MINUTE);
    expect(server.handshakes).toBe(3);
    const lasting = server.certificate;
    server.certificate = { from: server.now() - 360 * DAY, to: server.now() + 5 * DAY };
    await clock.advance(30 * MINUTE);
    expect(client.apiObservation.serverCertificate).toEqual(server.certificate);
    server.certificate = lasting;
    await clock.advance(MINUTE);
    expect(client.apiObservation.serverCertificate).toEqual(lasting);
  });

  test.each([
    { error: timedOut('cluster'), state: 'connected' },
    { error: new ConnectionFailure('misconfigured', 'ServerCertificateExpired', 'Expired'), state: 'misconfigured' },
  ])('after a handshake that fails with $error.connection.reason, the cluster is $state', async ({ error, state }) => {
    const { clock, server, client } = scriptedClient([]);
    await clock.advance(MINUTE);
    server.dialError = error;
    await clock.advance(30 * MINUTE);
    expect(client.connection.state).toBe(state);
  });
});

test('Leases that are chosen by label are read at each poll, and dated by the server', async () => {
  const { clock, collections, sent, server } = scriptedClient([{ kind: ANY_LEASES, filter: byLabels('a=b') }]);
  await clock.advance(5 * MINUTE);
  expect(Math.max(...secondsBetween(sent('/leases')))).toBeLessThan(40);
  expect(server.now() - collections[0].objects[0].observedAt).toBeLessThan(40 * SECOND);
});

test('a kind that is too busy to watch is listed every 3 minutes, and is never stale in between', async () => {
  const { clock, collections, sent } = scriptedClient([{ kind: CERTIFICATES }]);
  for (let seconds = 0; seconds < 600; seconds += 5) {
    await clock.advance(5 * SECOND);
    expect(collections[0].gap).toBeUndefined();
  }
  expect(secondsBetween(sent('/certificates'))).toEqual([180, 180, 180]);
  expect(sent('watch')).toEqual([]);
});

test('two kinds at one path each keep their own fields', async () => {
  const kinds = [CERTIFICATES, expectedKind('certificates.cert-manager.io')];
  const { clock, collections } = scriptedClient(kinds.map((kind) => ({ kind })));
  await clock.advance(SECOND);
  expect(collections.map(({ objects }) => 'validTo' in objects[0])).toEqual([true, false]);
});
