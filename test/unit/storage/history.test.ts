import {
  appendFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HistoryFiles, MOST_BYTES } from '../../../electron/history/files.ts';
import { History } from '../../../electron/history/history.ts';
import { DAY, MINUTE } from '../../../shared/time.ts';
import { folderWith } from '../../support/files.ts';

const START = Date.parse('2027-01-04T00:00:00Z');
const time = (minute: number) => START + minute * MINUTE;
const state = (status, context = 'prod', connection = 'connected') => ({
  context,
  status,
  summary: `is ${status}`,
  connection: { state: connection },
});
const inMinutes = (spans) =>
  spans.map(({ from, to, status }) => [(from - START) / MINUTE, (to - START) / MINUTE, status]);

async function run(folder: string, minute: number) {
  const problems: string[] = [];
  const history = await History.open(new HistoryFiles(folder, (problem) => problems.push(problem)), time(minute));
  return {
    history,
    problems,
    /** Reports these states each minute, as the app does. */
    hold(minutes: number, ...states) {
      for (const end = minute + minutes; minute < end; minute++) history.record(states, time(minute));
    },
    skip: (minutes: number) => (minute += minutes),
    quit: () => history.interrupt(time(minute)),
    strip: (context = 'prod') => inMinutes(history.strip(context, time(minute))),
    timeline: async (context = 'prod') =>
      inMinutes((await history.timeline(context, time(minute)))(time(minute))).reverse(),
  };
}
const files = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => path.join(folder, name));

test('changes outlast a restart, with gaps for a quit, a kill, sleep and a pause', async () => {
  const folder = folderWith();
  const first = await run(folder, 0);
  first.hold(10, state('healthy'));
  first.hold(3, state('degraded'));
  first.quit();
  (await run(folder, 20)).hold(13, state('healthy'));
  const third = await run(folder, 40);
  third.hold(1, state('unknown', 'prod', 'connecting'));
  third.hold(3, state('healthy'));
  third.skip(60);
  third.hold(2, state('healthy'));
  third.hold(2, state('unknown', 'prod', 'paused'));

  const expected = [
    [0, 10, 'healthy'],
    [10, 13, 'degraded'],
    [20, 30, 'healthy'],
    [41, 43, 'healthy'],
    [104, 106, 'healthy'],
  ];
  expect(third.strip()).toEqual(expected);
  expect(await third.timeline()).toEqual(expected);
  expect(await (await run(folder, 200)).timeline()).toEqual(expected);
});

test('a status that lasts for days is one entry; the strip shows a day and the timeline 30', async () => {
  const folder = folderWith();
  const app = await run(folder, 0);
  const day = DAY / MINUTE;
  app.hold(2 * day, state('critical'));
  app.hold(30 * day, state('degraded'));
  app.hold(3 * day, state('healthy'));
  expect(app.strip()).toEqual([[34 * day, 35 * day, 'healthy']]);
  await expect.poll(() => files(folder).length).toBeLessThanOrEqual(32);
  expect(await app.timeline()).toEqual([
    [5 * day, 32 * day, 'degraded'],
    [32 * day, 35 * day, 'healthy'],
  ]);
});

test('an open timeline follows later changes', async () => {
  const app = await run(folderWith(), 0);
  app.hold(5, state('healthy'));
  const timeline = await app.history.timeline('prod', time(5));
  app.hold(5, state('critical'));
  expect(inMinutes(timeline(time(10)))).toEqual([
    [5, 10, 'critical'],
    [0, 5, 'healthy'],
  ]);
});

test('what is read back is what was shown, for any names and changes', async () => {
  const names = ['a', 'a"', '__proto__', '"context":"a"\n'];
  const step = fc.tuple(
    fc.integer({ min: 1, max: 9 }),
    fc.subarray(names),
    fc.constantFrom('healthy', 'critical', 'unknown'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step), async (steps) => {
      const folder = folderWith();
      const app = await run(folder, 0);
      for (const [minutes, present, status] of steps) app.hold(minutes, ...present.map((name) => state(status, name)));
      app.quit();
      const again = await run(folder, 1000);
      for (const name of names)
        expect([again.strip(name), await again.timeline(name)]).toEqual([app.strip(name), app.strip(name)]);
    }),
    { numRuns: 30 },
  );
});

test('a file cut short at any byte keeps every whole line, and is not reported', async () => {
  const folder = folderWith();
  const app = await run(folder, 0);
  for (const status of ['healthy', 'degraded', 'critical']) app.hold(1, state(status));
  const [file] = files(folder);
  for (let size = statSync(file).size; size >= 0; size--) {
    truncateSync(file, size);
    const again = await run(folder, 10);
    expect(again.strip()).toHaveLength(Math.max(0, readFileSync(file, 'utf8').split('\n').length - 2));
    expect(again.problems).toEqual([]);
  }
});

test.each([
  ['a spoiled line', (file) => appendFileSync(file, '\0\0\n'), 1],
  [
    'a newer version',
    (file) => writeFileSync(file, readFileSync(file, 'utf8').replace('"version":1', '"version":2')),
    0,
  ],
  ['no line at all', (file) => writeFileSync(file, '\0'.repeat(100)), 0],
])('a file with %s is reported and left as it is', async (_, spoil, readable) => {
  const folder = folderWith();
  (await run(folder, 0)).hold(6, state('healthy'));
  const [file] = files(folder);
  spoil(file);
  const bytes = readFileSync(file);
  const app = await run(folder, 10);
  app.hold(1, state('critical'));
  expect(app.problems).toEqual([expect.stringContaining(`${file} is damaged`)]);
  expect(app.strip()).toHaveLength(readable + 1);
  expect(readFileSync(file)).toEqual(bytes);
});

test('while nothing can be written it says so and goes on, and it stores again once it can', async () => {
  const folder = path.join(folderWith(), 'history');
  const app = await run(folder, 0);
  app.hold(6, state('healthy'));
  renameSync(folder, `${folder}-aside`);
  writeFileSync(folder, '');
  app.hold(2, state('degraded'));
  expect(app.problems).toEqual([expect.stringContaining('History cannot be saved')]);
  rmSync(folder);
  renameSync(`${folder}-aside`, folder);
  app.hold(2, state('critical'));
  app.quit();
  expect(app.strip()).toHaveLength(3);
  expect((await run(folder, 20)).strip()).toEqual([
    [0, 5, 'healthy'],
    [8, 10, 'critical'],
  ]);
});

test('the oldest files go when all together are too large', async () => {
  const folder = folderWith();
  const old = [3, 2].map((days) => path.join(folder, `${START - days * DAY}.jsonl`));
  const app = await run(folder, 0);
  for (const file of old) writeFileSync(file, Buffer.alloc(MOST_BYTES * 0.6));
  app.hold(1, state('healthy'));
  await expect.poll(() => files(folder)).toEqual([old[1], path.join(folder, `${START}.jsonl`)]);
});

test('300 contexts at rest add a few kilobytes a day', async () => {
  const folder = folderWith();
  const app = await run(folder, 0);
  const fleet = Array.from({ length: 300 }, (_, index) => state('healthy', `c${index}`));
  app.hold(1, ...fleet);
  const before = statSync(files(folder)[0]).size;
  app.hold(1400, ...fleet);
  expect(statSync(files(folder)[0]).size - before).toBeLessThan(7000);
});
