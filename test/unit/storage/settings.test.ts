import { existsSync, lstatSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SettingsStore } from '../../../electron/settings/store.ts';
import { editSettings, parseSettings } from '../../../electron/settings/text.ts';
import { DEFAULT_SETTINGS, settingsFor } from '../../../shared/settings.ts';
import { folderWith } from '../../support/files.ts';

const parse = (text: string) => parseSettings(text, 'config.yaml');
const set = (value: unknown, ...path: string[]) => ({ path, value });
const fileWith = (content: string | Uint8Array) => path.join(folderWith({ 'config.yaml': content }), 'config.yaml');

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

  test.each([
    ['\nintervalSeconds: 0', 'line 2: intervalSeconds must be a whole number'],
    ['contexts:\n  a:\n    pined: true', 'line 3: contexts.a.pined is not a setting'],
    [
      'contexts:\n  a:\n    expect:\n      pods:\n        - { namespace: x, selector: "a in b" }',
      'line 5: contexts.a.expect.pods.0.selector is not a label selector',
    ],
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

  test('removes sections that it leaves empty', () => {
    const edits = [set(true, 'contexts', 'a', 'quiet'), set(undefined, 'contexts', 'a', 'quiet')];
    expect(editSettings('', edits)).toBe('version: 1\n');
  });

  test.each([
    ['an alias', 'contexts:\n  a: &base { pinned: true }\n  b: *base\n'],
    ['a merge key', 'contexts:\n  a: &base { pinned: true }\n  b: { <<: *base }\n'],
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

describe('the file', () => {
  test('is made on the first edit, and edits at the same time all arrive', async () => {
    const store = await SettingsStore.open(path.join(folderWith(), 'new', 'config.yaml'));
    expect(existsSync(store.file)).toBe(false);
    await Promise.all(['a', 'b', 'c'].map((name) => store.edit([set(true, 'contexts', name, 'pinned')])));
    expect(Object.keys((await SettingsStore.open(store.file)).settings.contexts)).toEqual(['a', 'b', 'c']);
  });

  test('is never overwritten while invalid, nor made invalid', async () => {
    const store = await SettingsStore.open(fileWith('intervalSeconds: 5\n'));
    await expect(store.edit([set(0, 'intervalSeconds')])).rejects.toThrow('Not saved: intervalSeconds must be');
    expect(readFileSync(store.file, 'utf8')).toBe('intervalSeconds: 5\n');
    writeFileSync(store.file, 'intervalSeconds: soon\n');
    await expect(store.edit([set(9, 'intervalSeconds')])).rejects.toThrow('line 1');
    expect(readFileSync(store.file, 'utf8')).toBe('intervalSeconds: soon\n');
  });

  test('applies by hand: rewritten, spoiled, replaced and removed', async () => {
    const store = await SettingsStore.open(fileWith(''));
    let heard;
    onTestFinished(store.watch(() => (heard = [store.settings.intervalSeconds, store.problem])));
    writeFileSync(store.file, 'intervalSeconds: 5');
    await expect.poll(() => heard).toEqual([5, undefined]);
    writeFileSync(store.file, 'intervalSeconds: [');
    await expect.poll(() => heard).toEqual([5, expect.stringContaining('line 1')]);
    writeFileSync(`${store.file}~`, 'intervalSeconds: 7');
    renameSync(`${store.file}~`, store.file);
    await expect.poll(() => heard).toEqual([7, undefined]);
    rmSync(store.file);
    await expect.poll(() => heard).toEqual([30, undefined]);
  });

  test('may be a link into a dotfiles folder, and UTF-16', async () => {
    const link = path.join(folderWith(), 'config.yaml');
    symlinkSync(fileWith(Buffer.from('\ufeffcontexts: { é: { pinned: true } }\n', 'utf16le')), link);
    const store = await SettingsStore.open(link);
    await store.edit([set(9, 'intervalSeconds')]);
    expect(store.settings).toMatchObject({ intervalSeconds: 9, contexts: { é: { pinned: true } } });
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  });
});
