import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withSeen } from '../../../electron/alerts/seen.ts';
import { newSnooze } from '../../../electron/fleet/snoozes.ts';
import { iconState, rankClusters, worstFirst } from '../../../electron/fleet/ranking.ts';
import { clusterLabels } from '../../../shared/cluster-labels.ts';
import { DAY, HOUR, MINUTE } from '../../../shared/time.ts';
import { EMPTY_ALERT_MEMORY } from '../../../shared/alerts.ts';
import { cluster, found, unseen } from '../../support/cluster-states.ts';

const NOW = new Date(2027, 0, 4, 12).getTime();
const rankedClusters = (clusters, memory = {}) => rankClusters(clusters, { ...EMPTY_ALERT_MEMORY, ...memory }, NOW);
const fine = cluster('fine');
const at = (level, more?) => cluster(level, [found('n', level)], more);
const pinned = { settings: { pinned: true } };
const seen = (days) => ({ seen: [['x', NOW - days * DAY]] });

test.each([
  ['no clusters', [], {}, 'none'],
  ['only long-dead ones', [unseen('x')], {}, 'none'],
  ['a notice', [at('notice')], {}, 'healthy'],
  ['a long-dead one beside a healthy one', [fine, unseen('x')], seen(8), 'healthy'],
  ['one seen this week', [at('progressing'), unseen('x')], seen(6), 'unknown'],
  ['a local one seen this week', [fine, unseen('x', 'unreachable', { remote: false })], seen(1), 'healthy'],
  ['the current one', [fine, unseen('x', 'misconfigured', { current: true })], {}, 'unknown'],
  ['degraded over unknown', [at('degraded'), unseen('x')], seen(1), 'degraded'],
  ['critical over degraded', [at('degraded'), at('critical')], {}, 'critical'],
  ['a pinned one unreachable while another answers', [fine, unseen('x', 'unreachable', pinned)], {}, 'critical'],
  ['a production one likewise', [fine, unseen('x', 'unreachable', { settings: { production: true } })], {}, 'critical'],
  [
    'a pinned one while only a local one answers',
    [cluster('kind', [], { remote: false }), unseen('x', 'unreachable', pinned)],
    {},
    'unknown',
  ],
  ['a pinned one that is signed out', [fine, unseen('x', 'sign-in-needed', pinned)], {}, 'unknown'],
  ['a pinned one that is not monitored', [fine, unseen('x', 'paused', pinned)], {}, 'healthy'],
  ['a pinned one that has not answered yet', [fine, unseen('x', 'connecting', pinned)], {}, 'none'],
  ['a quiet one', [fine, at('critical', { settings: { quiet: true } })], {}, 'healthy'],
  ['a snoozed one', [fine, at('critical')], { snoozes: [{ context: 'critical', until: NOW + 1 }] }, 'healthy'],
  [
    'a snoozed finding beside a lesser one',
    [cluster('x', [found('a', 'critical'), found('b', 'progressing')])],
    { snoozes: [{ context: 'x', finding: 'Node//a', level: 'critical' }] },
    'progressing',
  ],
])('the icon for %s', (_, clusters, memory, icon) => {
  expect(iconState(rankedClusters(clusters, memory))).toBe(icon);
});

test('lists put problems first, then silenced problems, the healthy and the long dead, whatever the order given', () => {
  const ordered = [
    at('critical'),
    at('degraded'),
    unseen('lost', 'sign-in-needed', { current: true }),
    at('progressing'),
    cluster('quiet', [found('n', 'critical')], { settings: { quiet: true } }),
    cluster('z-pinned', [], pinned),
    cluster('a'),
    cluster('B'),
    unseen('dead'),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(ordered, { minLength: ordered.length }), (given) => {
      expect(worstFirst(rankedClusters(given)).map((ranked) => ranked.cluster)).toEqual(ordered);
    }),
  );
});

test('who was seen is stored once an hour, and forgotten after a week', () => {
  const first = withSeen({ ...EMPTY_ALERT_MEMORY, seen: [['old', NOW - 8 * DAY]] }, [fine, unseen('x')], NOW);
  expect(first.seen).toEqual([['fine', NOW]]);
  expect(withSeen(first, [fine], NOW + 59 * MINUTE)).toBe(first);
  expect(withSeen(first, [fine], NOW + 2 * HOUR).seen).toEqual([['fine', NOW + 2 * HOUR]]);
});

test.each([
  [new Date(2027, 0, 31, 23), new Date(2027, 1, 1, 9)],
  [new Date(2027, 0, 4, 8), new Date(2027, 0, 5, 9)],
  [new Date(2027, 0, 4, 3), new Date(2027, 0, 4, 9)],
])('"until tomorrow" at %s', (now, morning) => {
  expect(newSnooze({ context: 'fine' }, 'tomorrow', fine, [fine], now.getTime()).until).toBe(morning.getTime());
});

describe('labels', () => {
  const named = (name, file?, alias?) => ({ name, context: file ? `${file}#${name}` : name, settings: { alias } });
  const eks = (region, account = '1') => named(`arn:aws:eks:${region}:${account}:cluster/shop`);

  test.each([
    [
      [eks('eu-west-1'), named('gke_acme_us-east1_data'), named('me@web.eu-west-1.eksctl.io')],
      ['shop', 'data', 'web'],
    ],
    [
      [eks('eu-west-1'), eks('us-east-1')],
      ['shop (eu-west-1)', 'shop (us-east-1)'],
    ],
    [
      [eks('eu-west-1', '1'), eks('eu-west-1', '2')],
      ['shop (1)', 'shop (2)'],
    ],
    [
      [named('default', '/k/a.yaml'), named('default', '/k/b.yaml'), named('default')],
      ['default (a.yaml)', 'default (b.yaml)', 'default'],
    ],
    [
      [named('a', undefined, 'Prod'), named('b', undefined, 'Prod')],
      ['Prod (a)', 'Prod (b)'],
    ],
  ])('%j', (clusters, labels) => {
    expect(clusterLabels(clusters)).toEqual(labels);
  });

  test('are unique', () => {
    const name = fc.constantFrom('a', 'b', 'a (x)', 'gke_p_x_a', 'gke_q_x_a', 'arn:aws:eks:x:1:cluster/a');
    const one = fc
      .tuple(name, fc.constantFrom(undefined, '/x', '/y/x'), fc.option(name, { nil: undefined }))
      .map((words) => named(...words));
    fc.assert(
      fc.property(fc.uniqueArray(one, { selector: ({ context }) => context }), (clusters) => {
        expect(new Set(clusterLabels(clusters)).size).toBe(clusters.length);
      }),
    );
  });
});
