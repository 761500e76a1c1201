import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { cluster, found, HOSTILE, HOSTILE_SHOWN, unseen } from '../../support/cluster-states.ts';
import { simulatedDay } from '../../support/simulated-day.ts';

afterEach(() => void vi.useRealTimers());

const names = (count: number, prefix = 'c') => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const PINNED = { settings: { pinned: true } };
const healthy = cluster('prod');
const degraded = cluster('prod', [found('worker-1')]);
const critical = cluster('prod', [found('worker-1', 'critical')]);
const onOne = () => simulatedDay([healthy]).settle();

describe('a day on call', () => {
  test.each([critical, unseen('prod')])('a 5-second blip ($status) gives none', (blip) => {
    for (let second = 0; second < 30; second += 3) {
      const day = onOne().pass(second * SECOND);
      expect(
        day
          .become(blip)
          .pass(5 * SECOND)
          .become(healthy)
          .pass(HOUR)
          .titles(),
      ).toEqual([]);
      vi.clearAllTimers();
    }
  });

  test.each([true, false])(
    'the VPN dropping 12 clusters gives one, and one when it is back (re-check heeded: %s)',
    (heedsRecheck) => {
      const more = (name) => (name === 'c0' ? PINNED : {});
      const up = names(12).map((name) => cluster(name, [], more(name)));
      const day = simulatedDay([...up, cluster('kind', [], { remote: false })], { heedsRecheck }).settle();
      day.become(...names(12).map((name) => unseen(name, 'unreachable', more(name)))).pass(HOUR);
      expect(day.alerts).toMatchObject([
        { title: 'Lost sight of 12 clusters', icon: 'unknown', route: { view: 'fleet' } },
      ]);
      expect(
        day
          .become(...up)
          .pass(HOUR)
          .titles(),
      ).toEqual(['Lost sight of 12 clusters', '12 clusters are back in sight']);
    },
  );

  test('one pinned cluster vanishing while the others answer gives one, as critical', () => {
    const day = simulatedDay([cluster('prod', [], PINNED), ...names(11).map((name) => cluster(name))]).settle();
    day.become(unseen('prod', 'unreachable', PINNED)).pass(HOUR);
    expect(day.alerts).toMatchObject([{ title: 'prod is unreachable', icon: 'critical', route: { context: 'prod' } }]);
    expect(day.alerts[0].second).toBeLessThanOrEqual(120 + 30 + 10 + 10);
  });

  test('flapping for an hour gives three, the last saying so', () => {
    const day = onOne();
    for (let round = 0; round < 20; round++)
      day
        .become(degraded)
        .pass(MINUTE)
        .become(healthy)
        .pass(2 * MINUTE);
    expect(day.pass(2 * HOUR).titles()).toEqual(['prod is degraded', 'prod has recovered', 'prod is flapping']);
  });

  test('flapping gives at most three at any pace', () => {
    const seconds = fc.integer({ min: 1, max: 440 });
    fc.assert(
      fc.property(seconds, seconds, (down, up) => {
        const day = onOne();
        for (let at = 0; at < 3600; at += down + up)
          day
            .become(degraded)
            .pass(down * SECOND)
            .become(healthy)
            .pass(up * SECOND);
        expect(day.pass(HOUR).alerts.length).toBeLessThanOrEqual(3);
        vi.clearAllTimers();
      }),
      { numRuns: 40 },
    );
  });

  test('a VPN that flaps for an hour gives three for all of its clusters', () => {
    const up = names(12).map((name) => cluster(name));
    const day = simulatedDay(up).settle();
    for (let round = 0; round < 8; round++) {
      day
        .become(...names(12).map((name) => unseen(name)))
        .pass(4 * MINUTE)
        .become(...up)
        .pass(4 * MINUTE);
    }
    expect(day.titles()).toEqual([
      'Lost sight of 12 clusters',
      '12 clusters are back in sight',
      '12 clusters are flapping',
    ]);
  });

  test('waking after a night gives one for all that changed, though the VPN takes a minute', () => {
    const day = simulatedDay([
      cluster('a', [found('n')]),
      cluster('b', [found('n')]),
      cluster('c'),
      cluster('d'),
    ]).settle();
    day.alerts.length = 0;
    day
      .become(...['a', 'b', 'c', 'd'].map((name) => unseen(name)))
      .sleep(9 * HOUR)
      .pass(50 * SECOND);
    day
      .become(cluster('a'), cluster('b', [found('n')]), cluster('c', [found('m', 'critical')]), cluster('d'))
      .pass(HOUR);
    expect(day.alerts).toMatchObject([
      { title: '1 cluster needs attention', body: 'c is critical: m is not ready\na has recovered' },
    ]);
  });

  test('waking again and again to a slow network gives none', () => {
    const day = onOne();
    for (let round = 0; round < 5; round++)
      day
        .become(unseen('prod'))
        .sleep(HOUR)
        .pass(40 * SECOND)
        .become(healthy)
        .pass(4 * MINUTE);
    expect(day.titles()).toEqual([]);
  });

  test('starting with three broken and five long-dead contexts gives one', () => {
    const broken = [cluster('a', [found('n')]), cluster('b', [found('n', 'critical')]), cluster('c', [found('n')])];
    const day = simulatedDay([...names(5, 'dead').map((name) => unseen(name)), ...broken, cluster('fine')]).pass(HOUR);
    expect(day.alerts).toMatchObject([{ title: '3 clusters need attention', icon: 'critical' }]);
    expect(day.alerts[0].body).toBe(
      'b is critical: n is not ready\na is degraded: n is not ready\nc is degraded: n is not ready',
    );
  });
});

describe('what is news', () => {
  test('a problem waits for confirmSeconds and its recovery for recoverSeconds', () => {
    expect(onOne().become(degraded).pass(MINUTE).become(healthy).pass(HOUR).alerts).toMatchObject([
      {
        second: 130,
        title: 'prod is degraded',
        body: 'worker-1 is not ready',
        route: { view: 'cluster', context: 'prod', check: 'nodes.ready' },
      },
      { second: 210, title: 'prod has recovered', icon: 'healthy' },
    ]);
  });

  test('getting worse and a newly failing node are, and easing is not', () => {
    const two = cluster('prod', [found('worker-1'), found('worker-2')]);
    const day = onOne();
    for (const state of [degraded, two, critical, two, degraded]) day.become(state).pass(MINUTE);
    expect(day.alerts.map(({ title, body }) => `${title}: ${body}`)).toEqual([
      'prod is degraded: worker-1 is not ready',
      'prod is degraded: worker-2 is not ready',
      'prod is critical: worker-1 is not ready',
    ]);
  });

  test('a moment of critical inside a degraded stretch is not announced as critical', () => {
    const day = onOne()
      .become(degraded)
      .pass(8 * SECOND)
      .become(critical)
      .pass(4 * SECOND)
      .become(degraded);
    expect(day.pass(HOUR).titles()).toEqual(['prod is degraded']);
  });

  test('findings that follow within the confirmation share its message', () => {
    const day = onOne()
      .become(degraded)
      .pass(6 * SECOND);
    day.become(cluster('prod', [found('worker-1'), found('etcd', 'degraded', 'system.pods')]));
    expect(day.pass(HOUR).titles()).toEqual(['prod is degraded']);
  });

  test('a cluster that stays broken under ever new names is announced', () => {
    const day = onOne();
    for (const name of names(30)) day.become(cluster('prod', [found(name)])).pass(4 * SECOND);
    expect(day.titles()).toEqual(['prod is degraded']);
  });

  test('a relapse that lasts is announced, and one with another cause at once', () => {
    const day = onOne().become(degraded).pass(MINUTE).become(healthy).pass(MINUTE).become(degraded);
    expect(day.pass(9 * MINUTE).titles()).toEqual(['prod is degraded', 'prod has recovered', 'prod is degraded']);
    day.become(healthy).pass(HOUR).become(degraded).pass(MINUTE).become(healthy).pass(MINUTE);
    expect(
      day
        .become(cluster('prod', [found('other')]))
        .pass(11 * SECOND)
        .alerts.at(-1).body,
    ).toBe('other is not ready');
  });

  test('a flapping cluster that turns critical is announced at once', () => {
    const day = onOne();
    for (let round = 0; round < 4; round++) day.become(degraded).pass(MINUTE).become(healthy).pass(MINUTE);
    expect(
      day
        .become(critical)
        .pass(11 * SECOND)
        .titles()
        .slice(2),
    ).toEqual(['prod is flapping', 'prod is critical']);
  });

  test('contexts on one server share an incident', () => {
    const pair = (findings) =>
      ['admin', 'viewer'].map((name) => cluster(name, findings, { server: 'https://one.test' }));
    const day = simulatedDay(pair([]))
      .settle()
      .become(...pair([found('n')]))
      .pass(MINUTE)
      .become(...pair([]));
    expect(day.pass(HOUR).titles()).toEqual(['admin is degraded', 'admin has recovered']);
  });

  test('tokens of one sign-in that run out one by one give one', () => {
    const connection = {
      state: 'sign-in-needed',
      message: 'Expired',
      signIn: { group: 'aws', need: 'AWS sign-in', command: 'aws' },
    };
    const day = simulatedDay(names(4).map((name) => cluster(name))).settle();
    for (const name of names(4)) day.become(unseen(name, 'sign-in-needed', { connection })).pass(3 * MINUTE);
    expect(day.titles()).toEqual(['c0 needs AWS sign-in']);
  });

  test('a local cluster that is switched off is none, nor is a quiet one that breaks', () => {
    const quiet = { settings: { quiet: true } };
    const day = simulatedDay([cluster('kind', [], { remote: false }), cluster('lab', [], quiet)]).settle();
    day.become(unseen('kind', 'unreachable', { remote: false }), cluster('lab', [found('n', 'critical')], quiet));
    expect(day.pass(HOUR).titles()).toEqual([]);
  });

  test('text from a cluster stays on its own line, with no control character', () => {
    const day = onOne()
      .become(cluster('prod', [found('<b>', 'degraded', 'nodes.ready', HOSTILE)]))
      .pass(MINUTE);
    expect(day.alerts[0].body).toBe(HOSTILE_SHOWN);
  });
});

describe('what is no recovery', () => {
  const stale = {
    ...healthy,
    checks: healthy.checks.map((check) => (check.id === 'nodes.ready' ? { ...check, status: 'unknown' } : check)),
  };

  test.each([
    ['losing sight', unseen('prod'), ['Lost sight of prod']],
    ['a check that can no longer look', stale, []],
    ['a fresh grace period', cluster('prod', [found('worker-1', 'progressing')]), []],
  ])('%s', (_, state, between) => {
    const day = onOne()
      .become(degraded)
      .pass(MINUTE)
      .become(state)
      .pass(2 * HOUR)
      .become(degraded)
      .pass(HOUR);
    expect(day.become(healthy).pass(HOUR).titles()).toEqual(['prod is degraded', ...between, 'prod has recovered']);
  });
});

describe('sleep', () => {
  test.each([true, false])('confirms nothing (announced: %s)', (announced) => {
    const day = onOne()
      .become(degraded)
      .pass(5 * SECOND)
      .sleep(8 * HOUR, announced)
      .pass(6 * SECOND);
    expect(day.become(healthy).pass(HOUR).titles()).toEqual([]);
  });

  test('does not make a known problem news again', () => {
    expect(
      onOne()
        .become(degraded)
        .pass(MINUTE)
        .sleep(8 * HOUR)
        .pass(HOUR)
        .titles(),
    ).toEqual(['prod is degraded']);
  });
});

describe('snoozes and the pause', () => {
  const WORKER = 'Node//worker-1';

  test.each([undefined, WORKER])('an hour of silence (%s) ends with a reminder', (finding) => {
    const day = onOne().become(degraded).pass(MINUTE).snooze('prod', 'hour', finding);
    expect(day.pass(59 * MINUTE).titles()).toEqual(['prod is degraded']);
    expect(day.pass(2 * MINUTE).titles()).toEqual(['prod is degraded', 'prod is degraded']);
    expect(day.memory.value.snoozes).toEqual([]);
  });

  test('a snoozed finding does not hide another', () => {
    const day = onOne().become(degraded).snooze('prod', 'tomorrow', WORKER).pass(MINUTE);
    day.become(cluster('prod', [found('worker-1'), found('worker-2')])).pass(MINUTE);
    expect(day.alerts.map(({ body }) => body)).toEqual(['worker-2 is not ready']);
  });

  test.each([undefined, WORKER])(
    '"until it changes" (%s) outlasts a loss of sight and ends when it gets worse',
    (finding) => {
      const day = onOne()
        .become(degraded)
        .snooze('prod', 'level-change', finding)
        .pass(5 * HOUR);
      day
        .become(unseen('prod'))
        .pass(5 * MINUTE)
        .become(degraded)
        .pass(HOUR);
      expect(day.titles().filter((title) => !title.includes('sight'))).toEqual([]);
      expect(day.titles()).toContain('Lost sight of prod');
      expect(day.become(critical).pass(MINUTE).titles().at(-1)).toBe('prod is critical');
      expect(day.memory.value.snoozes).toEqual([]);
    },
  );

  test('a pause is silent, and ends with one message for what is wrong by then', () => {
    const day = simulatedDay([cluster('a'), cluster('b')]).settle();
    day.remember({ paused: true });
    day
      .become(cluster('a', [found('n')]))
      .pass(HOUR)
      .become(cluster('b', [found('n')]))
      .pass(HOUR);
    expect(day.titles()).toEqual([]);
    day.remember({ paused: false });
    expect(day.pass(HOUR).titles()).toEqual(['2 clusters need attention']);
  });
});
