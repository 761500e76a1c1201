import { describe, expect, test } from 'vitest';
import { EVENTS } from '../../../electron/objects/kinds/events.ts';
import { CRASH } from '../../support/broken-cluster.ts';
import { gap, judged, type Given } from '../../support/judging.ts';
import {
  application,
  CONTROL_PLANE,
  disruptionBudget,
  node,
  pod,
  podEvent,
  running,
  unavailable,
  unplaced,
  waiting,
  WEEK,
  workers,
  type PodOptions,
} from '../../support/saved-objects.ts';

const TEAMS = ['a/one', 'a/two', 'b/three'];
/** Each workload has an old pod that serves, and a new one called `NAME-2`. */
const teams = (fresh: PodOptions, paths = TEAMS) => paths.flatMap((path) => application(path, [{}, fresh]));
const events = (reason: string, message: string, minutes?: number) =>
  TEAMS.map((path) => podEvent(`${path}-2`, reason, message, minutes));
const OTHER_EVENT = podEvent('c/other', 'Pulled', 'Done', 1, 'Normal');
const cluster = (objects: object[], given?: Given) => judged([...workers(3), OTHER_EVENT, ...objects], given);
const UNSCHEDULABLE = 'pods.starting degraded unschedulable PodsUnschedulable';

describe('unschedulable pods', () => {
  test.each([
    [4.9, 'healthy'],
    [5, 'progressing'],
    [9.9, 'progressing'],
    [10, 'degraded'],
  ])('after %s min: %s', (minutes, status) => {
    expect(cluster(teams(unplaced(minutes))).status).toBe(status);
  });

  test('take three workloads in two namespaces, and are timed from the third', () => {
    expect(cluster(teams(unplaced(60), ['a/one', 'b/two'])).brief).toEqual([]);
    expect(cluster(teams(unplaced(60), ['a/one', 'a/two', 'a/three'])).brief).toEqual([]);
    const old = teams(unplaced(600), ['a/one', 'b/two']);
    expect(cluster([...old, ...teams(unplaced(6), ['c/new'])]).status).toBe('progressing');
    expect(cluster([...teams(unplaced(11)), ...teams(unplaced(1), ['c/new'])]).brief).toEqual([UNSCHEDULABLE]);
  });

  test('the finding quotes the scheduler, and names cordons, budgets and workloads that are down', () => {
    const { messages } = cluster([
      ...teams(unplaced(20)),
      ...application('c/down', [unplaced(20)], unavailable(20)),
      node('x', { cordoned: true }),
      node('cp', { labels: CONTROL_PLANE }),
      ...[disruptionBudget('tight', 0), disruptionBudget('loose', 1), disruptionBudget('unused', 0, 0)],
    ]);
    expect(messages).toHaveLength(2);
    expect(messages[1]).toMatch(
      /^The pods of 4 workloads cannot be scheduled: 0\/3 nodes are available: 3 Insufficient cpu/,
    );
    expect(messages[1]).toMatch(
      /1 of 4 workers is cordoned\. The disruption budget shop\/tight allows no eviction\. No pod is ready in c\/down$/,
    );
  });

  test.each<[string, PodOptions]>([
    ['Jobs', { ...unplaced(60), owner: 'Job/batch' }],
    ['scheduling gates', unplaced(60, '', 'SchedulingGated')],
    ['negative priority', { ...unplaced(60), spec: { priority: -1 } }],
    ['pods a week old', unplaced(WEEK)],
    ['pods being deleted', { ...unplaced(60), deleted: 1 }],
    ['a claim', unplaced(60, 'pod has unbound immediate PersistentVolumeClaims')],
    [
      'a node selector',
      unplaced(60, "1 node(s) had untolerated taint {gpu: }, 2 node(s) didn't match Pod's node affinity/selector"),
    ],
    ['spare replicas', unplaced(60, "1 node(s) didn't match pod anti-affinity rules")],
  ])('%s are left out', (_, fresh) => {
    expect(cluster(teams(fresh)).brief).toEqual([]);
  });

  test.each<PodOptions>([
    unplaced(WEEK - 1),
    unplaced(60, "1 Too many pods, 2 node(s) didn't match Pod's node affinity/selector"),
    unplaced(60, '3 node(s) had untolerated taint(s)'),
  ])('their look-alikes are not (%#)', (fresh) => {
    expect(cluster(teams(fresh)).brief).toEqual([UNSCHEDULABLE]);
  });
});

describe('pods stuck in ContainerCreating', () => {
  const creating = (minutes: number, more = {}) => teams({ ...waiting(minutes, 'ContainerCreating'), ...more });
  const NO_ADDRESS = events('FailedCreatePodSandBox', 'No address is left');

  test.each([
    [1.9, 'healthy'],
    [2, 'progressing'],
    [10, 'degraded'],
  ])('after %s min: %s', (minutes, status) => {
    expect(cluster([...creating(minutes), ...NO_ADDRESS]).status).toBe(status);
  });

  test('the finding names the nodes, and quotes the newest warning', () => {
    expect(cluster([...creating(20), ...events('FailedMount', 'Earlier', 9), ...NO_ADDRESS])).toMatchObject({
      brief: ['pods.starting degraded FailedCreatePodSandBox PodsStuckCreating'],
      messages: [
        'The pods of 3 workloads are stuck in ContainerCreating on w2: No address is left (FailedCreatePodSandBox)',
      ],
    });
  });

  test.each([
    ['their own Secret', events('FailedMount', 'MountVolume.SetUp failed for volume "a" : secret "a" not found')],
    ['their own ConfigMap', events('FailedMount', 'configmap "a" not found')],
    ['different things', TEAMS.map((path, at) => podEvent(`${path}-2`, `Reason${at}`, 'Why'))],
    ['a large image, with no warning', []],
    ['nothing that an earlier pod of their name did', events('FailedMount', 'Earlier', 30)],
  ])('pods that wait for %s are no group', (_, warnings) => {
    expect(cluster([...creating(20), ...warnings]).brief).toEqual([]);
  });

  test("those on an unready node are that node's doing", () => {
    expect(cluster([node('x', { down: 9 }), ...creating(20, { on: 'x' }), ...NO_ADDRESS]).brief).toEqual([
      'nodes.ready degraded x NodeNotReady',
    ]);
  });

  test('a dump without events still shows them, and events that may not be read make the check unknown', () => {
    expect(judged([...workers(3), ...creating(20)]).messages).toEqual([
      'The pods of 3 workloads are stuck in ContainerCreating on w2',
    ]);
    expect(cluster(creating(20), { gaps: [gap(EVENTS)] }).check('pods.starting').status).toBe('unknown');
  });
});

describe('pods that fail to pull', () => {
  const pulling = (image: string, paths = TEAMS) =>
    teams(waiting(20, 'ImagePullBackOff', `Back-off pulling image "${image}"`, image), paths);
  const failed = (image: string, why: string) => events('Failed', `Failed to pull image "${image}": ${why}`);

  test.each([
    ['nginx:1', 'docker.io'],
    ['team/web', 'docker.io'],
    ['reg.example:5000/web', 'reg.example:5000'],
  ])('%s is of %s', (image, registry) => {
    expect(cluster([...pulling(image), ...failed(image, '401 Unauthorized')])).toMatchObject({
      brief: [`pods.starting degraded ${registry} PodsCannotPull`],
      messages: [
        `The pods of 3 workloads cannot pull images from ${registry}: Failed to pull image "${image}": 401 Unauthorized`,
      ],
    });
  });

  test.each(['web:v2: not found', 'manifest unknown', 'code = NotFound'])('"%s" is a mistyped tag', (why) => {
    expect(cluster([...pulling('web'), ...failed('web', why)]).brief).toEqual([]);
    expect(cluster(teams(waiting(20, 'ErrImagePull', why, 'web'))).brief).toEqual([]);
  });

  test('each registry is counted by itself', () => {
    const paths = TEAMS.flatMap((path, at) =>
      teams(waiting(20, 'ErrImagePull', 'timeout', `r${at}.example/web`), [path]),
    );
    expect(cluster(paths).brief).toEqual([]);
  });

  test('once the events that say why have expired, it takes one pod that still says so', () => {
    expect(cluster(pulling('web')).brief).toEqual([]);
    expect(cluster([...pulling('web'), failed('web', '401')[2]!]).messages).toEqual([
      expect.stringMatching(/3 workloads.*401$/),
    ]);
  });
});

describe('the workloads of a group', () => {
  const namespaces = ['a', 'b'];

  test('get no findings of their own, in any tier', () => {
    const db = running('StatefulSet', 'db', [unplaced(20)], { namespace: 'a', wants: 3 });
    const objects = [
      ...teams(unplaced(20), [...TEAMS, 'kube-system/agent']),
      ...application('c/down', [unplaced(20)], unavailable(20)),
      ...db,
    ];
    expect(cluster(objects, { namespaces }).brief).toEqual([UNSCHEDULABLE]);
  });

  test('keep critical ones, and crash loops', () => {
    const objects = [
      ...teams(unplaced(20)),
      ...application('a/down', [unplaced(20)]),
      ...application('b/crash', [{}, CRASH, unplaced(20)]),
    ];
    expect(cluster(objects, { namespaces, production: true }).brief).toEqual([
      UNSCHEDULABLE,
      'workloads critical down Unschedulable',
      'workloads degraded crash CrashLoop',
    ]);
  });

  test('one that was degraded before the group formed stays so until the group is', () => {
    const after = (minutes: number) =>
      cluster([...teams(unplaced(60), ['a/old']), ...teams(unplaced(minutes), ['a/one', 'b/two'])], { namespaces })
        .brief;
    expect(after(6)).toEqual([
      UNSCHEDULABLE.replace('degraded', 'progressing'),
      'workloads degraded old Unschedulable',
    ]);
    expect(after(10)).toEqual([UNSCHEDULABLE]);
  });

  test('bare pods are none', () => {
    expect(cluster(['a', 'b', 'c'].map((namespace) => pod('p', { ...unplaced(60), namespace }))).brief).toEqual([]);
  });
});
