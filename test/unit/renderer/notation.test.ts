import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editSettings, parseSettings } from '../../../electron/settings/text.ts';
import {
  besideField,
  COUNT_OR_LIST,
  expectationEdits,
  GROUP_SIZES,
  LIST,
  POD_SELECTORS,
} from '../../../renderer/settings/notation.ts';

const name = fc.stringMatching(/^[a-z][a-z\d-]{0,8}[a-z\d]$/);
const names = fc.array(fc.oneof(name, fc.ipV4(), fc.ipV6()), { minLength: 1 });
const selector = fc.constantFrom('app=web', 'app in (a, b),!canary', 'example.com/tier!=db');

test.each([
  ['nodes', LIST, names],
  ['controlPlane', COUNT_OR_LIST, fc.oneof(fc.nat(9), names)],
  ['groups', GROUP_SIZES, fc.dictionary(name, fc.nat(5000), { minKeys: 1 })],
  ['pods', POD_SELECTORS, fc.array(fc.record({ namespace: name, selector }), { minLength: 1 })],
])('expect.%s survives the trip through its field and the file', (key, notation, values) => {
  fc.assert(
    fc.property(values, (value) => {
      const edit = { path: ['contexts', 'prod', 'expect', key], value: notation.read(notation.write(value)) };
      expect(parseSettings(editSettings('', [edit]), 'config.yaml').contexts.prod.expect[key]).toEqual(value);
    }),
  );
});

test('a list may be pasted from a terminal', () => {
  expect(LIST.read('a b\nc,, d,')).toEqual(['a', 'b', 'c', 'd']);
  expect(GROUP_SIZES.read('workers=3\ngpu : 1')).toEqual({ workers: 3, gpu: 1 });
});

test('text that is not in the notation is refused with an example', () => {
  expect(() => GROUP_SIZES.read('workers: 3, gpu')).toThrow('“gpu” needs a name and a size, such as workers: 3');
  expect(() => POD_SELECTORS.read('app=web')).toThrow('“app=web” needs a namespace and a selector');
});

test.each([
  ['intervalSeconds must be a whole number', ['intervalSeconds'], 'this must be a whole number'],
  ['contexts.a.b.namespaces.1 is wrong', ['contexts', 'a.b', 'namespaces'], 'entry 2 is wrong'],
  ['expect.pods.0.selector is wrong', ['expect', 'pods'], 'the selector in entry 1 is wrong'],
  ['expect.groups.gpu is wrong', ['expect', 'groups'], 'gpu is wrong'],
  ['the disk is full', ['shortcut'], 'the disk is full'],
])('beside its field, "%s" loses its path', (message, path, shown) => {
  expect(besideField(`Not saved: ${message}`, path)).toBe(`Not saved: ${shown}`);
});

test('node names and group sizes are expected only if ticked, and a managed control plane never', () => {
  const present = { controlPlane: 0, apps: ['kube-dns'], nodes: ['a'], groups: { workers: 1 } };
  const recorded = (also) => {
    const before = 'contexts: { prod: { expect: { controlPlane: 3 } } }';
    return parseSettings(editSettings(before, expectationEdits('prod', present, also)), '').contexts.prod.expect;
  };
  expect(recorded({ nodes: false, groups: false })).toEqual({ apps: ['kube-dns'] });
  expect(recorded({ nodes: true, groups: true })).toEqual({ apps: ['kube-dns'], nodes: ['a'], groups: { workers: 1 } });
});
