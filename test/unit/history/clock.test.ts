import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../../shared/time.ts';
import { cluster, found } from '../../support/cluster-states.ts';
import { folderWith } from '../../support/files.ts';
import { runHistory } from '../../support/history.ts';

const HEALTHY = cluster('prod');
const DEGRADED = cluster('prod', [found('a')]);
const day = DAY / MINUTE;
const ERRORS = [60 * DAY, -60 * DAY, 3 * HOUR, -20 * MINUTE];

/** Five days of history, and a quit at minute 0. */
async function earlierDays() {
  const folder = folderWith();
  const app = runHistory(folder, -5 * day);
  app.hold(day, DEGRADED);
  app.hold(4 * day, HEALTHY);
  app.stop();
  return { folder, earlier: [...(await app.timeline()).slice(0, -1), [0, 10, 'quit']] };
}

test.each(
  ERRORS.flatMap((error) => [
    [error, 2, 0.5],
    [error, 30, 0.5],
    [error, 2, 200],
    [error, 30, 200],
  ]),
)(
  'a clock that is %i ms out after %i min, for %d min, loses nothing, and what was written meanwhile gets its true time',
  async (error, rightFor, wrongFor) => {
    const { folder, earlier } = await earlierDays();
    const app = runHistory(folder, 10);
    app.hold(rightFor, HEALTHY);
    app.setClockError(error);
    app.hold(wrongFor, DEGRADED);
    app.setClockError(0);
    app.hold(3, HEALTHY);
    const [wrong, right] = [10 + rightFor, 10 + rightFor + wrongFor];
    const since = [
      [10, wrong, 'healthy'],
      [wrong, right, 'degraded'],
      [right, right + 3, 'healthy'],
    ];
    expect(await app.timeline()).toEqual([...earlier, ...since]);
    expect(app.strip().slice(-3)).toEqual(since);
    app.stop();
    expect((await runHistory(folder, right + 4).timeline()).slice(0, -1)).toEqual([...earlier, ...since]);
    expect(app.problems).toEqual([]);
  },
);

test.each(ERRORS)('a clock that is %i ms out at login, and is then corrected, leaves no trace', async (error) => {
  const { folder, earlier } = await earlierDays();
  const app = runHistory(folder, 10, error);
  app.hold(2, DEGRADED);
  app.setClockError(0);
  app.hold(2, DEGRADED);
  expect(await app.timeline()).toEqual([...earlier, [10, 14, 'degraded']]);
});

test.each([60 * DAY, -60 * DAY])(
  'a whole run with a clock that is %i ms out deletes and hides nothing',
  async (error) => {
    const { folder, earlier } = await earlierDays();
    const wrong = runHistory(folder, 2, error);
    wrong.hold(2, DEGRADED);
    expect((await wrong.timeline()).at(-1)[2]).toBe('degraded');
    wrong.stop();
    const app = runHistory(folder, 10);
    app.hold(2, HEALTHY);
    expect((await app.timeline()).slice(-4)).toEqual([...earlier, [10, 12, 'healthy']]);
  },
);

test('a clock that is set forward for good leaves a gap that says so', async () => {
  const app = runHistory(folderWith(), 0);
  app.hold(30, HEALTHY);
  app.setClockError(HOUR);
  app.hold(5, HEALTHY);
  expect(await app.timeline()).toEqual([
    [0, 30, 'healthy'],
    [30, 90, 'clock-changed'],
    [90, 95, 'healthy'],
  ]);
});

test('a clock that is set back for good shows the present status from now on', async () => {
  const app = runHistory(folderWith(), 0);
  app.hold(60, HEALTHY);
  app.setClockError(-20 * MINUTE);
  app.hold(5, DEGRADED);
  expect(await app.timeline()).toEqual([
    [0, 40, 'healthy'],
    [40, 45, 'degraded'],
  ]);
});

test('a run that was dated in the future does not cut off the real entries when that time comes', async () => {
  const folder = folderWith();
  const wrong = runHistory(folder, 0, 3 * HOUR);
  wrong.hold(2, DEGRADED);
  wrong.stop();
  const app = runHistory(folder, 10);
  app.hold(290, HEALTHY);
  app.stop();
  expect(await runHistory(folder, 310).timeline()).toEqual([
    [10, 300, 'healthy'],
    [300, 310, 'quit'],
  ]);
});

test('a clock that is set back by seconds erases no short outage', async () => {
  const app = runHistory(folderWith(), 0);
  app.hold(5, HEALTHY);
  app.hold(0.25, DEGRADED);
  app.setClockError(-MINUTE / 3);
  app.hold(2, HEALTHY);
  expect((await app.timeline()).map(([, , state]) => state)).toEqual(['healthy', 'degraded', 'healthy']);
});
