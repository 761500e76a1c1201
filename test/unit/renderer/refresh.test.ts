import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { keepRefreshing } from '../../../renderer/cluster/refresh.ts';
import { MINUTE, SECOND } from '../../../shared/time.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

async function secondsOfReads(answer: () => Promise<boolean>) {
  const seconds: number[] = [];
  const stop = keepRefreshing(() => {
    seconds.push(Date.now() / SECOND);
    return answer();
  });
  await vi.advanceTimersByTimeAsync(MINUTE);
  stop();
  await vi.advanceTimersByTimeAsync(10 * MINUTE);
  return seconds;
}

test('reads come soon at first, then four a minute, and end when stopped', async () => {
  expect(await secondsOfReads(async () => true)).toEqual([0, 3, 9, 21, 36, 51]);
});

test('a read that fails is tried once a minute', async () => {
  expect(await secondsOfReads(async () => false)).toEqual([0, 60]);
});

test('a slow read is not overtaken, and starts no other after the stop', async () => {
  expect(await secondsOfReads(() => new Promise((resolve) => setTimeout(resolve, 2 * MINUTE, true)))).toEqual([0]);
});
