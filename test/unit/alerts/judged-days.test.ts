/** Days on which the number of notifications depends on the checks as much as on the planner. */
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../shared/time.ts';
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
