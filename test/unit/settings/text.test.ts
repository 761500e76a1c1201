import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editSettings, parseSettings } from '../../../electron/settings/text.ts';
import { DEFAULT_SETTINGS, settingsFor, unmatchedContextKeys, unmatchedKeysWarning } from '../../../shared/settings.ts';

const parse = (text: string) => parseSettings(text, 'config.yaml');
const set = (value: unknown, ...path: string[]) => ({ path, value });

describe('reading', () => {
  test.each(['', '# nothing yet\n', '---\n', '{}', 'version: 1\n---\n', 'contexts:\nnotifications:\n'])(
    '%j gives the defaults',
    (text) => {
      expect(parse(text)).toMatchObject(DEFAULT_SETTINGS);
    },
  );

  test('values stay as typed', () => {
    const { contexts } = parse(
      'contexts:\n  1.10: { alias: 007, monitor: Off, pinned: yes, expect: { controlPlane: 3 } }',
    );
    expect(contexts['1.10']).toMatchObject({ alias: '007', monitor: 'off', pinned: true, expect: { controlPlane: 3 } });
  });

  test.each(['__proto__', 'constructor', 'null'])('a context or a node group may be called %s', (name) => {
    const settings = parse(`contexts:\n  ${name}: { production: true, expect: { groups: { ${name}: 3 } } }`);
    const { production, expect: expectations } = settingsFor(settings, name);
    expect([production, Object.entries(expectations.groups ?? {})]).toEqual([true, [[name, 3]]]);
    expect(settingsFor(settings, 'other').production).toBe(false);
  });

  test('lines may end with a carriage return alone', () => {
    const text = '# mine\rcontexts:\r  prod:\r    production: true\r';
    expect(settingsFor(parse(text), 'prod').production).toBe(true);
    expect(() => parse(`${text}    pined: true\r`)).toThrow('line 5');
    expect(editSettings(text, [set(5, 'intervalSeconds')])).toBe(`${text}intervalSeconds: 5\r`);
  });

  test('keys that match no context are named', () => {
    const settings = parse('contexts: { prod: {}, prdo: {}, __proto__: {} }');
    expect(unmatchedContextKeys(settings, ['prod', 'lab'])).toEqual(['prdo', '__proto__']);
    expect(unmatchedKeysWarning(settings, ['prod', '__proto__'])).toContain('The settings for "prdo" have no effect');
    expect(unmatchedKeysWarning(settings, ['prod', 'prdo', '__proto__'])).toBeUndefined();
  });

  test.each([
    ['\nintervalSeconds: 0', 'line 2: intervalSeconds must be a whole number'],
    ['contexts:\n  a:\n    pined: true', 'line 3: contexts.a.pined is not a setting'],
    [
      'contexts:\n  a:\n    expect:\n      pods:\n        - { namespace: x, selector: "a in b" }',
      'line 5: contexts.a.expect.pods.0.selector is not a label selector',
    ],
    ['version:1\ncontexts: {}', 'line 1: expected "name: value", with a space after the colon'],
    ['contexts:\n\u00a0\u00a0prod: {}', '(the line has a non-breaking space)'],
    ['version: 2', 'line 1: version must be 1'],
    ['intervalSeconds: 1\nintervalSeconds: 2', 'line 2'],
    ['kubeconfigs: [a\n', 'config.yaml, line'],
  ])('%j is refused with its place', (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });
});

describe('editing', () => {
  test('keeps comments, order and line ends', () => {
    const text =
      '# mine\nintervalSeconds: 30 # slow link\ncontexts:\n  # the big one\n  prod:\n    pinned: true\n'.replaceAll(
        '\n',
        '\r\n',
      );
    const edited = editSettings(text, [set(10, 'intervalSeconds'), set(['shop'], 'contexts', 'prod', 'namespaces')]);
    expect(edited).toBe(`${text.replace('30', '10')}    namespaces: [shop]\r\n`);
  });

  test.each([
    [
      'a removed value',
      'contexts:\n  # the big one\n  prod:\n    # why\n    pinned: true # asked for\n  b: {}\n',
      undefined,
    ],
    ['a section that held only a comment', 'contexts: # the big one\n  # why\n  # asked for\n', true],
    ['a file that held only comments', '# the big one\n# why\n# asked for\n', true],
  ])('keeps the comments of %s', (_, text, value) => {
    const edited = editSettings(text, [set(value, 'contexts', 'prod', 'pinned')]);
    expect(edited).toMatch(/the big one[^]*why[^]*asked for/);
    expect(settingsFor(parse(edited), 'prod').pinned).toBe(Boolean(value));
  });

  test.each([
    [
      'inside a list',
      'kubeconfigs:\n  # work\n  - a # EU\n  - b # until May\n  # home\n  - c\n',
      set(['a', 'c', 'd'], 'kubeconfigs'),
      'kubeconfigs:\n  # work\n  - a # EU\n  # until May\n  # home\n  - c\n  - d\n',
    ],
    [
      'inside a mapping that is replaced',
      'notifications:\n  enabled: no # at night\n  confirmSeconds: 5 # quick\n',
      set({ enabled: 'no', confirmSeconds: 6 }, 'notifications'),
      'notifications:\n  enabled: no # at night\n  confirmSeconds: 6 # quick\n',
    ],
    [
      'after a trailing ---',
      'version: 1\n---\n# parked:\n#   shortcut: F9\n',
      set(5, 'intervalSeconds'),
      'version: 1\nintervalSeconds: 5\n---\n# parked:\n#   shortcut: F9\n',
    ],
    [
      'on a << line',
      'contexts:\n  a: &base {quiet: true}\n  b:\n    <<: *base # like a\n',
      set(true, 'contexts', 'b', 'pinned'),
      'contexts:\n  a: &base {quiet: true}\n  b:\n    <<: *base # like a\n    pinned: true\n',
    ],
  ])('keeps comments in their place %s', (_, text, edit, edited) => {
    expect(editSettings(text, [edit])).toBe(edited);
  });

  test('removes sections that it leaves empty', () => {
    const edits = [set(true, 'contexts', 'a', 'quiet'), set(undefined, 'contexts', 'a', 'quiet')];
    expect(editSettings('', edits)).toBe('version: 1\n');
  });

  test.each([
    ['an alias', 'contexts:\n  a: &base { pinned: true }\n  b: *base\n'],
    ['a merge key', 'contexts:\n  a: &base { pinned: true }\n  b: { <<: *base }\n'],
    ['an anchor on a merge key', 'contexts:\n  a: { <<: &base { pinned: true } }\n  b: { <<: *base }\n'],
  ])('changes one context only, though it shares %s', (_, text) => {
    for (const [edited, other] of [
      ['a', 'b'],
      ['b', 'a'],
    ]) {
      for (const value of [false, undefined]) {
        const { contexts } = parse(editSettings(text, [set(value, 'contexts', edited, 'pinned')]));
        expect([contexts[edited]?.pinned ?? false, contexts[other].pinned]).toEqual([false, true]);
      }
    }
  });

  test('any name and alias are read back as they were given', () => {
    const odd = fc.constantFrom(
      'null',
      '~',
      'true',
      '1.0',
      '*a',
      'a: b',
      '#',
      'constructor',
      '__proto__',
      'a\nb',
      '---',
      'arn:aws:eks:x/y',
    );
    const word = fc.oneof(
      odd,
      fc.string({ minLength: 1, unit: 'grapheme' }).filter((text) => text.trim() === text),
    );
    fc.assert(
      fc.property(word, word, (name, alias) => {
        const text = editSettings('', [
          set(alias, 'contexts', name, 'alias'),
          set({ [alias]: 2 }, 'contexts', name, 'expect', 'groups'),
        ]);
        const read = settingsFor(parse(text), name);
        expect([read.alias, Object.entries(read.expect.groups)]).toEqual([alias, [[alias, 2]]]);
      }),
      { numRuns: 300 },
    );
  });
});
