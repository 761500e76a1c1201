import {
  chmodSync,
  chownSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { beforeEach, expect, test } from 'vitest';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import { condaPrograms, PROJECT_ROOT } from '../../build/tools/packages.ts';
import { CLI, masthead } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { runFleet } from '../support/fleet.ts';
import { kubeconfigText } from '../support/kubeconfig.ts';

const NAMES = ['a', 'b', 'yes', '1_000', 'arn:aws:eks:eu-west-1:1:cluster/x', `"it's" #1 $(x) ✓`];
const access = { cluster: { server: 'https://127.0.0.1:1' } };
const TEXT = `# mine\n${kubeconfigText(Object.fromEntries(NAMES.map((name) => [name, access])))}`;
const switchedTo = (name: string) =>
  TEXT.replace('current-context: a', () => `current-context: ${JSON.stringify(name)}`);

beforeEach(() => void (process.env.MASTHEAD_HOME = folderWith()));

function setUp(files: Record<string, string | Buffer> = { config: TEXT }, listed = ['config']) {
  const folder = folderWith(files);
  const at = (name: string) => path.join(folder, name);
  const options = { env: { KUBECONFIG: listed.map(at).join(path.delimiter) }, reject: false };
  const kubectl = (...words: string[]) => execa(kubernetesProgram('kubectl'), ['config', ...words], options);
  return {
    at,
    options,
    kubectl,
    use: (name: string) => masthead(['use', name], options),
    read: (name = 'config') => readFileSync(at(name), 'utf8'),
    current: async () => (await kubectl('current-context')).stdout,
    files: () => readdirSync(folder).sort(),
  };
}

test.each(NAMES.slice(1))('switching to %s changes that one value, and kubectl agrees', async (name) => {
  const { use, read, current, files } = setUp();
  expect((await use(name)).exitCode).toBe(0);
  expect([read(), await current(), files()]).toEqual([switchedTo(name), name, ['config']]);
});

test('use - goes back and forth', async () => {
  const { use, current, kubectl } = setUp();
  expect(await use('-')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('none to go back to') });
  await use('b');
  await use('-');
  expect(await current()).toBe('a');
  await kubectl('use-context', 'yes');
  await use('-');
  expect(await current()).toBe('a');
});

test('the first file that exists is written, as kubectl does', async () => {
  const { use, read, current } = setUp({ first: '', second: TEXT }, ['no/such', 'first', 'second']);
  await use('b');
  expect([read('first'), read('second'), await current()]).toEqual(['current-context: "b"\n', TEXT, 'b']);
});

test('a link stays a link, and the encoding, mode and owner stay', async () => {
  const encode = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const { at, use, current } = setUp({ real: encode(TEXT) });
  symlinkSync('real', at('config'));
  chmodSync(at('real'), 0o640);
  if (process.getuid!() === 0) chownSync(at('real'), 1234, 5678);
  const { mode, uid, gid } = statSync(at('real'));
  await use('b');
  expect([lstatSync(at('config')).isSymbolicLink(), await current()]).toEqual([true, 'b']);
  expect(readFileSync(at('real'))).toEqual(encode(switchedTo('b')));
  expect(statSync(at('real'))).toMatchObject({ mode, uid, gid });
});

test("another program's lock is respected and left alone", async () => {
  const { use, read, files } = setUp({ config: TEXT, other: '', 'other.lock': '' }, ['config', 'other']);
  expect(await use('b')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('other.lock') });
  expect([read(), files()]).toEqual([TEXT, ['config', 'other', 'other.lock']]);
});

test('no lock is left on Node 24.12, whose rmSync ignores a dangling link', async () => {
  const node = path.join(condaPrograms('node-24.12.0', ['nodejs=24.12.0']), 'node');
  const { at, options, files, kubectl } = setUp();
  const { stdout: exited } = await execa(node, ['-p', 'process.pid']);
  symlinkSync(`masthead on ${hostname()}, process ${exited}`, at('config.lock'));
  expect(await execa(node, [CLI, 'use', 'b'], options)).toMatchObject({ exitCode: 0, stderr: '' });
  expect(files()).toEqual(['config']);
  expect((await kubectl('use-context', 'a')).exitCode).toBe(0);
});

test('a read-only file, an unknown name and a broken file are refused', async () => {
  const { at, use, read } = setUp({ config: TEXT, more: '' }, ['config', 'more']);
  expect(await use('nope')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no such context') });
  chmodSync(at('config'), 0o400);
  expect(await use('b')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('read-only') });
  writeFileSync(at('more'), 'users: [{token: planted');
  expect(await use('b')).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/more cannot be read.*line 1/) });
  expect(read()).toBe(TEXT);
});

test('a disk that fills in the middle of the write loses nothing', async () => {
  const text = TEXT + '# padding\n'.repeat(1000);
  const { options, read, files } = setUp({ config: text });
  const run = await execa(
    'sh',
    ['-c', 'trap "" XFSZ; ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI, 'use', 'b'],
    options,
  );
  expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('was not changed') });
  expect([read(), files()]).toEqual([text, ['config']]);
});

test('a kill at any step leaves the old or the new file, and the next start frees kubectl', async () => {
  const killer = path.join(PROJECT_ROOT, 'test/support/kill-in-write.js');
  const outcomes = new Set();
  for (let step = 1; ; step++) {
    const { options, read, files, kubectl, use } = setUp();
    const run = await execa(process.execPath, ['--import', killer, CLI, 'use', 'b'], {
      ...options,
      env: { ...options.env, KILL_AFTER: `${step}` },
    });
    if (run.signal !== 'SIGKILL') break;
    outcomes.add(read());
    const { fleet } = runFleet(options.env.KUBECONFIG);
    await expect.poll(() => fleet.state().loaded).toBe(true);
    fleet.close();
    expect((await kubectl('use-context', 'yes')).exitCode).toBe(0);
    await use('a');
    expect(files()).toEqual(['config']);
  }
  expect(outcomes).toEqual(new Set([TEXT, switchedTo('b')]));
});

test('a kubectl that writes at the same time loses none of its changes', async () => {
  const { use, kubectl } = setUp();
  const added: string[] = [];
  const adding = async () => {
    for (let index = 0; index < 30; index++)
      if (!(await kubectl('set-context', `new-${index}`, '--cluster=a')).failed) added.push(`new-${index}`);
  };
  const switching = async () => {
    for (let index = 0; index < 12; index++)
      expect(await use(index % 2 ? 'a' : 'b')).toMatchObject({ exitCode: 0, stderr: '' });
  };
  await Promise.all([adding(), switching()]);
  expect(added.length).toBeGreaterThan(0);
  expect((await kubectl('get-contexts', '-o', 'name')).stdout.split('\n').sort()).toEqual([...NAMES, ...added].sort());
});

test('a context that kubectl cannot see is not switched to', async () => {
  const { at, options, read } = setUp({ config: TEXT, 'my extra': TEXT });
  writeFileSync(path.join(process.env.MASTHEAD_HOME!, 'config.yaml'), `kubeconfigs: [${at('my extra')}]`);
  const run = await masthead(['use', `${at('my extra')}#b`], options);
  expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`export KUBECONFIG='${at('my extra')}'`) });
  expect([read(), read('my extra')]).toEqual([TEXT, TEXT]);
});
