import fc from 'fast-check';
import { Agent, request } from 'undici';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Frames } from '../../electron/kube/api/frames.ts';
import { readPage } from '../../electron/kube/api/list.ts';
import { PROTOBUF, protobufEvent } from '../../electron/kube/api/protobuf.ts';
import { NODES } from '../../electron/objects/kinds/nodes.ts';
import { PODS } from '../../electron/objects/kinds/pods.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { condition, liveNode, livePod, minutesAgo } from '../support/live-objects.ts';

const [node, pod] = [NODES.codec, PODS.codec];

let plane: ControlPlane;
const dispatcher = new Agent({ connect: { rejectUnauthorized: false } });

async function bytesOf(path: string, accept: string) {
  const { body } = await request(plane.url + path, {
    dispatcher,
    headers: { authorization: 'Bearer admin-token', accept },
  });
  return Buffer.from(await body.arrayBuffer());
}

beforeAll(async () => {
  plane = await startControlPlane();
  const finalizers = ['example.com/hold'];
  const explained = condition('Ready', 'False', { reason: 'Why', message: 'Ünïcödé ✓' });
  const bare = liveNode('full', {
    'node-role.kubernetes.io/control-plane': '',
    'karpenter.sh/nodepool': 'a',
    other: 'x',
  });
  const fullNode = {
    ...bare,
    metadata: { ...bare.metadata, finalizers, annotations: { 'node.machine.sapcloud.io/not-managed-by-mcm': '1' } },
    spec: { unschedulable: true, taints: [{ key: 'a', effect: 'NoExecute', timeAdded: minutesAgo(3) }] },
    status: { ...bare.status, conditions: [explained] },
  };
  const exit = {
    exitCode: -1073741819,
    reason: 'Error',
    message: 'm',
    startedAt: minutesAgo(2),
    finishedAt: minutesAgo(1),
  };
  const states = [
    { waiting: { reason: 'CrashLoopBackOff', message: 'back-off' } },
    { running: { startedAt: minutesAgo(1) } },
    { terminated: exit },
  ];
  const statuses = (prefix: string) =>
    states.map((state, index) => ({
      name: prefix + index,
      image: 'a',
      imageID: '',
      ready: true,
      restartCount: 300,
      state,
      lastState: { terminated: exit },
    }));
  const containers = (prefix: string) =>
    states.map((_, index) => ({
      name: prefix + index,
      image: 'a',
      command: ['x', '--leader-elect=false'],
      args: ['--leader-elect'],
    }));
  const plain = livePod('full', 'full', { labels: { 'k8s-app': 'a', constructor: 'b' } });
  const fullPod = {
    ...plain,
    metadata: {
      ...plain.metadata,
      finalizers,
      annotations: { 'kubernetes.io/config.mirror': 'a', other: 'b' },
      ownerReferences: [{ apiVersion: 'v1', kind: 'Node', name: 'full', uid: 'u', controller: true }],
    },
    spec: {
      ...plain.spec,
      priorityClassName: 'system-node-critical',
      containers: containers('c'),
      initContainers: containers('i'),
    },
    status: {
      phase: 'Running',
      reason: 'R',
      message: 'M',
      conditions: [explained],
      containerStatuses: statuses('c'),
      initContainerStatuses: statuses('i'),
    },
  };
  await plane.create(fullNode, fullPod, liveNode('plain'), livePod('plain', 'plain'));
  await Promise.all([plane.remove(fullNode), plane.remove(fullPod)]);
});
afterAll(async () => {
  await dispatcher.destroy();
  await plane.stop();
});

const KINDS = [
  { path: '/api/v1/nodes', codec: node },
  { path: '/api/v1/namespaces/kube-system/pods', codec: pod },
];

test.each(KINDS)('protobuf and JSON give the same trimmed objects for $path', async ({ path, codec }) => {
  const [binary, json] = [await bytesOf(path, PROTOBUF), await bytesOf(path, 'application/json')];
  expect(binary.subarray(0, 3).toString()).toBe('k8s');
  const [full, ...rest] = readPage(binary).items.map((item) => item(codec));
  expect([full, ...rest]).toEqual(readPage(json).items.map((item) => item(codec)));
  // A field that the fixture leaves empty would agree whatever its number.
  const untried = Object.keys(full).filter((name) => JSON.stringify(full[name]) === JSON.stringify(codec.empty[name]));
  expect(untried).toEqual(codec === node ? ['namespace'] : []);
});

test.each(KINDS)('a list of $path that is cut short is refused or whole', async ({ path, codec }) => {
  const bytes = await bytesOf(path, PROTOBUF);
  const decode = (part: Buffer) => readPage(part).items.map((item) => item(codec));
  const whole = JSON.stringify(decode(bytes));
  for (let length = 0; length < bytes.length; length++) {
    let result = whole;
    try {
      result = JSON.stringify(decode(bytes.subarray(0, length)));
    } catch {
      // Refused.
    }
    expect(result).toBe(whole);
  }
});

test('damaged protobuf ends in objects of the right shape or an Error', async () => {
  const list = await bytesOf(KINDS[1].path, PROTOBUF);
  const events = await bytesOf(`${KINDS[1].path}?watch=1&resourceVersion=0&timeoutSeconds=1`, PROTOBUF);
  const readers = [
    { bytes: list, read: (bytes: Buffer) => readPage(bytes).items.map((item) => item(pod)) },
    {
      bytes: events,
      read(bytes: Buffer) {
        const found: object[] = [];
        new Frames(true, (frame) => found.push(protobufEvent(frame).object(pod))).push(bytes);
        return found;
      },
    },
  ];
  expect(readers[1].read(events)).toEqual(expect.arrayContaining(readers[0].read(list)));
  const damage = fc.array(fc.tuple(fc.nat(), fc.uint8Array({ minLength: 1, maxLength: 10 })), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(fc.constantFrom(...readers), damage, ({ bytes, read }, edits) => {
      const damaged = Buffer.from(bytes);
      for (const [offset, patch] of edits) Buffer.from(patch).copy(damaged, offset % damaged.length);
      let objects: object[] = [];
      try {
        objects = read(damaged);
      } catch (error) {
        expect(error).toBeInstanceOf(Error);
      }
      for (const object of objects) expect(Object.keys(object)).toEqual(Object.keys(pod.empty));
    }),
    { numRuns: 30 * fc.readConfigureGlobal().numRuns! },
  );
});
