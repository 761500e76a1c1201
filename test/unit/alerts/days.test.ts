import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ConnectionFailure } from '../../../electron/kube/transport/failure.ts';
import { HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { HOSTILE, HOSTILE_SHOWN } from '../../support/cluster-states.ts';
import { onProd, settledDay, simulatedDay, workers } from '../../support/simulated-day.ts';

const names = (count: number, prefix = 'c') => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const plain = (contexts: string[]) => Object.fromEntries(contexts.map((name) => [name, {}]));
const LOCAL = { server: 'https://127.0.0.1:6443' };
const [HEALTHY, DEGRADED, CRITICAL] = [workers(0), workers(1), workers(3)];
/** Longer than any notification is held back. */
const A_WHILE = 10 * MINUTE;

describe('a day on call', () => {
  test.each(['nodes', 'etcd', 'silence', 'refusal'])('a 5-second blip (%s) gives none', async (blip) => {
    for (let second = 0; second < 30; second += 3) {
      const { day, prod } = await onProd();
      await day.pass(second * SECOND);
      if (blip === 'nodes') prod.nodesDown(...CRITICAL);
      if (blip === 'etcd') prod.failReadiness('etcd');
      if (blip === 'silence') prod.goSilent();
      if (blip === 'refusal') prod.goDown();
      await day.pass(5 * SECOND);
      prod.nodesDown();
      prod.failReadiness();
      prod.comeBack();
      await day.pass(A_WHILE);
      expect(day.titles()).toEqual([]);
    }
  });

  test.each([true, false])(
    'the VPN dropping 12 clusters gives one, and one when it is back (the others are polled at once: %s)',
    async (polls) => {
      const intercept = (fleet) => ({
        state: () => fleet.state(),
        subscribe: (listener) => fleet.subscribe(listener),
        pollAll: () => polls && fleet.pollAll(),
      });
      const day = await settledDay({ ...plain(names(12)), c0: { pinned: true }, kind: LOCAL }, { intercept });
      // Spreads the polls over the interval, as they drift in a long run.
      for (const name of names(12)) {
        day.fleet.recheck(name);
        await day.pass(2.5 * SECOND);
      }
      for (const name of names(12)) day.clusters[name].goSilent();
      await day.pass(A_WHILE);
      expect(day.alerts).toMatchObject([
        { title: 'The status of 12 clusters is unknown', icon: 'unknown', route: { view: 'fleet' } },
      ]);
      for (const name of names(12)) day.clusters[name].comeBack();
      await day.pass(A_WHILE);
      expect(day.titles().slice(1)).toEqual(['The status of 12 clusters is known again']);
    },
  );

  test('one pinned cluster vanishing while the others answer gives one, as critical', async () => {
    const day = await settledDay({ prod: { pinned: true }, ...plain(names(11)) });
    day.clusters.prod.goSilent();
    await day.pass(A_WHILE);
    expect(day.alerts).toMatchObject([{ title: 'prod is unreachable', icon: 'critical', route: { context: 'prod' } }]);
    expect(day.alerts[0].second).toBeLessThanOrEqual(120 + 30 + 10 + 10);
  });

  test('flapping for an hour gives three, the last saying so', async () => {
    const { day, hold } = await onProd();
    for (let round = 0; round < 20; round++) await hold([DEGRADED, MINUTE], [HEALTHY, 2 * MINUTE]);
    await day.pass(2 * HOUR);
    expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered', 'prod is flapping']);
  });

  test('flapping gives at most three at any pace', async () => {
    const seconds = fc.integer({ min: 1, max: 440 });
    const property = fc.asyncProperty(seconds, seconds, async (down, up) => {
      const { day, hold } = await onProd();
      for (let at = 0; at < 3600; at += down + up) await hold([DEGRADED, down * SECOND], [HEALTHY, up * SECOND]);
      await day.pass(A_WHILE);
      expect(day.alerts.length).toBeLessThanOrEqual(3);
    });
    await fc.assert(property, { numRuns: 12 });
  });

  test('a VPN that flaps for an hour gives three for all of its clusters', async () => {
    const day = await settledDay(plain(names(12)));
    for (let round = 0; round < 8; round++) {
      for (const cluster of Object.values(day.clusters)) cluster.goSilent();
      await day.pass(4 * MINUTE);
      for (const cluster of Object.values(day.clusters)) cluster.comeBack();
      await day.pass(4 * MINUTE);
    }
    expect(day.titles()).toEqual([
      'The status of 12 clusters is unknown',
      'The status of 12 clusters is known again',
      '12 clusters are flapping',
    ]);
  });

  test('waking after a night gives one for all that changed, though the VPN takes a minute', async () => {
    const day = simulatedDay(plain(['a', 'b', 'c', 'd']));
    const { a, b, c } = day.clusters;
    for (const cluster of [a, b]) cluster.nodesDown(...DEGRADED);
    await day.pass(2 * MINUTE);
    for (const cluster of Object.values(day.clusters)) cluster.goSilent();
    day.sleep(9 * HOUR);
    a.nodesDown();
    c.nodesDown(...CRITICAL);
    await day.pass(50 * SECOND);
    for (const cluster of Object.values(day.clusters)) cluster.comeBack();
    await day.pass(A_WHILE);
    expect(day.alerts.slice(1)).toMatchObject([
      { title: '1 cluster needs attention', body: 'c is critical: 3 of 5 nodes are not ready\na has recovered' },
    ]);
  });

  test('waking again and again to a slow network gives none', async () => {
    const { day, prod } = await onProd();
    for (let round = 0; round < 5; round++) {
      prod.goSilent();
      day.sleep(HOUR);
      await day.pass(40 * SECOND);
      prod.comeBack();
      await day.pass(4 * MINUTE);
    }
    expect(day.titles()).toEqual([]);
  });

  test('starting with three broken and five long-dead contexts gives one', async () => {
    const day = simulatedDay(plain([...names(5, 'dead'), 'a', 'b', 'c', 'fine']));
    for (const name of names(5, 'dead')) day.clusters[name].goSilent();
    for (const name of ['a', 'b', 'c']) day.clusters[name].nodesDown(...(name === 'b' ? CRITICAL : DEGRADED));
    await day.pass(A_WHILE);
    expect(day.alerts).toMatchObject([{ title: '3 clusters need attention', icon: 'critical' }]);
    expect(day.alerts[0].body.split('\n')).toEqual([
      'b is critical: 3 of 5 nodes are not ready',
      'a is degraded: Node worker-1: down',
      'c is degraded: Node worker-1: down',
    ]);
  });
});

describe('what is news', () => {
  test('a problem waits for confirmSeconds and its recovery for recoverSeconds', async () => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, MINUTE], [HEALTHY, HOUR]);
    expect(day.alerts).toMatchObject([
      {
        second: 130,
        title: 'prod is degraded',
        body: 'Node worker-1: down',
        route: { view: 'cluster', context: 'prod', check: 'nodes.ready' },
      },
      { second: 210, title: 'prod has recovered', icon: 'healthy' },
    ]);
  });

  test('getting worse and a newly failing node are, and easing is not', async () => {
    const { day, hold } = await onProd();
    for (const count of [1, 2, 3, 2, 1]) await hold([workers(count), MINUTE]);
    await day.pass(A_WHILE);
    expect(day.alerts.map(({ title, body }) => [title, ...body.split('\n').slice(0, 2)])).toEqual([
      ['prod is degraded', 'Node worker-1: down'],
      ['prod is degraded', '2 of 5 nodes are not ready', 'Node worker-2: down'],
      ['prod is critical', '3 of 5 nodes are not ready', 'Node worker-1: down'],
    ]);
  });

  test('a moment of critical inside a degraded stretch is not announced as critical', async () => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, 8 * SECOND], [CRITICAL, 4 * SECOND], [DEGRADED, HOUR]);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('findings that follow within the confirmation share its message', async () => {
    const { day, prod, hold } = await onProd();
    await hold([DEGRADED, 6 * SECOND]);
    prod.breakDeployment('kube-system/metrics');
    await day.pass(HOUR);
    expect(day.alerts).toMatchObject([{ title: 'prod is degraded', body: expect.stringContaining('metrics') }]);
  });

  test('a cluster that stays broken under ever new names is announced', async () => {
    const { day, hold } = await onProd({}, { nodes: 30 });
    for (const name of workers(30)) await hold([[name], 4 * SECOND]);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('a relapse that lasts is announced, and one with another cause at once', async () => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, MINUTE], [HEALTHY, MINUTE], [DEGRADED, 9 * MINUTE]);
    expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered', 'prod is degraded']);
    await hold([HEALTHY, HOUR], [DEGRADED, MINUTE], [HEALTHY, MINUTE], [['worker-4'], 11 * SECOND]);
    expect(day.alerts.at(-1)!.body).toBe('Node worker-4: down');
  });

  test('a problem that recovered is news again when it joins a later incident', async () => {
    const { day, hold } = await onProd();
    await hold([CRITICAL, MINUTE], [HEALTHY, MINUTE], [['worker-4'], MINUTE], [CRITICAL, MINUTE]);
    expect(day.titles()).toEqual(['prod is critical', 'prod has recovered', 'prod is degraded', 'prod is critical']);
  });

  test('a flapping cluster that turns critical is announced at once', async () => {
    const { day, hold } = await onProd();
    for (let round = 0; round < 4; round++) await hold([DEGRADED, MINUTE], [HEALTHY, MINUTE]);
    await hold([CRITICAL, 11 * SECOND]);
    expect(day.titles().slice(2)).toEqual(['prod is flapping', 'prod is critical']);
  });

  test('tokens of one sign-in that run out one by one give one', async () => {
    const signIn = { group: 'aws', need: 'AWS sign-in', command: 'aws' };
    const day = await settledDay(plain(names(4)));
    for (const cluster of Object.values(day.clusters)) {
      // A real plugin is a process, which a fake clock cannot wait for.
      cluster.goDown(new ConnectionFailure('sign-in-needed', 'PluginFailed', 'Expired', signIn));
      await day.pass(3 * MINUTE);
    }
    expect(day.titles()).toEqual(['c0 needs AWS sign-in']);
  });

  test('a local cluster that is switched off is none, nor is a quiet one that breaks', async () => {
    const day = await settledDay({ kind: LOCAL, lab: { quiet: true } });
    day.clusters.kind.goDown();
    day.clusters.lab.nodesDown(...CRITICAL);
    await day.pass(A_WHILE);
    expect(day.titles()).toEqual([]);
  });

  test('text from a cluster stays on its own line, with no control character', async () => {
    const { day, prod } = await onProd();
    prod.put(prod.node('worker-1', prod.condition('Ready', 'False', HOSTILE)));
    await day.pass(MINUTE);
    expect(day.alerts[0].body).toBe(`Node worker-1: ${HOSTILE_SHOWN}`);
  });

  test('production is marked, alone and among others', async () => {
    const day = await settledDay({ ...plain(names(4)), shop: { production: true } });
    day.clusters.shop.nodesDown(...DEGRADED);
    await day.pass(MINUTE);
    for (const cluster of Object.values(day.clusters)) cluster.goSilent();
    await day.pass(A_WHILE);
    expect(day.alerts).toMatchObject([
      { title: 'shop (production) is degraded' },
      { title: 'The status of 5 clusters is unknown', body: expect.stringMatching(/^shop \(production\), c0/) },
    ]);
  });
});

describe('a spreading outage', () => {
  test('2,600 of 5,000 nodes failing over 65 s give two, which open with the scale', async () => {
    const { day, hold } = await onProd({}, { nodes: 5000 });
    for (let step = 1; step <= 13; step++) await hold([workers(step * 200), 5 * SECOND]);
    await day.pass(3 * MINUTE);
    expect(day.alerts).toMatchObject([
      { title: 'prod is degraded', body: expect.stringMatching(/^\d00 of 5,000 nodes are not ready\n/) },
      { title: 'prod is critical', body: expect.stringMatching(/^2,600 of 5,000 nodes are not ready\n/) },
    ]);
  });

  test('interrupts at growing intervals, ends on its full size, and starts afresh after a calm', async () => {
    const { day, hold } = await onProd({}, { nodes: 100 });
    for (let count = 1; count <= 40; count++) await hold([workers(count), 30 * SECOND]);
    await day.pass(2 * HOUR);
    const minutesApart = day.alerts.slice(1).map(({ second }, index) => (second - day.alerts[index].second) / 60);
    expect(minutesApart).toEqual([1, 2, 4, 8, 16]);
    expect(day.alerts.at(-1)!.body).toMatch(/^40 of 100 nodes/);
    await hold([workers(41), 30 * SECOND], [workers(42), MINUTE]);
    expect(day.alerts).toHaveLength(8);
  });

  test('of workloads opens with their number', async () => {
    const { day, prod } = await onProd({ namespaces: ['shop'] });
    for (const name of names(6)) prod.breakDeployment(`shop/${name}`);
    await day.pass(MINUTE);
    expect(day.alerts[0].body).toMatch(/^Workloads: 6 problems\nDeployment shop\/c0: .*\n.*\nand 4 more$/);
  });
});

describe('sleep', () => {
  test.each([true, false])('confirms nothing (announced: %s)', async (announced) => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, 5 * SECOND]);
    day.sleep(8 * HOUR, announced);
    await hold([DEGRADED, 6 * SECOND], [HEALTHY, A_WHILE]);
    expect(day.titles()).toEqual([]);
  });

  test.each([true, false])('does not make a known problem news again (announced: %s)', async (announced) => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, MINUTE]);
    day.sleep(8 * HOUR, announced);
    await day.pass(HOUR);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('that nobody announced still gives the network time to return', async () => {
    const { day, prod } = await onProd();
    prod.goDown();
    day.sleep(8 * HOUR, false);
    await day.pass(50 * SECOND);
    prod.comeBack();
    await day.pass(A_WHILE);
    expect(day.titles()).toEqual([]);
  });
});

describe.each([60 * 24 * HOUR, 3 * MINUTE, -20 * MINUTE])('a wall clock that jumps by %d ms', (jump) => {
  test('confirms nothing', async () => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, 2 * SECOND]);
    day.moveWallClock(jump);
    await hold([workers(2), 5 * SECOND], [HEALTHY, A_WHILE]);
    expect(day.titles()).toEqual([]);
  });

  test('neither loses nor repeats a problem or its recovery', async () => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, 2 * SECOND]);
    day.moveWallClock(jump);
    await day.pass(40 * SECOND);
    expect(day.titles()).toEqual(['prod is degraded']);
    day.moveWallClock(-jump);
    await hold([DEGRADED, A_WHILE], [HEALTHY, MINUTE]);
    expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
  });
});
