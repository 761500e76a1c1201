import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECKS } from '../../../electron/checks/check-list.ts';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { kindsOf } from '../../../electron/checks/engine/plan.ts';
import { CHECK_FAILED } from '../../../electron/checks/engine/run-check.ts';
import { nodeRows, presentState } from '../../../electron/checks/inventory.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import { BROKEN, CRASH, dnsLabels, GIVEN } from '../../support/broken-cluster.ts';
import { gap, judged, observationOf, readByPlan, storeOf, trimmed } from '../../support/judging.ts';
import { apiService, is, lease, NOW, pod, podEvent, running, unschedulablePod } from '../../support/saved-objects.ts';

const cluster = fc.subarray(BROKEN, { minLength: 10 });
const verdictOf = (objects: object[]) => judge(observationOf(objects, GIVEN));
const findingsOf = (objects: object[]) => judged(objects, GIVEN).findings;

test('the order of objects makes no difference', () => {
  const shuffled = cluster.chain((objects) =>
    fc.tuple(fc.constant(objects), fc.shuffledSubarray(objects, { minLength: objects.length })),
  );
  fc.assert(
    fc.property(shuffled, ([objects, reordered]) => void expect(verdictOf(reordered)).toEqual(verdictOf(objects))),
  );
});

test('objects that only look like those of the platform change no finding', () => {
  const elsewhere = [
    ...running('Deployment', 'coredns', [CRASH, { on: 'cp2' }], {
      namespace: 'blog',
      ...dnsLabels,
    }),
    ...running('DaemonSet', 'logs', [CRASH], { namespace: 'blog', wants: 9 }),
    unschedulablePod('karpenter', 9, { namespace: 'blog' }),
    { ...lease('kube-scheduler', 900), metadata: { name: 'kube-scheduler', namespace: 'blog' } },
  ];
  fc.assert(
    fc.property(cluster, (objects) => void expect(findingsOf([...objects, ...elsewhere])).toEqual(findingsOf(objects))),
  );
});

test('unrelated healthy objects change no finding', () => {
  const healthy = [
    ...running('Deployment', 'fine', [{ on: 'elsewhere' }]),
    ...running('Deployment', 'fine', [{ on: 'elsewhere' }], { namespace: 'shop' }),
    pod('bare', { on: 'elsewhere' }),
    apiService('v1.fine', is('Available', 'True')),
  ];
  fc.assert(
    fc.property(cluster, (some) => {
      const objects = [...some, ...running('Deployment', 'web', [{}], { namespace: 'shop' })];
      expect(findingsOf([...objects, ...healthy])).toEqual(findingsOf(objects));
    }),
  );
});

test('no two findings have one key, and nothing changes before nextChangeAt', () => {
  fc.assert(
    fc.property(cluster, (objects) => {
      const {
        findings,
        checks,
        nextChangeAt = NOW + 1e9,
      } = judged(
        objects.filter(({ kind }) => kind !== 'Lease'),
        GIVEN,
      );
      expect(new Set(findings.map((it) => it.id)).size).toBe(findings.length);
      const later = { ...GIVEN, observation: { now: nextChangeAt - 1 } };
      expect(
        judged(
          objects.filter(({ kind }) => kind !== 'Lease'),
          later,
        ).checks,
      ).toEqual(checks);
    }),
  );
});

const KINDS = kindsOf(CHECKS, { ...DEFAULT_CONTEXT_SETTINGS, ...GIVEN });

test('the broken cluster has an object of every kind', () => {
  const { objects } = observationOf(BROKEN, GIVEN);
  expect(KINDS.filter((kind) => objects.list(kind).length === 0)).toEqual([]);
});

test('judging only what the plan reads gives the same findings as judging a whole dump', () => {
  // A dump also has an application's pods, which can tell since when it has been down.
  const comparable = ({ checks }) =>
    checks
      .flatMap(({ findings }) => findings)
      .map((it) => (it.reason === 'ApplicationDown' ? { ...it, since: '' } : it));
  const settings = fc.constantFrom(GIVEN, {}, { production: true }, { namespaces: ['*'], production: true });
  const most = fc.subarray(BROKEN, { maxLength: 8 }).map((some) => BROKEN.filter((it) => !some.includes(it)));
  fc.assert(
    fc.property(fc.oneof(cluster, most), settings, (some, given) => {
      // A dump with no events at all is judged without them.
      const objects = [...some, podEvent('a/p', 'Pulled', 'Done', 1, 'Normal')];
      const { verdict, unread } = judge(readByPlan(objects, given).observation);
      expect(unread).toBe(false);
      expect(comparable(verdict)).toEqual(comparable(judged(objects, given)));
    }),
  );
});

test('whatever cannot be seen, no check crashes and an unknown one sets partial', () => {
  fc.assert(
    fc.property(cluster, fc.subarray(KINDS), (objects, hidden) => {
      const { checks, partial } = judged(objects, { ...GIVEN, gaps: hidden.map((kind) => gap(kind)) });
      expect(partial || checks.every(({ status }) => status !== 'unknown')).toBe(true);
    }),
  );
});

/** Copies of `value`, each with one field, at any depth, replaced. */
function* damaged(value: unknown, replacement: unknown): Generator {
  yield replacement;
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const changed of damaged(inner, replacement)) {
      yield Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: changed });
    }
  }
}

const fieldsOf = (object: object) => JSON.stringify(object).replace(/:("[^"]*"|\d+)/g, '');
const ONE_OF_EACH_SHAPE = [...new Map(BROKEN.map((it) => [it.kind + fieldsOf(it), it])).values()];

test.each(ONE_OF_EACH_SHAPE)('damage to any one field of the $kind $metadata.name crashes nothing', (original) => {
  const whole = observationOf(BROKEN, GIVEN);
  const listings = trimmed(BROKEN, whole.settings);
  const { kind } = trimmed([original], whole.settings).find(({ objects }) => objects.length > 0)!;
  const others = whole.objects.list(kind).filter(({ name }) => name !== original.metadata.name);
  const copies = [undefined, null, 'text', -1e300, [{}], {}]
    .flatMap((replacement) => [...damaged(original, replacement)])
    .map((copy) => kind.codec.fromJson(copy));
  // Most damage is read as the same empty value, which need be judged only once.
  for (const copy of new Map(copies.map((it) => [JSON.stringify(it), it])).values()) {
    const objects = storeOf([...listings, { kind, objects: [...others, copy] }], [], ['discovery.k8s.io']);
    const observation = { ...whole, objects, paired: { objects, kubectl: {} } };
    const output = JSON.stringify([judge(observation).verdict, nodeRows(observation), presentState(observation)]);
    expect(output).not.toMatch(new RegExp(`${CHECK_FAILED}|undefined|NaN`));
  }
});
