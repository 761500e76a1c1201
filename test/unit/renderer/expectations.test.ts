import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  entriesOf,
  lostByReplacing,
  RECORDABLE,
  recordedByDefault,
  unknownNodesWarning,
  withPresent,
} from '../../../renderer/settings/expectations.ts';

const PRESENT = { controlPlane: 1, apps: ['kube-dns'], nodes: ['a'], groups: { workers: 1 } };

test('recording loses no expectation, except those that it named and was told to replace', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const names = fc.uniqueArray(name);
  const size = fc.integer({ min: 1, max: 3 });
  const kinds = { controlPlane: size, apps: names, nodes: names, groups: fc.dictionary(name, size) };
  const written = fc.record({ ...kinds, controlPlane: fc.oneof(size, names) }, { requiredKeys: [] });
  fc.assert(
    fc.property(written, fc.record(kinds), fc.boolean(), (before, present, replace) => {
      const after = withPresent(before, present, replace);
      for (const kind of RECORDABLE) {
        const lost = entriesOf(before[kind]).filter((entry) => !entriesOf(after[kind]).includes(entry));
        expect(lost).toEqual(replace ? lostByReplacing(before, present, kind) : []);
      }
    }),
  );
});

test('the first recording has the nodes, by group if they have groups, and no managed control plane', () => {
  expect(recordedByDefault({}, PRESENT)).toEqual(['controlPlane', 'apps', 'groups']);
  expect(recordedByDefault({}, { ...PRESENT, controlPlane: 0, groups: {} })).toEqual(['apps', 'nodes']);
});

test('a later recording starts from the kinds that are expected already', () => {
  expect(recordedByDefault({ apps: ['etcd'], nodes: ['b'] }, PRESENT)).toEqual(['apps', 'nodes']);
});

test('a list of nodes is doubted only if it can be seen to match none', () => {
  expect(unknownNodesWarning(['drei'], ['a'])).toContain('no node named “drei”');
  for (const value of [['A', 'gone'], ['10.0.0.1'], 3]) expect(unknownNodesWarning(value, ['a'])).toBeUndefined();
  expect(unknownNodesWarning(['drei'], undefined)).toBeUndefined();
});
