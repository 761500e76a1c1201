/** Days on which the number of notifications depends on the checks as much as on the planner. */
import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { onProd, workers, type SimulatedCluster } from '../../support/simulated-day.ts';

function systemPod(cluster: SimulatedCluster, name: string, nodeName: string, ready: boolean, daemonSet?: string) {
  const ownerReferences = daemonSet ? [{ kind: 'DaemonSet', name: daemonSet, controller: true }] : [];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'kube-system', creationTimestamp: cluster.creationTimestamp, ownerReferences },
    spec: { nodeName },
    status: { phase: 'Running', conditions: [cluster.condition('Ready', ready ? 'True' : 'False')] },
  };
}

async function fiftyNodes() {
  const { day, prod } = await onProd({}, { nodes: 50 });
  const agent = (node: string, ready: boolean) => systemPod(prod, `cilium-${node}`, node, ready, 'cilium');
  prod.put(...workers(50).map((node) => agent(node, true)), {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: 'cilium', namespace: 'kube-system', creationTimestamp: prod.creationTimestamp },
    status: { desiredNumberScheduled: 50, currentNumberScheduled: 50, numberReady: 50, numberAvailable: 50 },
  });
  return { day, prod, agent };
}

test('a node that dies with 30 pods on it gives one, and one on recovery', async () => {
  const { day, prod, agent } = await fiftyNodes();
  const pods = (ready: boolean) => [
    agent('worker-50', ready),
    ...Array.from({ length: 30 }, (_, index) => systemPod(prod, `addon-${index}`, 'worker-50', ready)),
  ];
  prod.nodesDown('worker-50');
  prod.put(...pods(false));
  await day.pass(HOUR);
  expect(day.alerts).toMatchObject([
    { title: 'prod is degraded', body: 'Node worker-50: down; 31 system pods are affected' },
  ]);
  prod.nodesDown();
  prod.put(...pods(true));
  await day.pass(HOUR);
  expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
});

test('a rolling upgrade of 50 nodes gives none', async () => {
  const { day, prod, agent } = await fiftyNodes();
  const statuses = new Set();
  day.fleet.subscribe(({ clusters }) => statuses.add(clusters[0].status));
  for (let first = 0; first < 50; first += 10) {
    const batch = workers(50).slice(first, first + 10);
    const hold = async (ready: boolean, more: object, minutes: number) => {
      const readiness = prod.condition('Ready', ready ? 'True' : 'False');
      prod.put(...batch.flatMap((name) => [prod.node(name, readiness, more), agent(name, ready)]));
      await day.pass(minutes * MINUTE);
    };
    const cordoned = { spec: { unschedulable: true } };
    await hold(true, cordoned, 2);
    await hold(false, cordoned, 6);
    const replaced = { metadata: { creationTimestamp: new Date(day.clock.wallTime()).toISOString() } };
    await hold(false, replaced, 3);
    await hold(true, replaced, 0);
  }
  await day.pass(20 * MINUTE);
  expect(statuses).toContain('progressing');
  expect(day.titles()).toEqual([]);
});

function application(cluster: SimulatedCluster, id: string, readyReplicas: number, replicas = 2) {
  const [namespace, name] = id.split('/');
  const { creationTimestamp } = cluster;
  const pods = Array.from({ length: replicas }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      namespace,
      creationTimestamp,
      name: `${name}-${index}`,
      ownerReferences: [{ kind: 'StatefulSet', name, controller: true }],
    },
    spec: { nodeName: 'worker-1' },
    status: { phase: 'Running', conditions: [cluster.condition('Ready', index < readyReplicas ? 'True' : 'False')] },
  }));
  const managedFields = [{ subresource: 'status', time: cluster.condition('', '').lastTransitionTime }];
  const metadata = { namespace, name, creationTimestamp, managedFields };
  return [
    { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata, spec: { replicas }, status: { replicas, readyReplicas } },
    ...pods,
  ];
}

test.each([false, true])('a watched workload that loses its last pod is news again; snoozed: %s', async (snoozed) => {
  const { day, prod } = await onProd({ namespaces: ['sh*'] });
  prod.put(...application(prod, 'shop/db', 1));
  await day.pass(HOUR);
  if (snoozed) day.snooze('prod', 'level-change', 'StatefulSet/shop/db');
  prod.put(...application(prod, 'shop/db', 0));
  await day.pass(HOUR);
  prod.put(...application(prod, 'shop/db', 1));
  await day.pass(HOUR);
  expect(day.alerts).toMatchObject([
    { title: 'prod is degraded', body: expect.stringContaining('1 of 2 pods') },
    { title: 'prod is degraded', body: expect.stringContaining('2 of 2 pods') },
  ]);
});

test('applications that go down over half a minute share one notification', async () => {
  const { day, prod } = await onProd({ production: true });
  const apps = ['shop/cart', 'shop/web', 'billing/api', 'search/api', 'wiki/web'];
  prod.put(...apps.flatMap((id) => application(prod, id, 2)));
  await day.pass(MINUTE);
  for (const id of apps) {
    prod.put(...application(prod, id, 0));
    await day.pass(7 * SECOND);
  }
  await day.pass(HOUR);
  expect(day.alerts).toMatchObject([{ body: expect.stringContaining('5 problems') }]);
});

test('an application that stays down for a week becomes a notice, and has not recovered', async () => {
  const { day, prod } = await onProd({ production: true });
  prod.put(...application(prod, 'shop/web', 0));
  await day.pass(HOUR);
  day.sleep(7 * DAY - 2 * HOUR);
  await day.pass(2 * HOUR);
  expect(day.ranked('prod').cluster).toMatchObject({
    status: 'healthy',
    summary: expect.stringContaining('1 app down'),
  });
  expect(day.titles()).toEqual(['prod (production) is degraded']);
});
