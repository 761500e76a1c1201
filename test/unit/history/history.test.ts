import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOST_BYTES } from '../../../electron/history/files.ts';
import { DAY, MINUTE } from '../../../shared/time.ts';
import { cluster, found, unseen } from '../../support/cluster-states.ts';
import { folderWith } from '../../support/files.ts';
import { bytesIn, filesIn, inMinutes, runHistory } from '../../support/history.ts';

const HEALTHY = cluster('prod');
const DEGRADED = cluster('prod', [found('a')]);
const CRITICAL = cluster('prod', [found('a', 'critical')]);
const day = DAY / MINUTE;

test('every gap has its true reason, in this run and after a restart', async () => {
  const folder = folderWith();
  const first = runHistory(folder, 0);
  first.hold(10, HEALTHY);
  first.hold(3, DEGRADED);
  first.stop('quit');
  runHistory(folder, 20).hold(13, HEALTHY);
  const third = runHistory(folder, 40);
  third.hold(1, unseen('prod', 'connecting'));
  third.hold(3, HEALTHY);
  third.skip(60);
  third.hold(2, HEALTHY);
  third.stop('asleep');
  third.skip(4);
  third.hold(2, HEALTHY);
  third.hold(2);
  third.hold(2, unseen('prod', 'paused'));

  const expected = [
    [0, 10, 'healthy'],
    [10, 13, 'degraded'],
    [13, 20, 'quit'],
    [20, 30, 'healthy'],
    [30, 40, 'killed'],
    [40, 41, 'connecting'],
    [41, 43, 'healthy'],
    [43, 104, 'frozen'],
    [104, 106, 'healthy'],
    [106, 110, 'asleep'],
    [110, 112, 'healthy'],
    [112, 114, 'not-in-kubeconfig'],
    [114, 116, 'not-monitored'],
  ];
  expect(await third.timeline()).toEqual(expected);
  expect(third.strip()).toEqual(expected.filter(([, , state]) => state === 'healthy' || state === 'degraded'));
  expect(await runHistory(folder, 116).timeline()).toEqual(expected);
});

test('the last status stops counting when monitoring stops, and that gap goes on through sleep and restarts', async () => {
  const folder = folderWith();
  const first = runHistory(folder, 0);
  first.hold(5, CRITICAL);
  first.hold(5, unseen('prod', 'paused'));
  first.stop('asleep');
  const second = runHistory(folder, 3 * day);
  second.hold(5, unseen('prod', 'paused'));
  expect(await second.timeline()).toEqual([
    [0, 5, 'critical'],
    [5, 3 * day + 5, 'not-monitored'],
  ]);
});

test('a second failure during a first gets an entry, and so does the end of the first', async () => {
  const folder = folderWith();
  const app = runHistory(folder, 0);
  app.hold(2, cluster('prod', [found('a')]));
  app.hold(2, cluster('prod', [found('a'), found('b')]));
  app.hold(2, cluster('prod', [found('b')]));
  for (const run of [app, runHistory(folder, 10)]) {
    const entries = (await run.entries()).slice(0, 3);
    expect(entries.map(({ summary, findings }) => [summary, findings.map(({ name }) => name)])).toEqual([
      ['a is not ready', ['a']],
      ['a is not ready', ['a', 'b']],
      ['b is not ready', ['b']],
    ]);
  }
  expect(app.strip()).toEqual([[0, 6, 'degraded']]);
});

test('a new reason for being unknown gets an entry, and a new number in a message does not', async () => {
  const app = runHistory(folderWith(), 0);
  for (const summary of ['No answer in 10 s', 'No answer in 20 s', 'The token has expired'])
    app.hold(2, unseen('prod', 'unreachable', { summary }));
  expect((await app.entries()).map(({ summary }) => summary)).toEqual(['No answer in 10 s', 'The token has expired']);
});

test('a thousand failed nodes do not hide one failed workload', async () => {
  const app = runHistory(folderWith(), 0);
  const nodes = Array.from({ length: 1000 }, (_, index) => found(`n${index}`, 'critical'));
  app.hold(1, cluster('prod', [...nodes, found('shop', 'degraded', 'workloads')]));
  const [{ findings, unlisted }] = await app.entries();
  expect([findings.map(({ name }) => name), unlisted]).toEqual([['n0', 'shop', 'n1', 'n2', 'n3'], 996]);
});

test('a status that lasts for days is one entry; the strip shows a day and the timeline 30', async () => {
  const folder = folderWith();
  const app = runHistory(folder, 0);
  app.hold(3 * day, CRITICAL);
  app.hold(30 * day, DEGRADED);
  app.hold(3 * day, HEALTHY);
  expect(app.strip()).toEqual([[35 * day, 36 * day, 'healthy']]);
  expect(filesIn(folder)).toHaveLength(33);
  expect(await app.timeline()).toEqual([
    [6 * day, 33 * day, 'degraded'],
    [33 * day, 36 * day, 'healthy'],
  ]);
});

test('an open timeline follows later changes', async () => {
  const app = runHistory(folderWith(), 0);
  app.hold(5, HEALTHY);
  const timeline = await app.history.timeline('prod');
  app.hold(5, CRITICAL);
  expect(inMinutes(timeline())).toEqual([
    [5, 10, 'critical'],
    [0, 5, 'healthy'],
  ]);
});

test('what is read back is what was shown, with no time left out, for any names, changes and sleeps', async () => {
  const names = ['a', 'a"', '__proto__', '"context":"a"\n'];
  const state = fc.constantFrom(
    (name) => cluster(name),
    (name) => cluster(name, [found('"context":"a"')]),
    (name) => unseen(name),
    (name) => unseen(name, 'paused'),
    (name) => unseen(name, 'connecting'),
  );
  const step = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.subarray(names), state, fc.nat(4));
  await fc.assert(
    fc.asyncProperty(fc.array(step), async (steps) => {
      const folder = folderWith();
      const app = runHistory(folder, 0);
      for (const [minutes, present, make, asleep] of steps) {
        app.hold(minutes, ...present.map(make));
        if (asleep === 4) app.stop('asleep');
        app.skip(asleep);
      }
      app.stop();
      const again = runHistory(folder, app.skip(1));
      for (const name of names) {
        const timeline = await again.timeline(name);
        expect([again.strip(name), timeline]).toEqual([app.strip(name), await app.timeline(name)]);
        expect(timeline.slice(1).map(([from]) => from)).toEqual(timeline.slice(0, -1).map(([, to]) => to));
      }
    }),
    { numRuns: 50 },
  );
});

const fleetOf = (make) => Array.from({ length: 300 }, (_, index) => make(`context-${index}`));

test('300 contexts at rest add a few kilobytes a day', () => {
  const folder = folderWith();
  const app = runHistory(folder, 0);
  const fleet = fleetOf((name) => cluster(name));
  app.hold(1, ...fleet);
  const before = bytesIn(folder);
  app.hold(1400, ...fleet);
  expect(bytesIn(folder) - before).toBeLessThan(10_000);
});

test('a day in which 300 contexts fail in a new way every minute takes a third of the limit at most', async () => {
  const folder = folderWith();
  const app = runHistory(folder, 0);
  const failures = (round, level) =>
    Array.from({ length: 6 }, (_, index) => found(`node-${round}-${index}`, level, 'nodes.ready', 'x'.repeat(500)));
  const rounds = [[], failures(1, 'degraded'), failures(2, 'critical'), failures(3, 'critical')].map((findings) =>
    fleetOf((name) => cluster(name, findings)),
  );
  for (let minute = 0; minute < day - 1; minute++) app.hold(1, ...rounds[minute % rounds.length]);
  expect(bytesIn(folder)).toBeLessThan(MOST_BYTES / 3);
  // Recoveries have waited, and no failure has.
  expect(app.strip('context-7').at(-1)[2]).toBe('critical');
  app.hold(4 * 60, ...rounds[0]);
  expect((await app.timeline('context-7')).at(-1)[2]).toBe('healthy');
}, 60_000);
