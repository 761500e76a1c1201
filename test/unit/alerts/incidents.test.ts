/** Which cluster a notification is about, what counts as a recovery, and what outlasts a restart. */
import { describe, expect, test } from 'vitest';
import { openAlertMemory } from '../../../electron/alerts/memory-file.ts';
import type { ContextSettings } from '../../../shared/settings.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { folderWith } from '../../support/files.ts';
import { onProd, settledDay, simulatedDay, type SimulatedCluster } from '../../support/simulated-day.ts';

const GATEWAY = { server: 'https://teleport.test' };
const PAIR = { admin: { cluster: 'one' }, viewer: { cluster: 'one' } };
const refuseNodes = (status: number) => (cluster: SimulatedCluster) =>
  cluster.refuse(({ resource }) => (resource === 'nodes' ? status : undefined));

describe('an incident belongs to a cluster', () => {
  test.each([false, true])('the same failure in two at one URL is announced for each (old: %s)', async (old) => {
    const day = await settledDay({ staging: GATEWAY, prod: GATEWAY }, { old });
    for (const cluster of Object.values(day.clusters)) {
      cluster.nodesDown('worker-1');
      await day.pass(MINUTE);
    }
    day.clusters.staging.nodesDown();
    await day.pass(MINUTE);
    expect(day.titles()).toEqual(['staging is degraded', 'prod is degraded', 'staging has recovered']);
  });

  test('a pinned one is critical when it is unreachable while another at its URL answers', async () => {
    const day = await settledDay({ staging: GATEWAY, prod: { ...GATEWAY, pinned: true } });
    day.clusters.prod.goDown();
    await day.pass(2 * MINUTE);
    expect(day.titles()).toEqual(['prod is unreachable']);
  });

  test('its contexts share it', async () => {
    const day = await settledDay(PAIR);
    const { one } = day.clusters;
    for (const step of [() => one.nodesDown('worker-1'), one.nodesDown, one.goSilent, one.comeBack]) {
      step();
      await day.pass(3 * MINUTE);
    }
    expect(day.titles()).toEqual([
      'admin is degraded',
      'admin has recovered',
      'The status of admin is unknown',
      'The status of admin is known again',
    ]);
  });

  test('it is marked as production if any of its contexts is', async () => {
    const day = await settledDay({ ...PAIR, admin: { cluster: 'one', production: true, monitor: 'reachability' } });
    day.clusters.one.nodesDown('worker-1');
    await day.pass(MINUTE);
    expect(day.titles()).toEqual(['viewer (production) is degraded']);
  });

  test('it goes on when the cluster first says which it is', async () => {
    const day = simulatedDay(PAIR);
    const { one } = day.clusters;
    one.nodesDown('worker-1');
    one.refuse(({ path }) => (path === '/readyz' ? 429 : undefined));
    await day.pass(2 * MINUTE);
    expect(day.ranked('admin').cluster.clusterId).toBeUndefined();
    one.refuse();
    await day.pass(10 * MINUTE);
    one.nodesDown();
    await day.pass(MINUTE);
    expect(day.titles()).toEqual(['2 clusters need attention', 'admin has recovered']);
  });

  test('a context that is signed out does not hold back the recovery that another sees', async () => {
    const day = await settledDay(PAIR);
    const { one } = day.clusters;
    const signOut = () => one.refuse(({ user }) => (user === 'admin' ? 401 : undefined));
    for (const step of [() => one.nodesDown('worker-1'), signOut, one.nodesDown]) {
      step();
      await day.pass(3 * MINUTE);
    }
    expect(day.titles()).toEqual(['admin is degraded', expect.stringContaining('admin'), 'viewer has recovered']);
  });

  test.each([SECOND, 10 * MINUTE])('a context that vanishes for %d ms does not repeat it', async (ms) => {
    const { day, hold } = await onProd();
    await hold([['worker-1'], MINUTE]);
    day.hideContexts('prod');
    await day.pass(ms);
    day.hideContexts();
    await hold([['worker-1'], 10 * MINUTE], [[], MINUTE]);
    expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
  });
});

describe('what is no recovery', () => {
  const leaving = (prod: SimulatedCluster) =>
    prod.put(prod.node('worker-1', prod.condition('Ready', 'False'), { spec: { unschedulable: true } }));

  test.each([
    ['an unknown status', (prod) => prod.goSilent(), 2 * HOUR, ['The status of prod is unknown']],
    ['a check that cannot read', refuseNodes(500), 2 * HOUR, []],
    ['a fresh grace period', leaving, 10 * MINUTE, []],
  ])('%s', async (_, change, ms, between) => {
    const { day, prod, hold } = await onProd();
    await hold([['worker-1'], MINUTE]);
    change(prod);
    await day.pass(ms);
    prod.comeBack();
    prod.refuse();
    await hold([['worker-1'], HOUR], [[], HOUR]);
    expect(day.titles()).toEqual(['prod is degraded', ...between, 'prod has recovered']);
  });

  test.each([0, 10 * MINUTE])('a permission that is taken away for good, %d ms before a long sleep', async (ms) => {
    const { day, prod, hold } = await onProd();
    await hold([['worker-1'], MINUTE]);
    refuseNodes(403)(prod);
    if (ms > 0) await day.pass(ms);
    day.sleep(2 * DAY);
    await day.pass(10 * MINUTE);
    expect(day.ranked('prod').cluster.status).toBe('healthy');
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('a confined user who moves their context to another namespace', async () => {
    const { day, prod } = await onProd();
    prod.refuse(({ resource, namespace }) => (resource && !['shop', 'blog'].includes(namespace!) ? 403 : undefined));
    prod.breakDeployment('shop/cart');
    prod.fixDeployment('blog/web');
    await day.restart();
    for (const namespace of ['shop', 'blog']) {
      day.setNamespace('prod', namespace);
      await day.pass(5 * MINUTE);
    }
    expect(day.ranked('prod').cluster.status).toBe('healthy');
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  describe.each<Partial<ContextSettings>>([
    { ignore: ['workloads'] },
    { namespaces: [] },
    { monitor: 'reachability' },
    { monitor: 'off' },
    { quiet: true },
  ])('%j', (change) => {
    const WATCHING = { namespaces: ['shop'], ignore: [], monitor: 'full', quiet: false } satisfies typeof change;

    test('and undoing it announces the problem again', async () => {
      const { day, prod } = await onProd(WATCHING);
      prod.breakDeployment('shop/cart');
      for (const settings of [WATCHING, change, WATCHING]) {
        day.configure('prod', settings);
        await day.pass(2 * MINUTE);
      }
      expect(day.titles()).toEqual(['prod is degraded', 'prod is degraded']);
    });

    test('while there is no connection', async () => {
      const { day, prod } = await onProd(WATCHING);
      prod.breakDeployment('shop/cart');
      for (const step of [prod.comeBack, prod.goDown, () => day.configure('prod', change), prod.comeBack]) {
        step();
        await day.pass(2 * MINUTE);
      }
      expect(day.titles().join()).not.toContain('recovered');
    });
  });

  test('the context that never broke', async () => {
    const day = await settledDay({ ...PAIR, viewer: { cluster: 'one', namespaces: ['shop'] } });
    const { one } = day.clusters;
    const steps = [() => one.breakDeployment('shop/cart'), () => one.fixDeployment('shop/cart')];
    for (const step of [...steps, () => one.breakDeployment('shop/pay'), () => day.hideContexts('viewer')]) {
      step();
      await day.pass(2 * MINUTE);
    }
    await day.pass(2 * HOUR);
    expect(day.titles()).toEqual(['viewer is degraded', 'viewer has recovered', 'viewer is degraded']);
  });

  test('the end of one problem while a snoozed one goes on', async () => {
    const { day, hold } = await onProd();
    await hold([['worker-1', 'worker-2'], MINUTE]);
    day.snooze('prod', 'hour', 'Node//worker-1');
    await hold([['worker-1'], 10 * MINUTE]);
    expect(day.titles()).toEqual(['prod is degraded']);
  });
});

test('a recovery is announced though its check never had every permission', async () => {
  const day = simulatedDay({ prod: { namespaces: ['shop'] } });
  const { prod } = day.clusters;
  prod.refuse(({ resource }) => (resource === 'statefulsets' ? 403 : undefined));
  prod.breakDeployment('shop/cart');
  await day.pass(2 * MINUTE);
  prod.fixDeployment('shop/cart');
  await day.restart();
  await day.pass(2 * MINUTE);
  expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
});

test('each outage is announced to a user with no rights, whose cluster is unknown in between', async () => {
  const day = simulatedDay({ prod: {} });
  const { prod } = day.clusters;
  prod.refuse(({ resource }) => resource && 403);
  for (const failing of [['etcd'], [], ['etcd'], []]) {
    prod.failReadiness(...failing);
    await day.pass(35 * MINUTE);
  }
  const outage = ['prod is critical', 'The status of prod is unknown'];
  expect(day.titles()).toEqual([...outage, ...outage]);
});

describe('a finding that is only kept from before sleep', () => {
  /** The snooze ends overnight, so the finding would be announced again. */
  async function wakeWithUnreadNodes() {
    const run = await onProd();
    await run.hold([['worker-1'], MINUTE]);
    run.day.snooze('prod', 'hour');
    refuseNodes(500)(run.prod);
    run.prod.nodesDown();
    run.day.sleep(8 * HOUR);
    return run;
  }

  test('is not announced if it is soon seen to have ended', async () => {
    const { day, prod } = await wakeWithUnreadNodes();
    await day.pass(40 * SECOND);
    prod.refuse();
    await day.pass(10 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('is announced as old if it still cannot be read', async () => {
    const { day } = await wakeWithUnreadNodes();
    await day.pass(10 * MINUTE);
    expect(day.alerts.map(({ body }) => body)).toEqual(['Node worker-1: down', 'When last read: Node worker-1: down']);
  });
});

describe('a restart', () => {
  async function announcedOutage() {
    const folder = folderWith();
    const run = await onProd({}, { openMemory: () => openAlertMemory(folder, expect.fail) });
    await run.hold([['worker-1'], MINUTE]);
    return run;
  }

  test.each([0, 3 * HOUR])('%d ms into an outage neither repeats it nor loses its recovery', async (ms) => {
    const { day, hold } = await announcedOutage();
    await day.pass(ms);
    await day.restart();
    await hold([['worker-1'], 10 * MINUTE], [[], MINUTE]);
    expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
  });

  test('after a kill does not repeat it either', async () => {
    const { day } = await announcedOutage();
    await day.pass(3 * HOUR);
    day.runner.sleep();
    day.fleet.close();
    day.start();
    await day.pass(10 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('announces a recovery that came in between', async () => {
    const { day, prod } = await announcedOutage();
    prod.nodesDown();
    await day.restart(20 * MINUTE);
    await day.pass(2 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
  });

  test('does not repeat that a status is unknown', async () => {
    const { day, prod } = await announcedOutage();
    prod.goDown();
    await day.pass(2 * MINUTE);
    await day.restart();
    await day.pass(10 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded', 'The status of prod is unknown']);
  });

  test('after more than an hour sums up what is wrong in one', async () => {
    const day = await settledDay({ a: {}, b: {} });
    day.clusters.a.nodesDown('worker-1');
    await day.pass(MINUTE);
    day.clusters.b.nodesDown('worker-1');
    await day.restart(61 * MINUTE);
    await day.pass(10 * MINUTE);
    expect(day.titles()).toEqual(['a is degraded', '2 clusters need attention']);
  });
});
