/** Days on which the number of notifications depends on the checks as much as on the planner. */
import { afterEach, expect, test, vi } from 'vitest';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { nodesDie } from '../../../electron/demo/failures.ts';
import { condition, sampleObjects, storeOf } from '../../../electron/demo/sample-objects.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import { HOUR, MINUTE, SECOND } from '../../../shared/time.ts';
import { cluster } from '../../support/cluster-states.ts';
import { simulatedDay } from '../../support/simulated-day.ts';

afterEach(() => void vi.useRealTimers());

function fiftyNodes() {
  const day = simulatedDay([cluster('prod')]).settle();
  const layout = { version: 'v1.34.3', zones: ['a'], poolLabel: 'kops.k8s.io/instancegroup', networkPlugin: 'cilium' };
  const objects = sampleObjects(
    { ...layout, nodeName: ({ number }) => `worker-${number}`, pools: { worker: 50 } },
    Date.now(),
  );
  const statuses = new Set();
  /** Judges the objects every 20 s, as grace periods run out. */
  function hold(state, ms) {
    for (let passed = 0; passed < ms; passed += 20 * SECOND) {
      const connection = { state: 'connected', message: '' } as const;
      const { verdict } = judge({
        now: Date.now(),
        connection,
        objects: storeOf(state),
        settings: DEFAULT_CONTEXT_SETTINGS,
        kubectl: {},
      });
      statuses.add(verdict.status);
      day.become(cluster('prod', [], verdict)).pass(20 * SECOND);
    }
  }
  return { day, objects, hold, statuses };
}

function withPodsDown(objects, nodes: string[], since: number) {
  const down = (pod) =>
    nodes.includes(pod.nodeName) ? { ...pod, conditions: [condition('Ready', 'False', since)] } : pod;
  return { ...objects, pods: objects.pods.map(down) };
}

test('a node that dies with 30 pods on it gives one, and one on recovery', () => {
  const { day, objects, hold } = fiftyNodes();
  const { name } = objects.nodes.at(-1);
  const extra = Array.from({ length: 30 }, (_, index) => ({
    ...objects.pods[0],
    name: `addon-${index}`,
    owners: [],
    nodeName: name,
  }));
  const crowded = { ...objects, pods: [...objects.pods, ...extra] };
  hold(withPodsDown(nodesDie(1).strike(crowded, Date.now()), [name], Date.now()), HOUR);
  expect(day.alerts).toMatchObject([{ title: 'prod is degraded', body: expect.stringContaining(name) }]);
  hold(crowded, HOUR);
  expect(day.titles()).toEqual(['prod is degraded', 'prod has recovered']);
});

test('a rolling upgrade of 50 nodes gives none', () => {
  const { day, objects: before, hold, statuses } = fiftyNodes();
  // A drain moves every pod away but those of DaemonSets.
  const spare = { ...before.nodes[0], name: 'surge' };
  const pods = before.pods.map((pod) => (pod.owners[0]?.kind === 'DaemonSet' ? pod : { ...pod, nodeName: spare.name }));
  const objects = { ...before, pods, nodes: [...before.nodes, spare] };
  for (let first = 0; first < 50; first += 10) {
    const names = objects.nodes.slice(first, first + 10).map(({ name }) => name);
    const batch = (change) => ({
      ...objects,
      nodes: objects.nodes.map((node) => (names.includes(node.name) ? { ...node, ...change } : node)),
    });
    const unready = () => ({ conditions: [condition('Ready', 'False', Date.now())] });
    hold(batch({ cordoned: true }), 2 * MINUTE);
    hold(withPodsDown(batch({ cordoned: true, ...unready() }), names, Date.now()), 6 * MINUTE);
    hold(withPodsDown(batch({ createdAt: Date.now(), ...unready() }), names, Date.now()), 3 * MINUTE);
  }
  hold(objects, 10 * MINUTE);
  expect(statuses).toContain('progressing');
  expect(day.titles()).toEqual([]);
});
