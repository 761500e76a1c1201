import { expect, test } from 'vitest';
import { planChecks, readName } from '../../../electron/checks/engine/plan.ts';
import { PODS } from '../../../electron/objects/kinds/pods.ts';
import { STATEFUL_SETS } from '../../../electron/objects/kinds/workloads.ts';
import { CRASH } from '../../support/broken-cluster.ts';
import { gap, observationOf, readByPlan, type Given } from '../../support/judging.ts';
import {
  application,
  endpointSlice,
  service,
  unavailable,
  unplaced,
  waiting,
  webhook,
  workers,
} from '../../support/saved-objects.ts';

function cost(objects: object[], given?: Given) {
  const { listings } = readByPlan([...workers(3), ...objects], given);
  const pods = listings.filter(({ kind }) => kind === PODS);
  return {
    all: listings.map(readName),
    podReads: pods
      .map(readName)
      .filter((name) => name !== 'pods in kube-system')
      .sort(),
    pods: pods.flatMap((listing) => listing.objects.map(({ name }) => name)).sort(),
  };
}
const teams = (count: number, pods = [{}]) =>
  Array.from({ length: count }, (_, at) => application(`team${at}/web`, pods)).flat();
const PENDING = 'pods with status.phase=Pending';

test("a healthy cluster costs no application's pod, and no event, budget, Namespace or node Lease", () => {
  const { all, podReads } = cost(teams(30), { production: true });
  expect(podReads).toEqual([]);
  expect(
    all.filter((name) => /^(events|poddisruption|namespaces|secrets|endpointslices)|kube-node-lease/.test(name)),
  ).toEqual([]);
});

test('platform workloads that share a namespace with applications are read by label, in one read', () => {
  const objects = [
    ...['traefik', 'guard', 'web'].flatMap((name) => application(`default/${name}`, [{}])),
    ...[webhook('hook', 'default/guard'), service('default/guard'), endpointSlice('default/guard', true)],
  ];
  expect(cost(objects)).toMatchObject({
    podReads: ['pods in default with app in (guard,traefik)'],
    pods: ['guard-1', 'traefik-1'],
  });
});

test('platform pods are not read until it is known which applications share their namespace', () => {
  const gaps = [gap(STATEFUL_SETS, { cause: 'loading' })];
  const { needed } = planChecks(observationOf([...workers(1), ...application('default/traefik', [{}])], { gaps }));
  expect(needed.map(readName)).not.toContain('pods in default');
});

test('past ten watched namespaces, only those with a short workload are read', () => {
  const namespaces = ['*'];
  expect(cost(teams(10), { namespaces }).podReads).toHaveLength(10);
  expect(cost(teams(11), { namespaces }).podReads).toEqual([]);
  expect(cost([...teams(11), ...application('shop/web', [{}, CRASH])], { namespaces }).podReads).toEqual([
    'pods in shop',
  ]);
});

test('other shortfalls cost one list of Pending pods, and events only once those are stuck on nodes', () => {
  const hasEvents = ({ all }) => all.some((name) => name.startsWith('events'));
  expect(cost(teams(2, [{}, unplaced(9)])).podReads).toEqual([]);
  expect(cost(application('a/web', [unplaced(9)], unavailable(9))).podReads).toEqual([PENDING]);
  const [unscheduled, stuck] = [unplaced(9), waiting(9, 'ContainerCreating')].map((it) => cost(teams(30, [{}, it])));
  expect([unscheduled.podReads, stuck.podReads]).toEqual([[PENDING], [PENDING]]);
  expect([unscheduled, stuck].map(hasEvents)).toEqual([false, true]);
});
