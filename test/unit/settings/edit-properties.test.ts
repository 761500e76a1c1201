import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editSettings, parseSettings } from '../../../electron/settings/text.ts';
import type { SettingsEdit } from '../../../shared/settings.ts';

type Value = string | null | Value[] | { [key: string]: Value };

const NAMES = ['prod', 'lab', 'arn:aws:eks:eu:1:cluster/x'];
const some = <T extends object>(shape: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(shape, { requiredKeys: [], noNullPrototype: true });
const word = fc.constantFrom('shop', 'web', 'db', '007');
const words = fc.uniqueArray(word, { maxLength: 3 });
const count = fc.constantFrom('1', '3', '30');
const toggle = fc.constantFrom('true', 'false');

const EXPECT = {
  nodes: words,
  controlPlane: fc.oneof(count, words),
  groups: some({ workers: count, gpu: count }),
  pods: fc.array(fc.record({ namespace: word, selector: fc.constant('app=x') }, { noNullPrototype: true }), {
    maxLength: 2,
  }),
};
const CONTEXT = { alias: word, production: toggle, namespaces: words, expect: some(EXPECT) };
const GENERAL = { intervalSeconds: count, kubeconfigs: words, notifications: some({ enabled: toggle }) };
const settings = some({ ...GENERAL, contexts: some(Object.fromEntries(NAMES.map((name) => [name, some(CONTEXT)]))) });

const editsAt = (path: string[], shape: Record<string, fc.Arbitrary<unknown>>) =>
  Object.entries(shape).map(([key, value]) =>
    fc.record({ path: fc.constant([...path, key]), value: fc.option(value, { nil: undefined, freq: 3 }) }),
  );
const edit = fc.oneof(
  ...editsAt([], GENERAL),
  ...NAMES.flatMap((name) => [
    ...editsAt(['contexts'], { [name]: some(CONTEXT) }),
    ...editsAt(['contexts', name], CONTEXT),
    ...editsAt(['contexts', name, 'expect'], EXPECT),
  ]),
);

/** Writes settings as people do: in any style, with anchors, and with a numbered comment wherever one can go. */
function written(root: Record<string, Value>, choices: Iterator<number, number>) {
  const oneIn = (chances: number) => choices.next().value % chances === 0;
  const pick = <T>(...options: T[]) => options[choices.next().value % options.length];
  const step = pick('  ', '    ');
  const anchors = new Map<string, string>();
  let comments = 0;
  let anchorCount = 0;
  const comment = () => `${pick('# ', '#', '## ')}note-${++comments}.`;
  const beside = () => (oneIn(2) ? `${pick(' ', '   ')}${comment()}` : '');
  const above = (indent: string) =>
    `${oneIn(6) ? '\n' : ''}${oneIn(3) ? `${pick(indent, indent, '')}${comment()}\n` : ''}`;
  const scalar = (text: string) => pick(text, text, `"${text}"`, `'${text}'`);

  function flow(value: Value, indent: string): string {
    if (value === null || typeof value === 'string') return value === null ? '~' : scalar(value);
    const inner = indent + step;
    const items = Array.isArray(value)
      ? value.map((item) => flow(item, inner))
      : Object.entries(value).map(([key, item]) => `"${key}": ${flow(item, inner)}`);
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    if (!oneIn(3)) return `${open}${items.join(', ')}${close}`;
    const lines = items.map((item) => `${above(inner)}${inner}${item},${beside()}\n`);
    return `${open}${beside()}\n${lines.join('')}${above(inner)}${inner}${close}`;
  }

  /** What follows "key:". Values of one `kind` can stand in for each other. */
  function block(value: Value, indent: string, kind: string): string {
    const shared = anchors.get(kind);
    if (shared && oneIn(4)) return ` *${shared}${beside()}\n`;
    if (!/groups\.|pods\./.test(kind) && oneIn(12)) return `${beside()}\n`;
    const anchor = oneIn(3) ? `a${++anchorCount}` : undefined;
    const head = anchor ? ` &${anchor}` : '';
    const inner = indent + step;
    let text;
    if (value === null || typeof value === 'string' || Object.keys(value).length === 0 || oneIn(4)) {
      text = `${head} ${flow(value, indent)}${beside()}\n`;
    } else if (Array.isArray(value)) {
      const at = pick(inner, indent);
      const items = value.map((item) =>
        typeof item === 'object' && oneIn(2)
          ? `${at}- ${mapping(item as Record<string, Value>, `${at}  `, `${kind}.item`, true).trimStart()}`
          : `${above(at)}${at}- ${flow(item, at)}${beside()}\n`,
      );
      text = `${head}${beside()}\n${items.join('')}${above(at)}`;
    } else {
      const merged =
        shared && !oneIn(4) ? `${above(inner)}${inner}<<: ${pick(`*${shared}`, `[*${shared}]`)}${beside()}\n` : '';
      text = `${head}${beside()}\n${merged}${mapping(value, inner, kind)}${above(inner)}`;
    }
    if (anchor) anchors.set(kind, anchor);
    return text;
  }

  function mapping(value: Record<string, Value>, indent: string, kind: string, compact = false): string {
    const pairs = Object.entries(value).map(([key, item]) => {
      const itemKind = `${kind}.${NAMES.includes(key) ? 'context' : key}`;
      return `${compact ? '' : above(indent)}${indent}${key}:${block(item, indent, itemKind)}`;
    });
    return pairs.join('');
  }

  const start = `${above('')}${oneIn(4) ? `---${beside()}\n` : ''}`;
  const body = mapping(root, '', '');
  const end = `${above('')}${oneIn(3) ? `${pick('---', '---', '...')}${beside()}\n${above('')}` : ''}`;
  return (start + body + end).replaceAll('\n', pick('\n', '\n', '\r\n', '\r'));
}

/** The edits made to plain data, where nothing is shared and there is no layout to keep. */
function expectedAfter(text: string, edits: SettingsEdit[]) {
  const options = { schema: 'failsafe', customTags: ['null' as const], merge: true, logLevel: 'silent' as const };
  const data = JSON.parse(JSON.stringify(parse(text.replace(/\r\n?/g, '\n'), options) ?? {}));
  for (const { path, value } of edits) {
    const parent = path.slice(0, -1).reduce((section, key) => (section[key] ??= {}), data);
    parent[path.at(-1)!] = value;
  }
  return JSON.stringify(data);
}

/** A context with nothing set is the same as none. */
function meaningOf(text: string) {
  const { contexts, ...general } = parseSettings(text, 'config.yaml');
  const plain = parseSettings('contexts: { a: }', '').contexts.a;
  return { general, contexts: NAMES.map((name) => contexts[name] ?? plain) };
}

const notesIn = (text: string) => (text.match(/#+ ?note-\d+\./g) ?? []).sort();
const file = fc
  .tuple(settings, fc.infiniteStream(fc.noBias(fc.nat(119))))
  .map(([root, choices]) => written(root, choices));
const runs = { numRuns: 10 * fc.readConfigureGlobal().numRuns! };

test('an edit keeps every comment, and every value that it did not touch', () => {
  fc.assert(
    fc.property(file, fc.array(edit, { minLength: 1, maxLength: 3 }), (text, edits) => {
      const edited = editSettings(text, edits);
      expect(meaningOf(edited)).toEqual(meaningOf(expectedAfter(text, edits)));
      expect(notesIn(edited)).toEqual(notesIn(text));
    }),
    runs,
  );
});

test('an edit leaves the comments elsewhere in their order', () => {
  const order = (text: string) => text.match(/note-\d+/g);
  fc.assert(
    fc.property(file, (text) => {
      expect(order(editSettings(text, [{ path: ['shortcut'], value: 'F9' }]))).toEqual(order(text));
    }),
    runs,
  );
});
