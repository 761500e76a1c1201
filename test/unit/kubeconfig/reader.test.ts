import path from 'node:path';
import { expect, test } from 'vitest';
import { KubeconfigReader } from '../../../electron/kubeconfig/reader.ts';
import { folderWith } from '../../support/files.ts';
import { kubeconfigText } from '../../support/kubeconfig.ts';

async function read(files: Record<string, string>) {
  const folder = folderWith(files);
  return new KubeconfigReader().read({
    merged: [path.join(folder, 'config')],
    extra: files['extra/a'] ? [path.join(folder, 'extra')] : [],
  });
}

test('a bad entry spoils only its own row', async () => {
  const { contexts } = await read({
    config: `clusters:
- {name: good, cluster: {server: "https://me:planted@host:6443/path/"}}
- {name: ftp, cluster: {server: "ftp://host"}}
- {name: twice}
- {name: twice}
contexts:
- {name: good, context: {cluster: good, user: undefined}}
- {name: ftp, context: {cluster: ftp}}
- {name: gone, context: {cluster: gone}}
- {name: twice, context: {cluster: twice}}
- {name: blank}
- null`,
  });
  expect(contexts.map(({ server, problem }) => problem ?? server)).toEqual([
    'https://host:6443/path',
    'The cluster "ftp" has no valid server address.',
    'The kubeconfig does not define the cluster "gone".',
    'The kubeconfig defines the cluster "twice" twice.',
    'The context names no cluster.',
  ]);
});

test("files from the settings never borrow each other's users", async () => {
  const file = (token: string) => kubeconfigText({ default: { cluster: { server: 'https://host' }, user: { token } } });
  const { contexts } = await read({
    config: file('main'),
    'extra/a': file('a'),
    'extra/b': file('b').replace('users:', 'others:'),
    'extra/a.lock': '[',
  });
  expect(contexts.map(({ id, access }) => [path.basename(id), access?.user.token])).toEqual([
    ['default', 'main'],
    ['a#default', 'a'],
    ['b#default', ''],
  ]);
});

test('a thousand contexts with their certificates are read', async () => {
  const access = {
    cluster: { server: 'https://host', 'certificate-authority-data': 'A'.repeat(1500) },
    user: { token: 'B'.repeat(4000) },
  };
  const { contexts } = await read({
    config: kubeconfigText(Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`c${index}`, access]))),
  });
  expect(contexts.filter((context) => context.access)).toHaveLength(1000);
});

test('a mistake after an under-indented list is reported at its own place', async () => {
  const { problems } = await read({ config: 'a:\n  b: [c,\nd, @e]\n' });
  expect(problems).toEqual([expect.stringContaining('line 3, column 4')]);
});

test.each([
  [
    'aliases that multiply',
    `a0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
  ],
  ['endless nesting', '['.repeat(100_000)],
  ['a token that looks like an alias', 'users: [{user: {token: *planted}}]'],
  ['a tab before a token', 'users:\n\t- token: planted'],
])('%s is refused without quoting the file', async (_what, config) => {
  const { problems } = await read({ config });
  expect(problems).toEqual([expect.stringContaining('config cannot be read')]);
  expect(problems[0]).not.toContain('planted');
});
