import fc from 'fast-check';
import { expect, test } from 'vitest';
import { timelineRows } from '../../../renderer/cluster/timeline-rows.ts';
import { slices, stripWords } from '../../../renderer/parts/strip.ts';
import { ageNote } from '../../../renderer/vocabulary.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/time.ts';

const NOW = Date.UTC(2027, 0, 2, 12);
const span = (status, fromHoursAgo, toHoursAgo) => ({
  status,
  from: NOW - fromHoursAgo * HOUR,
  to: NOW - toHoursAgo * HOUR,
});

test('the strip leaves time that has no status as a gap', () => {
  const spans = [span('healthy', 30, 18), span('degraded', 6, 0)];
  expect(slices(spans, NOW, 4)).toEqual(['healthy', 'gap', 'gap', 'degraded']);
  expect(stripWords(spans, NOW)).toBe('Last 24 hours: degraded 6 h, healthy 6 h');
});

test('the strip ignores what is over a day old, and shows what began this instant', () => {
  expect(slices([span('critical', 40, 25), span('healthy', 0, 0)], NOW, 3)).toEqual(['gap', 'gap', 'healthy']);
  expect(stripWords([span('critical', 40, 25)], NOW)).toBe('Last 24 hours: not monitored');
});

test('no outage is too short for the strip', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: DAY }), fc.integer({ min: 1, max: 200 }), (ago, bars) => {
      const outage = { status: 'critical', from: NOW - ago, to: NOW - ago + SECOND };
      const drawn = slices([outage, span('healthy', 24, 0)], NOW, bars);
      expect(drawn).toHaveLength(bars);
      expect(drawn).toContain('critical');
    }),
  );
});

test('the timeline shows a night asleep and a gap that has just begun, and passes over a restart', () => {
  const gap = (reason, from, to) => ({ ...span('gap', from, to), reason });
  const [stopped, latest, restart] = [gap('not-monitored', 0, 0), span('healthy', 1, 0), gap('quit', 1.001, 1)];
  const older = [span('degraded', 2, 1.001), gap('asleep', 10, 2)];
  expect(timelineRows([stopped, latest, restart, ...older])).toEqual([stopped, latest, ...older]);
});

test('old data says its age, and fresh data says nothing', () => {
  expect(ageNote({ status: 'healthy', seenAt: NOW - 40 * SECOND }, 30, NOW)).toBeUndefined();
  expect(ageNote({ status: 'healthy', seenAt: NOW - 5 * MINUTE }, 30, NOW)).toBe('as of 5 min ago');
  const lastSeen = { status: 'degraded', summary: '', at: NOW - 3 * HOUR };
  expect(ageNote({ status: 'unknown', lastSeen }, 30, NOW)).toBe('was degraded 3 h ago');
});
