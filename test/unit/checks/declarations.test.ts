import { expect, test } from 'vitest';
import { CHECK_IDS } from '../../../electron/checks/check-list.ts';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { kindsOf, planChecks, readName, readsToMake } from '../../../electron/checks/engine/plan.ts';
import { nodeFacts } from '../../../electron/checks/facts/nodes.ts';
import { addDocument, listingsOf, noContents } from '../../../electron/dump/contents.ts';
import { shape } from '../../../electron/objects/codec.ts';
import { NODES } from '../../../electron/objects/kinds/nodes.ts';
import { PODS } from '../../../electron/objects/kinds/pods.ts';
import { DAEMON_SETS } from '../../../electron/objects/kinds/workloads.ts';
import { metadata } from '../../../electron/objects/metadata.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import { CRASH, dnsLabels } from '../../support/broken-cluster.ts';
import { gap, judged, observationOf, storeOf } from '../../support/judging.ts';
import { pod, running, saved, workers } from '../../support/saved-objects.ts';

const WIDGETS = { kind: 'Widget', group: 'example.com', resource: 'widgets', codec: shape(metadata), optional: true };
const check = (more) => ({
  id: 'made-up',
  title: 'Made up',
  reasons: ['Broken'],
  run: () => ({ summary: 'Fine' }),
  ...more,
});

function resultsOf(checks, observation = observationOf([...workers(1), pod('p')])) {
  const { verdict, unread } = judge(observation, planChecks(observation, checks));
  return {
    status: verdict.status,
    unread,
    results: verdict.checks.map(({ status, summary }) => `${status}: ${summary}`),
  };
}

test.each([
  ['another kind', [{ kind: NODES }], 'pods in shop'],
  ['another namespace', [{ kind: PODS, namespaces: () => ['bank'] }], 'pods in shop'],
  ['a need that does not apply', [{ kind: PODS, when: () => false }], 'pods in shop'],
])('a check that declares only %s fails loudly', (_, reads, stray) => {
  const run = ({ objects }) => ({ summary: `${objects.list(PODS, 'shop').length} pods` });
  expect(resultsOf([check({ reads, run })])).toEqual({
    status: 'unknown',
    unread: true,
    results: [`unknown: Masthead has a bug in this check: it read ${stray}, which it does not declare`],
  });
});

test('a shared fact counts against every check that uses it, not only the first', () => {
  const run = (cluster) => ({ summary: `${nodeFacts(cluster).all.length} node` });
  expect(resultsOf([check({ requires: [{ kind: NODES }], run }), check({ id: 'second', run })]).results).toEqual([
    'healthy: 1 node',
    'unknown: Masthead has a bug in this check: it read nodes, which it does not declare',
  ]);
});

test('what is read to work out a need must be declared too, and so must a reason', () => {
  const reads = [{ kind: PODS, namespaces: ({ objects }) => objects.list(DAEMON_SETS).map((it) => it.namespace) }];
  const symptom = { level: 'degraded', subject: { kind: 'A', name: 'a' }, reason: 'Other', command: [] };
  const run = () => ({ summary: '', symptoms: [symptom] });
  expect(resultsOf([check({ reads }), check({ id: 'second', run })]).results).toEqual([
    expect.stringContaining('it read daemonsets.apps'),
    expect.stringContaining('it gave the reason Other'),
  ]);
});

test('a gap makes a check unknown where it requires or reads the objects, and not where it only consults them', () => {
  const needs = [{ kind: PODS }];
  const checks = ['requires', 'reads', 'consults'].map((id) => check({ id, [id]: needs }));
  expect(resultsOf(checks, observationOf(workers(1), { gaps: [gap(PODS)] })).results).toEqual([
    'unknown: May not list pods',
    'unknown: May not list pods',
    'healthy: Fine',
  ]);
});

test('a kind that the settings name is planned, and read from a dump', () => {
  const settings = { ...DEFAULT_CONTEXT_SETTINGS, alias: 'widgets' };
  const widgets = check({
    requires: ({ alias }) => [{ kind: { ...WIDGETS, resource: alias } }],
    run: ({ objects }) => ({ summary: objects.list(WIDGETS)[0].name }),
  });
  const contents = noContents(kindsOf([widgets], settings));
  addDocument(contents, { value: saved('example.com/v1 Widget', 'left'), range: { file: '', start: 0, end: 0 } });
  const observation = { ...observationOf([]), settings, objects: storeOf(listingsOf(contents)) };
  expect(readsToMake(planChecks(observation, [widgets])).map(readName)).toEqual(['nodes', 'widgets.example.com']);
  expect(resultsOf([widgets], observation).results).toEqual(['healthy: left']);
});

test('nothing is read for a check that is ignored, or under reachability', () => {
  const names = (given) => readsToMake(planChecks(observationOf(workers(1), given))).map(readName);
  expect(names({})).toContain('apiservices.apiregistration.k8s.io');
  expect(names({ ignore: CHECK_IDS })).toEqual(['nodes']);
  expect(names({ monitor: 'reachability' })).toEqual([]);
});

test('single namespaces are read only where the whole cluster is forbidden', () => {
  const daemonSets = (gaps) =>
    readsToMake(planChecks(observationOf(workers(1), { gaps, namespaces: ['shop'] })))
      .filter(({ kind }) => kind === DAEMON_SETS)
      .map(({ namespace }) => namespace ?? '*')
      .sort();
  expect(daemonSets([])).toEqual(['*']);
  expect(daemonSets([gap(DAEMON_SETS)])).toEqual(['*', 'kube-system', 'shop']);
});

test('a finding keeps its id when another check comes to report it', () => {
  const dns = (first, second) => [...workers(2), ...running('Deployment', 'coredns', [first, second], dnsLabels)];
  const [one, both] = [dns(CRASH, {}), dns(CRASH, CRASH)].map((objects) => judged(objects).findings[0]);
  expect([one.check, both.check]).toEqual(['system.pods', 'system.apps']);
  expect(both.id).toBe(one.id);
  expect(one.evidence.map(({ kind, name }) => `${kind}/${name}`)).toEqual(['Deployment/coredns', 'Pod/coredns-1']);
});
