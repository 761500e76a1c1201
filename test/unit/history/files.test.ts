import {
  appendFileSync,
  cpSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { HistoryFiles, MOST_BYTES } from '../../../electron/history/files.ts';
import { History } from '../../../electron/history/history.ts';
import { DAY } from '../../../shared/time.ts';
import { cluster, found } from '../../support/cluster-states.ts';
import { folderWith } from '../../support/files.ts';
import { filesIn, runHistory, START } from '../../support/history.ts';

const HEALTHY = cluster('prod');
const DEGRADED = cluster('prod', [found('a')]);
const CRITICAL = cluster('prod', [found('a', 'critical')]);

test('the history that release 0.1.0 wrote opens whole, and new entries follow it', async () => {
  const folder = folderWith();
  cpSync(path.join(import.meta.dirname, '../../fixtures/release-0.1.0/history'), folder, { recursive: true });
  const now = { wallTime: 1799073000000, uptime: 0 };
  const history = History.open(new HistoryFiles(folder, expect.fail), () => now);
  history.record([CRITICAL, cluster('dead')]);

  const entries = (await history.timeline('prod'))().reverse();
  // What the release itself showed for these files: a failure, a sleep, monitoring off and on, a quit and a SIGTERM.
  expect(entries.filter(({ status }) => status !== 'gap').map(({ from, to, summary }) => [from, to, summary])).toEqual([
    [1799072919428, 1799072921185, 'All 2 nodes are ready'],
    [1799072921185, 1799072922764, 'worker-2: Low on disk space'],
    [1799072925881, 1799072927509, 'All 2 nodes are ready'],
    [1799072929811, 1799072931483, 'All 2 nodes are ready'],
    [1799072932680, 1799072934356, 'All 2 nodes are ready'],
    [1799072934356, 1799072934356, 'worker-2: Low on disk space'],
    [now.wallTime, now.wallTime, 'a is not ready'],
  ]);
  expect(entries.flatMap(({ reason }) => reason ?? [])).toEqual(Array(4).fill('not-recorded'));
  expect(history.strip('dead', now.wallTime).map(({ status }) => status)).toEqual([
    ...Array(3).fill('unknown'),
    'healthy',
  ]);
});

test('a file cut short at any byte keeps every whole line, and is not reported', () => {
  const folder = folderWith();
  const app = runHistory(folder, 0);
  for (const state of [HEALTHY, DEGRADED, CRITICAL]) app.hold(1, state);
  const [file] = filesIn(folder);
  for (let size = statSync(file).size; size >= 0; size--) {
    truncateSync(file, size);
    const again = runHistory(folder, 10);
    expect(again.strip()).toHaveLength(Math.max(0, readFileSync(file, 'utf8').split('\n').length - 2));
    expect(again.problems).toEqual([]);
  }
});

test.each([
  ['a spoiled line', (file) => appendFileSync(file, '\0\0\n'), 1],
  ['a newer version', (file) => writeFileSync(file, readFileSync(file, 'utf8').replace(':2}', ':3}')), 0],
  ['no line at all', (file) => writeFileSync(file, '\0'.repeat(100)), 0],
])('a file with %s is reported and left as it is', (_, spoil, readable) => {
  const folder = folderWith();
  runHistory(folder, 0).hold(6, HEALTHY);
  const [file] = filesIn(folder);
  spoil(file);
  const bytes = readFileSync(file);
  const app = runHistory(folder, 10);
  app.hold(1, CRITICAL);
  expect(app.problems).toEqual([expect.stringContaining(`${file} is damaged`)]);
  expect(app.strip()).toHaveLength(readable + 1);
  expect(readFileSync(file)).toEqual(bytes);
});

test('a record of a type that this version does not know is passed over in silence', () => {
  const folder = folderWith();
  runHistory(folder, 0).hold(1, HEALTHY);
  appendFileSync(filesIn(folder)[0], '{"type":"finding","at":120000,"context":"prod","id":"Node//a"}\n');
  const app = runHistory(folder, 10);
  expect([app.strip(), app.problems]).toEqual([[[0, 2, 'healthy']], []]);
});

test('while nothing can be written it says so and goes on, and it stores again once it can', async () => {
  const folder = path.join(folderWith(), 'history');
  const app = runHistory(folder, 0);
  app.hold(6, HEALTHY);
  renameSync(folder, `${folder}-aside`);
  writeFileSync(folder, '');
  app.hold(2, DEGRADED);
  expect(app.problems).toEqual([expect.stringContaining('History cannot be saved')]);
  rmSync(folder);
  renameSync(`${folder}-aside`, folder);
  app.hold(2, CRITICAL);
  app.stop();
  expect(app.strip()).toHaveLength(3);
  expect(await runHistory(folder, 20).timeline()).toEqual([
    [0, 5, 'healthy'],
    [5, 8, 'not-saved'],
    [8, 10, 'critical'],
    [10, 20, 'quit'],
  ]);
});

test('deleting the files while the app runs leaves no damaged one', () => {
  const folder = folderWith();
  const app = runHistory(folder, 0);
  app.hold(1, HEALTHY);
  rmSync(filesIn(folder)[0]);
  app.hold(1, CRITICAL);
  app.stop();
  const again = runHistory(folder, 10);
  expect([again.strip(), again.problems]).toEqual([[[1, 2, 'critical']], []]);
});

test('the oldest files go when all together are too large', () => {
  const folder = folderWith();
  const old = [3, 2].map((days) => path.join(folder, `${START - days * DAY}.jsonl`));
  const app = runHistory(folder, 0);
  for (const file of old) writeFileSync(file, Buffer.alloc(MOST_BYTES * 0.6));
  app.hold(1, HEALTHY);
  expect(filesIn(folder)).toEqual([old[1], path.join(folder, `${START}.jsonl`)]);
});
