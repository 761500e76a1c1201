import { expect, test } from 'vitest';
import { dnsLabels } from '../../support/broken-cluster.ts';
import { judged } from '../../support/judging.ts';
import {
  apiService,
  application,
  autoscalerStatus,
  cephCluster,
  endpointSlice,
  is,
  loadBalancer,
  node,
  saved,
  service,
  unavailable,
  unplaced,
  webhook,
  workers,
  yamlStatus,
} from '../../support/saved-objects.ts';

const pool = saved('karpenter.sh/v1 NodePool', 'pool');
const WAITING = [
  ...application('kube-system/coredns', [unplaced(600)], dnsLabels),
  ...['a/one', 'b/two', 'shop/web'].flatMap((path) => application(path, [unplaced(600)], unavailable(600))),
  ...[webhook('hook', 'a/one'), service('a/one'), endpointSlice('a/one', false, 600)],
  apiService('v1.metrics', is('Available', 'False', 600)),
  loadBalancer('shop/door', 600),
];
const idle = (...objects: object[]) => judged([...WAITING, ...objects], { production: true, namespaces: ['shop'] });

test('while scaled to zero, what needs a node gives no finding', () => {
  expect(idle(pool, cephCluster('HEALTH_ERR')).brief).toEqual(['nodes.ready notice nodes ScaledToZero']);
});

test('while all nodes are new, graces start with the oldest of them', () => {
  expect(idle(pool, node('a', { joining: 1.9 })).status).toBe('progressing');
  expect(idle(node('gk3-prod-pool-1', { joining: 1.9 })).status).toBe('progressing');
  expect(idle(pool, node('a', { joining: 1 }), node('b', { joining: 2 })).status).toBe('critical');
  expect(idle(node('a', { joining: 1 })).status).toBe('critical');
});

test.each(['ToBeDeletedByClusterAutoscaler', 'karpenter.sh/disrupted'])(
  'while every node has %s, nothing is worse than progressing',
  (taint) => {
    const taints = [taint];
    expect(idle(pool, node('a', { taints, cordoned: true }), node('b', { taints, down: 1 })).status).toBe(
      'progressing',
    );
    expect(
      idle(pool, node('a', { taints }), node('b', { taints, conditions: [is('DiskPressure', 'True')] })).status,
    ).toBe('progressing');
    expect(idle(pool, node('a', { taints }), ...workers(1)).status).toBe('critical');
    expect(idle(pool, node('a', { taints, down: 15 })).status).toBe('critical');
  },
);

test('Autopilot is known by its webhook, and not by a group that GKE Standard has too', () => {
  expect(judged([webhook('workload-defaulter.config.common-webhooks.networking.gke.io')]).status).toBe('healthy');
  expect(judged([], { groups: ['auto.gke.io'] }).brief).toEqual(['nodes.ready critical nodes NoNodes']);
});

test('an autoscaler that is Initializing makes no nodes', () => {
  expect(judged([autoscalerStatus(yamlStatus([]).replace('Running', 'Initializing'))]).messages).toEqual([
    'There are no nodes. The cluster autoscaler is still Initializing, and adds no nodes until it runs',
  ]);
});
