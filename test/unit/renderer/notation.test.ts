import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editSettings, parseSettings } from '../../../electron/settings/text.ts';
import {
  APPS,
  besideField,
  CONTROL_PLANE,
  GROUP_SIZES,
  NAMESPACES,
  NODES,
  POD_SELECTORS,
  RESOURCES,
} from '../../../renderer/settings/notation.ts';

const name = fc.stringMatching(/^[a-z][a-z\d-]{0,8}\d$/);
const names = fc.array(fc.oneof(name, fc.ipV4(), fc.ipV6()), { minLength: 1 });
const selector = fc.constantFrom('app=web', 'app in (a, b),!canary', 'example.com/tier!=db');

test.each([
  ['nodes', NODES, names],
  ['controlPlane', CONTROL_PLANE, fc.oneof(fc.nat(9), names)],
  ['groups', GROUP_SIZES, fc.dictionary(name, fc.nat(5000), { minKeys: 1 })],
  ['pods', POD_SELECTORS, fc.array(fc.record({ namespace: name, selector }), { minLength: 1 })],
  [
    'resources',
    RESOURCES,
    fc.array(
      fc.record(
        {
          kind: name.map((it) => `${it}.example.com`),
          namespace: name,
          condition: fc.constantFrom('Available', 'example.com/Synced'),
        },
        { requiredKeys: ['kind'] },
      ),
      { minLength: 1 },
    ),
  ],
])('expect.%s survives the trip through its field and the file', (key, notation, values) => {
  fc.assert(
    fc.property(values, (value) => {
      const edit = { path: ['contexts', 'prod', 'expect', key], value: notation.read(notation.write(value)) };
      expect(parseSettings(editSettings('', [edit]), 'config.yaml').contexts.prod.expect[key]).toEqual(value);
    }),
  );
});

test('a list may be pasted from a terminal', () => {
  expect(NODES.read('a b\nc,, d,')).toEqual(['a', 'b', 'c', 'd']);
  expect(GROUP_SIZES.read('workers=3\ngpu : 1')).toEqual({ workers: 3, gpu: 1 });
});

test('groups need no commas between them', () => {
  expect(GROUP_SIZES.read('workers: 3 gpu: 1')).toEqual({ workers: 3, gpu: 1 });
});

test.each([
  ['3 nodes', CONTROL_PLANE, '“3” would be read as a node’s name. For a count, enter only digits'],
  ['three', CONTROL_PLANE, '“three” would be read as a node’s name'],
  ['3x', CONTROL_PLANE, '“3x” would be read'],
  ['3.5', CONTROL_PLANE, '“3.5” is not a node name'],
  ['3-5', CONTROL_PLANE, '“3-5” is not a node name'],
  ['>=3', CONTROL_PLANE, '“>=3” is not a node name'],
  ['12', NODES, 'List the nodes by name'],
  ['[a, b]', NODES, '“[a” is not a node name'],
  ['worker-*', NODES, 'is not a node name'],
  ['10.0.0.256', NODES, 'is not a node name or an IP address'],
  ['10.0.0.1:6443', NODES, 'is not a node name or an IP address'],
  ['k8s-app=kube-dns', APPS, 'is not a label value'],
  ['etcd; kube-dns', APPS, '“etcd;” is not a label value'],
  ['shop and payments', NAMESPACES, 'Separate the names with commas'],
  ['big workers: 3', GROUP_SIZES, '“big” needs a name and a size'],
  ['workers: 1,000', GROUP_SIZES, '“000” needs a name and a size'],
  ['workers: 3; gpu: 1', GROUP_SIZES, 'needs a name and a size'],
  ['gpu: 1, gpu: 2', GROUP_SIZES, '“gpu” is listed twice'],
])('%s is refused, not misread', (text, notation, message) => {
  expect(() => notation.read(text)).toThrow(message);
});

test('commas alone are not an empty list', () => {
  for (const notation of [NODES, CONTROL_PLANE, APPS, NAMESPACES, GROUP_SIZES])
    expect(() => notation.read(', ,')).toThrow('The list has no entries');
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
