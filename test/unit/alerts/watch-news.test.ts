import { expect, test } from 'vitest';
import { ClusterNews } from '../../../electron/cli/watch-news.ts';
import type { ClusterState } from '../../../shared/fleet.ts';
import { HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { onProd, workers } from '../../support/simulated-day.ts';

async function watching(nodes: number) {
  const run = await onProd({}, { nodes });
  const printed: ClusterState[] = [];
  const news = new ClusterNews(run.day.clock, (cluster) => printed.push(cluster));
  run.day.fleet.subscribe(({ clusters }) => news.update(clusters[0]));
  await run.day.pass(10 * MINUTE);
  return { ...run, news, printed, down: () => printed.map((it) => it.nodes!.total - it.nodes!.ready) };
}

test('a spreading outage is printed a few times, promptly when its status changes, and whole in the end', async () => {
  const { day, hold, printed, down } = await watching(500);
  for (let step = 1; step <= 260; step++) await hold([workers(step), SECOND / 4]);
  expect(printed.at(-1)!.status).toBe('critical');
  await day.pass(MINUTE);
  expect(printed.length).toBeLessThanOrEqual(10);
  expect(down().at(-1)).toBe(260);
  await hold([[], SECOND]);
  expect(printed.at(-1)!.status).toBe('healthy');
});

test('a status that keeps changing is soon printed at most four times a minute', async () => {
  const { hold, printed } = await watching(5);
  const flap = async (minutes: number) => {
    for (let round = 0; round < minutes * 30; round++) await hold([workers(1), SECOND], [[], SECOND]);
  };
  await flap(1);
  printed.length = 0;
  await flap(10);
  expect(printed.length).toBeLessThanOrEqual(10 * 4);
  await hold([workers(3), 16 * SECOND]);
  expect(printed.at(-1)!.status).toBe('critical');
});

test('a long update waits in proportion to its length', async () => {
  const { day, hold, down } = await watching(2000);
  await hold([workers(800), SECOND], [workers(801), 15 * SECOND]);
  expect(down()).toEqual([0, 800]);
  await day.pass(10 * SECOND);
  expect(down()).toEqual([0, 800, 801]);
});

test('what is held back is printed at the end, once', async () => {
  const { day, hold, news, down } = await watching(5);
  await hold([workers(1), 100], [workers(2), 100]);
  expect(down()).toEqual([0, 1]);
  news.flush();
  await day.pass(HOUR);
  expect(down()).toEqual([0, 1, 2]);
});
