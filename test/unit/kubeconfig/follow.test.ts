import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { KubeconfigFeed } from '../../../electron/kubeconfig/follow.ts';
import type { Kubeconfig } from '../../../electron/kubeconfig/reader.ts';
import { folderWith } from '../../support/files.ts';
import { kubeconfigText } from '../../support/kubeconfig.ts';

const config = (name: string) => kubeconfigText({ [name]: { cluster: { server: 'https://127.0.0.1:1' } } });

async function follow() {
  const folder = folderWith({
    config: config('a'),
    single: config('b'),
    'more/one': config('c'),
    'more/two': config('d'),
  });
  const at = (name: string) => path.join(folder, name);
  const locations = { merged: [at('config')], extra: [at('single'), at('more')] };
  // Time passes only when a test says so. The feed has one timer at most.
  const time = { now: 0, due: Infinity, run: () => {} };
  const clock = {
    now: () => time.now,
    wallTime: () => time.now,
    after(ms: number, run: () => void) {
      Object.assign(time, { due: time.now + ms, run });
      return { restart: () => undefined, cancel: () => void (time.due = Infinity) };
    },
    advance: (ms: number) => (time.now += ms) >= time.due && time.run(),
  };
  const delivered: Kubeconfig[] = [];
  const feed = new KubeconfigFeed(
    () => locations,
    (kubeconfig) => delivered.push(kubeconfig),
    clock,
  );
  onTestFinished(() => feed.close());
  await feed.reload();
  const summaries = () =>
    delivered.map(({ contexts, current, problems }) =>
      [contexts.map(({ name }) => name).join(''), current, problems.length].join(),
    );
  return { at, locations, clock, feed, summaries };
}

const FILES = [
  ['config', 'bcd,,0'],
  ['single', 'acd,a,1'],
  ['more/one', 'abd,a,0'],
  ['more', 'ab,a,1'],
];

test.each(FILES)('short absences of %s change nothing', async (name) => {
  const { at, clock, feed, summaries } = await follow();
  for (let absence = 0; absence < 3; absence++) {
    renameSync(at(name), at('away'));
    await feed.reload();
    clock.advance(4000);
    await feed.reload();
    renameSync(at('away'), at(name));
    await feed.reload();
  }
  expect(new Set(summaries())).toEqual(new Set(['abcd,a,0']));
});

test.each(FILES)('if %s stays missing, its contexts go', async (name, left) => {
  const { at, clock, feed, summaries } = await follow();
  renameSync(at(name), at('away'));
  // Once the watch has reported it, only the clock can cause another read.
  const before = summaries().length;
  await expect.poll(() => summaries().length).toBeGreaterThan(before);
  await feed.reload();
  clock.advance(5000);
  await expect.poll(() => summaries().at(-1)).toBe(left);
});

test('a file that becomes a folder gives way to the files in it', async () => {
  const { at, clock, feed, summaries } = await follow();
  rmSync(at('single'));
  renameSync(folderWith({ inner: config('e') }), at('single'));
  await feed.reload();
  clock.advance(5000);
  await feed.reload();
  expect(summaries().at(-1)).toBe('aecd,a,0');
});

test('a location that is taken out of the settings goes at once', async () => {
  const { locations, feed, summaries } = await follow();
  locations.extra = [];
  await feed.reload();
  expect(summaries().at(-1)).toBe('a,a,0');
});
