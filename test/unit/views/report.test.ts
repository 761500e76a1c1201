import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownReport } from '../../../electron/views/report.ts';
import { cluster, found, unseen } from '../../support/cluster-states.ts';

const NOW = Date.parse('2027-01-04T12:00:00Z');

test('a report names the cause, since when, and the command', () => {
  const state = cluster('prod', [{ ...found('worker-2'), since: '2027-01-04T09:41:00Z' }], {
    version: 'v1.34.3',
    nodes: { ready: 5, total: 6 },
  });
  expect(markdownReport(state, 'Production EU', false, NOW).split('\n').filter(Boolean)).toEqual([
    '**Production EU is degraded**: worker-2 is not ready',
    'Context `prod` · Kubernetes `v1.34.3` · 5 of 6 nodes ready · reported by Masthead at 2027-01-04T12:00:00Z',
    '**Node readiness** (`nodes.ready`) is degraded: worker-2 is not ready',
    '- Node `worker-2` (degraded since `2027-01-04T09:41:00Z`): worker-2 is not ready',
    '  - `kubectl describe node worker-2`',
  ]);
});

test('old findings say their age, many are cut short, and the demo says that it is one', () => {
  const lastSeen = {
    ...cluster(
      'a',
      Array.from({ length: 500 }, (_, index) => found(`n${index}`)),
    ),
    at: NOW - 60_000,
  };
  const report = markdownReport(unseen('a', 'unreachable', { lastSeen, checks: lastSeen.checks }), 'a', true, NOW);
  expect(report).toMatch(
    /demo[^]*Last seen at 2027-01-04T11:59:00Z \(1 min ago\), when it was degraded[^]*and 490 more/,
  );
});

test('no foreign text stands outside a code span unless it is plain words', () => {
  const piece = fc.constantFrom(
    '<b>',
    '`',
    '``',
    '\n# ',
    '[a](b)',
    '@here',
    'http://x',
    'www.x.io',
    '&amp;',
    '_',
    '~',
    '\\',
    '\x1b',
    'word ',
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      const report = markdownReport(cluster(text, [found(text, 'degraded', 'workloads', text)]), text, false, NOW);
      expect(report.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '')).not.toMatch(/[<`#[@&_~\\]|http|www/);
    }),
  );
});

test('a finding that cannot be read now says its age, though the cluster is connected', () => {
  const state = cluster('prod', [{ ...found('worker-2'), lastSeen: '2027-01-04T09:30:00Z' }]);
  expect(markdownReport(state, 'prod', false, NOW)).toContain('Last seen at 2027-01-04T09:30:00Z (2 h 30 min ago)');
});
