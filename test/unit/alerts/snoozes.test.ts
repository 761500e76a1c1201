import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openAlertMemory } from '../../../electron/alerts/memory-file.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { folderWith } from '../../support/files.ts';
import { onProd, settledDay, simulatedDay, workers } from '../../support/simulated-day.ts';

const WORKER = 'Node//worker-1';
const [HEALTHY, DEGRADED, CRITICAL] = [workers(0), workers(1), workers(3)];

/** worker-1 is down, and is snoozed before it has been announced. */
async function snoozed(length, finding?: string) {
  const run = await onProd();
  await run.hold([DEGRADED, SECOND]);
  run.day.snooze('prod', length, finding);
  return run;
}

describe.each([undefined, WORKER])('a snooze of %s', (finding) => {
  test('for an hour ends with a reminder', async () => {
    const { day, hold } = await onProd();
    await hold([DEGRADED, MINUTE]);
    day.snooze('prod', 'hour', finding);
    await day.pass(59 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded']);
    await day.pass(2 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded', 'prod is degraded']);
    expect(day.memory.value.snoozes).toEqual([]);
  });

  test('"until it changes" outlasts an unknown status, and ends when it gets worse', async () => {
    const { day, prod, hold } = await snoozed('level-change', finding);
    await day.pass(2 * HOUR);
    prod.goSilent();
    await day.pass(10 * MINUTE);
    prod.comeBack();
    await day.pass(HOUR);
    expect(day.titles()).toEqual(['The status of prod is unknown', 'The status of prod is known again']);
    await hold([CRITICAL, MINUTE]);
    expect(day.titles().at(-1)).toBe('prod is critical');
    expect(day.memory.value.snoozes).toEqual([]);
  });

  test('"until it changes" outlasts a moment of another level, but not a lasting recovery', async () => {
    const { day, hold } = await snoozed('level-change', finding);
    await hold([HEALTHY, SECOND], [DEGRADED, MINUTE], [CRITICAL, 2 * SECOND], [DEGRADED, 10 * MINUTE]);
    expect(day.titles()).toEqual([]);
    await hold([HEALTHY, 6 * MINUTE], [DEGRADED, MINUTE]);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('"until it changes" does not hide another problem', async () => {
    const { day, prod } = await snoozed('level-change', finding);
    await day.pass(MINUTE);
    prod.breakDeployment('kube-system/metrics');
    await day.pass(MINUTE);
    expect(day.alerts.map(({ body }) => body)).toEqual([expect.stringMatching(/^Deployment kube-system\/metrics.*$/)]);
    expect(day.ranked('prod').rank).toBe('degraded');
  });

  test.each(['hour', 'level-change'] as const)(
    '(%s) covers both contexts of a cluster, and ends from either',
    async (length) => {
      const day = await settledDay({ admin: { cluster: 'one' }, viewer: { cluster: 'one' } });
      day.clusters.one.nodesDown(...DEGRADED);
      await day.pass(MINUTE);
      day.snooze('admin', length, finding);
      await day.pass(10 * MINUTE);
      day.configure('admin', { monitor: 'off' });
      await day.restart();
      await day.pass(10 * MINUTE);
      expect(day.titles()).toEqual(['admin is degraded']);
      day.runner.unsnooze({ context: 'viewer', finding });
      await day.pass(MINUTE);
      expect(day.titles()).toEqual(['admin is degraded', 'viewer is degraded']);
    },
  );

  describe('"until it changes", beside a context that signed out during an earlier outage,', () => {
    async function adminSignedOut(nodesDown: string[], admin = {}) {
      const day = await settledDay({ admin: { cluster: 'one', ...admin }, viewer: { cluster: 'one' } });
      const { one } = day.clusters;
      const hold = (nodes: string[], ms: number) => (one.nodesDown(...nodes), day.pass(ms));
      await hold(nodesDown, MINUTE);
      one.refuse(({ user }) => (user === 'admin' ? 401 : undefined));
      await day.pass(2 * MINUTE);
      return { day, hold };
    }

    test.each([
      ['ends with the recovery', {}, 0],
      ['holds if only that context could see it all', { namespaces: ['shop'] }, 1],
    ])('%s', async (_, admin, left) => {
      const { day, hold } = await adminSignedOut(DEGRADED, admin);
      day.snooze('viewer', 'level-change', finding);
      await hold(HEALTHY, 6 * MINUTE);
      expect(day.memory.value.snoozes).toHaveLength(left);
    });

    test('ends when it gets worse', async () => {
      const { day, hold } = await adminSignedOut(CRITICAL);
      await hold(DEGRADED, MINUTE);
      day.snooze('viewer', 'level-change', finding);
      await hold(CRITICAL, MINUTE);
      expect(day.memory.value.snoozes).toEqual([]);
    });
  });

  test('does not cover another cluster at the same URL', async () => {
    const server = 'https://teleport.test';
    const day = await settledDay({ staging: { server }, prod: { server } });
    day.snooze('staging', 'hour', finding);
    for (const cluster of Object.values(day.clusters)) cluster.nodesDown(...DEGRADED);
    await day.pass(MINUTE);
    expect(day.titles()).toEqual(['prod is degraded']);
  });
});

test('a snoozed finding does not hide another, and is not named with it', async () => {
  const { day, hold } = await snoozed('tomorrow', WORKER);
  await hold([workers(2), MINUTE]);
  expect(day.alerts.map(({ body }) => body)).toEqual(['Node worker-2: down']);
});

test('a snooze holds when another check reports its finding', async () => {
  const { day, prod } = await onProd({ namespaces: ['kube-system'] });
  prod.breakDeployment('kube-system/metrics');
  await day.pass(SECOND);
  const [before] = day.ranked('prod').findings;
  day.snooze('prod', 'level-change', before.key);
  day.configure('prod', { ignore: [before.check] });
  await day.pass(10 * MINUTE);
  expect(day.ranked('prod').cluster.status).toBe('degraded');
  expect(day.titles()).toEqual([]);
});

test('an unknown status that is snoozed "until it changes" is announced the next time', async () => {
  const { day, prod } = await onProd();
  prod.goDown();
  await day.pass(5 * SECOND);
  day.snooze('prod', 'level-change');
  await day.pass(HOUR);
  prod.comeBack();
  await day.pass(10 * MINUTE);
  expect(day.titles()).toEqual([]);
  prod.goDown();
  await day.pass(MINUTE);
  expect(day.titles()).toEqual(['The status of prod is unknown']);
});

test.each([
  ['covers the contexts that are unknown with it', true, []],
  ['does not hide that a context which still answered is lost too', false, ['The status of viewer is unknown']],
])('the snooze of an unknown status %s', async (_, together, titles) => {
  const day = await settledDay({ admin: { cluster: 'one' }, viewer: { cluster: 'one' } });
  const { one } = day.clusters;
  if (together) one.goDown();
  else one.refuse(({ user }) => (user === 'admin' ? 401 : undefined));
  await day.pass(2 * MINUTE);
  day.snooze('admin', 'level-change');
  one.goDown();
  await day.restart(2 * HOUR);
  await day.pass(5 * MINUTE);
  expect(day.titles().slice(1)).toEqual(titles);
});

describe('a snooze for an hour', () => {
  test('is not ended by a clock that is 60 days ahead for 40 s', async () => {
    const { day } = await snoozed('hour');
    day.moveWallClock(60 * DAY);
    await day.pass(40 * SECOND);
    day.runner.look();
    expect(day.ranked('prod').snoozes).toHaveLength(1);
    day.moveWallClock(-60 * DAY);
    await day.pass(50 * MINUTE);
    expect(day.titles()).toEqual([]);
  });

  test.each([false, true])('holds again when a clock is put right after 20 minutes (restart: %s)', async (restart) => {
    const { day } = await snoozed('hour');
    day.moveWallClock(60 * DAY);
    if (restart) await day.restart();
    await day.pass(20 * MINUTE);
    day.moveWallClock(-60 * DAY);
    await day.pass(2 * MINUTE);
    expect(day.ranked('prod').snoozes).toHaveLength(1);
  });

  test('lasts an hour though the clock is set back', async () => {
    const { day } = await snoozed('hour');
    day.moveWallClock(-DAY);
    await day.pass(61 * MINUTE);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test.each([
    [true, MINUTE],
    [false, 12 * MINUTE],
  ])('ends during a night of sleep (announced: %s)', async (announced, withinMs) => {
    const { day } = await snoozed('hour');
    day.sleep(8 * HOUR, announced);
    await day.pass(withinMs);
    expect(day.titles()).toEqual(['prod is degraded']);
  });
});

test('a pause is silent, and ends with one message for what is wrong by then', async () => {
  const day = await settledDay({ a: {}, b: {} });
  day.clusters.a.nodesDown(...DEGRADED);
  await day.pass(MINUTE);
  day.runner.setPaused(true);
  day.clusters.b.nodesDown(...DEGRADED);
  await day.restart();
  await day.pass(10 * MINUTE);
  expect(day.titles()).toEqual(['a is degraded']);
  day.runner.setPaused(false);
  await day.pass(10 * MINUTE);
  expect(day.titles()).toEqual(['a is degraded', '2 clusters need attention']);
});

describe('the alerts.json that release 0.1.0 wrote', () => {
  function opener() {
    const folder = folderWith();
    const fixture = path.join(import.meta.dirname, '../../fixtures/release-0.1.0/alerts.json');
    copyFileSync(fixture, path.join(folder, 'alerts.json'));
    return () => openAlertMemory(folder, expect.fail);
  }

  test('opens whole, and again after it has been saved', () => {
    const open = opener();
    const memory = open();
    expect(memory.value).toMatchObject({
      paused: true,
      seen: [
        ['prod', expect.any(Number)],
        ['lab', expect.any(Number)],
      ],
      snoozes: [
        { context: 'prod', finding: WORKER, level: 'degraded' },
        { context: 'prod', finding: 'Node:scheduling//worker-2', until: expect.any(Number) },
        { context: 'prod', finding: 'Node:expected//worker-9', level: 'degraded' },
        { context: 'prod', finding: 'Node:surplus//worker-3', level: 'degraded' },
        { context: 'prod', finding: 'Machine/shoot/m-1', level: 'degraded' },
        { context: 'prod', finding: 'Deployment/shop/cart', level: 'degraded' },
        { context: 'lab', level: 'degraded' },
      ],
    });
    memory.save(memory.value);
    expect(open().value).toEqual(memory.value);
  });

  test('still silences what it did, and nothing new', async () => {
    const contexts = { prod: { namespaces: ['shop'], expect: { nodes: [...workers(5), 'worker-9'] } }, lab: {} };
    const day = simulatedDay(contexts, { openMemory: opener() });
    const { prod, lab } = day.clusters;
    for (const cluster of [prod, lab]) cluster.nodesDown(...DEGRADED);
    prod.breakDeployment('shop/cart');
    day.runner.setPaused(false);
    await day.pass(10 * MINUTE);
    expect(day.titles()).toEqual([]);
    lab.breakDeployment('kube-system/metrics');
    await day.pass(MINUTE);
    expect(day.titles()).toEqual(['lab is degraded']);
  });
});
