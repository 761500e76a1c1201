import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { masthead } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { condition, DISK_PRESSURE, liveNode, livePod, READY } from '../support/live-objects.ts';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
  await plane.create(liveNode('a'), liveNode('b'));
});
afterAll(() => plane?.stop());

test.each(['json', 'text'])('watch -o %s prints nothing for short Jobs on a healthy cluster', async (format) => {
  await plane.setStatus(liveNode('b'), { conditions: [READY] });
  const child = masthead(['watch', '-o', format, '--kubeconfig', plane.kubeconfig]);
  onTestFinished(() => void child.kill());
  let output = '';
  child.stdout!.on('data', (chunk) => (output += chunk));
  const statuses = () =>
    [...output.matchAll(/^(?:\{.*?"status":"|\S+ \S test {2})(\w+)/gm)].map(([, status]) => status);
  await expect.poll(statuses).toEqual(['healthy']);

  for (let index = 0; index < 10; index++) {
    const pod = livePod(`backup-${index}`, 'a');
    const ownerReferences = [
      { apiVersion: 'batch/v1', kind: 'Job', name: `backup-${index}`, uid: 'u', controller: true },
    ];
    const status = { phase: 'Running', conditions: [condition('Ready', 'False')] };
    await plane.create({ ...pod, metadata: { ...pod.metadata, ownerReferences }, status });
    await plane.kubectl('get', 'pods');
    await plane.remove(pod);
  }
  await plane.setStatus(liveNode('b'), { conditions: [READY, DISK_PRESSURE] });
  await expect.poll(statuses).toEqual(['healthy', 'degraded']);
});
