import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withCurrentContext } from '../../../electron/kubeconfig/current-context-edit.ts';
import { parseKubeconfig } from '../../../electron/kubeconfig/parse.ts';
import { decodeText } from '../../../electron/system/text-file.ts';
import { InputError } from '../../../shared/input-error.ts';

const edit = (text: string) => withCurrentContext(Buffer.from(text), 'new').toString();

test.each([
  ['current-context: old # why\n', 'current-context: "new" # why\n'],
  ["'current-context':   'old'\n", `'current-context':   "new"\n`],
  ['current-context:\nkind: Config\n', 'current-context: "new"\nkind: Config\n'],
  ['current-context:  # none\n', 'current-context: "new"  # none\n'],
  ['current-context: >-\n  old\nkind: Config\n', 'current-context: "new"\nkind: Config\n'],
  ['current-context: a\ncurrent-context: b\n', 'current-context: a\ncurrent-context: "new"\n'],
  ['x: &name old\ncurrent-context: *name\n', 'x: &name old\ncurrent-context: "new"\n'],
  ['# top\r\n---\r\n  kind: Config\r\n', '# top\r\n---\r\n  current-context: "new"\r\n  kind: Config\r\n'],
  ['{"kind": "Config"}', '{"current-context": "new", "kind": "Config"}'],
  ['x: [a,\nb]\ncurrent-context: "o\nld" # why\n', 'x: [a,\nb]\ncurrent-context: "new" # why\n'],
  ['# top\rkind: Config\r', '# top\rcurrent-context: "new"\rkind: Config\r'],
  ['{}', '{"current-context": "new"}'],
  ['# é', '# é\ncurrent-context: "new"\n'],
  ['current-context: a\n---\ncurrent-context: b\n', 'current-context: "new"\n---\ncurrent-context: b\n'],
])('%j becomes %j', (before, after) => {
  expect(edit(before)).toBe(after);
});

test('an edit that would also rename a context is refused', () => {
  expect(() => edit('current-context: &name old\ncontexts: [{name: *name}]\n')).toThrow(
    'without changing something else',
  );
});

const ENCODINGS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\ufeff${text}`),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];
const name = fc.string({ unit: 'binary', minLength: 1 });

test('any name survives in any encoding, and switching back restores every byte', () => {
  fc.assert(
    fc.property(name, fc.constantFrom(...ENCODINGS), (to, encode) => {
      const original = encode('# 😀 ü\nkind: Config\ncurrent-context: "old"\nusers: []\n');
      const edited = withCurrentContext(original, to);
      expect(parseKubeconfig(decodeText(edited), '/config').currentContext).toBe(to);
      expect(withCurrentContext(edited, 'old')).toEqual(original);
    }),
  );
});

test('any jumble of YAML is edited rightly or refused', () => {
  const piece = fc.constantFrom(
    ...[
      'current-context',
      ': ',
      ':',
      '\n',
      '\r\n',
      '  ',
      'a',
      '"',
      "'",
      '#',
      '{',
      '}',
      '[',
      ']',
      ',',
      '- ',
      '&x ',
      '*x',
      '|',
      '---',
      '<<',
      '? ',
      '!!str ',
    ],
    'current-context: a\n',
    'contexts: [{name: a}]\n',
  );
  let edited = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const text = pieces.join('');
      try {
        const before = parseKubeconfig(text, '/config');
        expect(parseKubeconfig(edit(text), '/config')).toEqual({ ...before, currentContext: 'new' });
        edited++;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { numRuns: 30 * fc.readConfigureGlobal().numRuns! },
  );
  expect(edited).toBeGreaterThan(100);
});
