import { describe, expect, test } from 'vitest';
import { JudgementMemory } from '../../../electron/fleet/judgement-memory.ts';
import { ENDPOINT_SLICES } from '../../../electron/objects/kinds/endpoint-slices.ts';
import { MINUTE } from '../../../shared/time.ts';
import { CRASH } from '../../support/broken-cluster.ts';
import { gap, judged, type Given } from '../../support/judging.ts';
import {
  ago,
  application,
  endpointSlice,
  NOW,
  refused,
  rulesFor,
  service,
  unavailable,
  webhook,
  workers,
  workload,
} from '../../support/saved-objects.ts';

const PATH = 'policy/guard';
const CALL = 'Internal error occurred: failed calling webhook "hook": context deadline exceeded';
const cluster = (objects: object[], given?: Given) =>
  judged([...workers(2), service('default/kubernetes'), ...objects], given);
const backed = (ready: boolean, changed?: number, more = {}) => [
  webhook('hook', PATH, more),
  service(PATH),
  endpointSlice(PATH, ready, changed),
];
const down = (level: string) => [`api.webhooks ${level} hook WebhookDown`];

describe('a webhook with no backend', () => {
  test('has 2 minutes, and then names itself, its Service and what is refused', () => {
    expect(cluster(backed(true, 9)).brief).toEqual([]);
    expect(cluster(backed(false, 1.9)).brief).toEqual(down('progressing'));
    expect(cluster(backed(false, 2))).toMatchObject({
      brief: down('critical'),
      summary: 'The webhook hook is down: new pods are refused',
      messages: ['Its Service policy/guard has no ready endpoint, so new pods are refused'],
    });
    expect(cluster([webhook('hook', PATH, {}, 'Mutating')])).toMatchObject({
      brief: down('critical'),
      messages: ['Its Service policy/guard does not exist, so new pods are refused'],
    });
  });

  const selecting = (operator: string) => ({ matchExpressions: [{ key: 'a', operator, values: ['b'] }] });
  test.each<[object, string]>([
    [{ namespaceSelector: selecting('NotIn'), objectSelector: selecting('DoesNotExist') }, 'critical'],
    [rulesFor('*', '*', '*'), 'critical'],
    [{ namespaceSelector: selecting('In') }, 'degraded'],
    [{ objectSelector: { matchLabels: { a: 'b' } } }, 'degraded'],
    [rulesFor('', 'pods', 'UPDATE'), 'degraded'],
    [rulesFor('', 'pods/exec'), 'degraded'],
    [rulesFor('networking.k8s.io', 'ingresses'), 'degraded'],
  ])('with %j it is %s', (more, level) => {
    expect(cluster(backed(false, 9, more)).brief).toEqual(down(level));
  });

  test('is one finding with its own workload, the webhooks beside it and forty workloads that it stops', () => {
    const stopped = Array.from({ length: 40 }, (_, at) => refused(`team${at}/web`, CALL)).flat();
    const db = workload('StatefulSet', 'db', 1, { namespace: 'shop', status: { replicas: 0, readyReplicas: 0 } });
    const verdict = cluster(
      [...backed(false, 30), webhook('other', PATH), ...application(PATH, [CRASH]), ...stopped, db],
      { production: true },
    );
    expect(verdict.brief).toEqual(down('critical'));
    expect(verdict.messages[0]).toMatch(
      /same goes for other\. 40 workloads cannot create pods: team0\/web.*Deployment guard: .*OOMKilled/,
    );
  });

  test('does not hide that a watched workload is down in production', () => {
    const objects = [
      ...backed(false, 30, { objectSelector: { matchLabels: { a: 'b' } } }),
      ...refused('shop/web', CALL),
    ];
    expect(cluster(objects, { namespaces: ['shop'] }).brief).toEqual(down('degraded'));
    expect(cluster(objects, { namespaces: ['shop'], production: true }).findings).toMatchObject([
      { name: 'hook', level: 'critical', down: true },
    ]);
  });

  test('a drain of its only pod gets the grace period, although the slice then has no time', () => {
    const written = endpointSlice(PATH, false, undefined, { managedFields: [{ time: ago(1) }] });
    expect(cluster([...backed(false), written]).brief).toEqual(down('progressing'));
    expect(cluster([...backed(false), ...application(PATH, [{ unready: 1 }], unavailable(1))]).brief).toEqual(
      down('progressing'),
    );
    expect(cluster(backed(false)).brief).toEqual(down('critical'));
  });

  test('a monitor times it from when it saw it begin, whatever pods come and go', () => {
    const memory = new JudgementMemory();
    const at = (minutes: number, objects: object[]) => {
      const { status } = cluster(objects, { observation: { memory, now: NOW + minutes * MINUTE } });
      memory.endJudgement(true);
      return status;
    };
    expect([at(0, backed(true, 60)), at(1, backed(false)), at(2, backed(false, -2)), at(3, backed(false, -3))]).toEqual(
      ['healthy', 'progressing', 'progressing', 'critical'],
    );
  });

  test('a Service name that is no label value does not spoil the read for the others', () => {
    expect(cluster([...backed(true, 9), webhook('odd', 'a/b (c)')]).brief).toEqual([
      'api.webhooks critical odd WebhookDown',
    ]);
  });

  test('is unknown while its endpoints cannot be read', () => {
    const verdict = cluster(backed(false, 9), { gaps: [gap(ENDPOINT_SLICES)] });
    expect(verdict.check('api.webhooks')).toMatchObject({ status: 'unknown', findings: [] });
  });
});

describe('calls that fail', () => {
  const unreachable = (level: string) => [`api.webhooks ${level} hook WebhookUnreachable`];
  const two = (minutes: number, message = CALL) => [
    ...refused('a/web', message, minutes),
    ...refused('b/web', message, minutes),
  ];

  test.each([
    ['ready endpoints', backed(true, 600)],
    ['a URL', [webhook('hook')]],
  ])('in two namespaces belong to a webhook with %s', (_, hook) => {
    expect(cluster([...hook, ...two(1.9)]).brief).toEqual(unreachable('progressing'));
    expect(cluster([...hook, ...two(2)]).brief).toEqual(unreachable('critical'));
    expect(cluster([...hook, ...two(30)]).messages).toEqual([
      `The API server cannot call it, so new pods are refused: ${CALL}. 2 workloads cannot create pods: a/web and b/web`,
    ]);
  });

  test('in one namespace count only on a platform or watched workload', () => {
    const one = (path: string, given?: Given) => cluster([webhook('hook'), ...refused(path, CALL)], given).brief;
    expect(one('a/web')).toEqual(['workloads notice web ApplicationDown']);
    expect(one('a/web', { namespaces: ['a'] })).toEqual(unreachable('critical'));
    expect(one('kube-system/web')).toEqual(unreachable('critical'));
  });

  test('from before the endpoints returned are waiting for a retry, for 20 minutes', () => {
    const back = (minutes: number) => cluster([...backed(true, minutes), ...two(30)], { production: true }).brief;
    expect(back(19)).toEqual(['api.webhooks progressing hook WebhookRetryAwaited']);
    expect(back(20)).toEqual(unreachable('critical'));
  });

  test.each([
    ['a denial', [webhook('hook'), ...two(30, 'admission webhook "hook" denied the request')]],
    ['a webhook that has been deleted', [webhook('other'), ...two(30)]],
  ])('%s leaves the findings with the workloads', (_, objects) => {
    expect(cluster(objects).brief).toEqual(Array(2).fill('workloads notice web ApplicationDown'));
  });
});

describe('webhooks that refuse nothing', () => {
  test('one that is ignored on failure is a notice', () => {
    expect(cluster(backed(false, 9, { failurePolicy: 'Ignore' }))).toMatchObject({
      brief: ['api.webhooks notice hook WebhookSkipped'],
      messages: ['Its Service policy/guard has no ready endpoint, so requests pass without it (failurePolicy: Ignore)'],
    });
  });

  test('a leftover is a notice only while its groups are not served', () => {
    const leftover = [webhook('hook', PATH, rulesFor('example.com', 'widgets'))];
    const notice = ['api.webhooks notice hook WebhookLeftover'];
    expect(cluster(leftover).brief).toEqual(notice);
    expect(judged([...workers(1), ...leftover, endpointSlice('default/kubernetes', true)]).brief).toEqual(notice);
    expect(cluster(leftover, { groups: ['example.com'] }).brief).toEqual(down('degraded'));
  });

  test('one with no rules, or behind an ExternalName, is not judged by endpoints', () => {
    expect(cluster(backed(false, 9, { rules: [] })).brief).toEqual([]);
    expect(cluster([webhook('hook', PATH), service(PATH, { spec: { type: 'ExternalName' } })]).brief).toEqual([]);
  });
});
