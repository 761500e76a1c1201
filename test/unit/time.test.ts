import { expect, test } from 'vitest';
import { DAY, duration, HOUR, MINUTE, SECOND } from '../../shared/time.ts';

test.each([
  [-SECOND, '0 s'],
  [45 * SECOND, '45 s'],
  [119 * MINUTE, '119 min'],
  [2 * HOUR + 59 * SECOND, '2 h'],
  [2 * HOUR + 30 * MINUTE, '2 h 30 min'],
  [2 * DAY + 59 * MINUTE, '2 days'],
  [2 * DAY + 23 * HOUR, '2 days 23 h'],
])('%i ms reads "%s"', (ms, words) => {
  expect(duration(ms)).toBe(words);
});
