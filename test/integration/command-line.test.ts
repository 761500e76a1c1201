import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import packageJson from '../../package.json';
import { CLI, masthead } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { DISK_PRESSURE, liveNode, READY } from '../support/live-objects.ts';
import { silentServer } from '../support/ports.ts';

const HOSTILE = 'x\u001b]0;title\u0007 \u009b2J\n$(touch pwned) "q" \'r\' <b>&';
const DEAD = { cluster: { server: 'https://127.0.0.1:1' } };
const worker = liveNode('worker', { 'topology.kubernetes.io/zone': 'eu-1a', 'karpenter.sh/nodepool': 'general' });
let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.create(worker, liveNode('other'));
});
afterAll(() => plane.stop());

const on = (contexts: object) => ({ env: { KUBECONFIG: writeKubeconfig(contexts as never) } });
const settingsFile = (text: string) => path.join(folderWith({ 'config.yaml': text }), 'config.yaml');

async function pressure(message = DISK_PRESSURE.message) {
  await plane.setStatus(worker, { conditions: [READY, { ...DISK_PRESSURE, message }] });
  onTestFinished(() => plane.setStatus(worker, { conditions: [READY] }));
}

/** Runs on, collecting its output. */
function start(words: string[], options: object) {
  const child = masthead(words, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  onTestFinished(() => void child.kill());
  return { child, output };
}

test('check prints the documented JSON', async () => {
  await pressure();
  const { stdout, exitCode } = await masthead(['check', '-o', 'json'], on({ prod: plane.access(), other: DEAD }));
  const { version, clusters } = JSON.parse(stdout);
  expect([exitCode, version, clusters.length]).toEqual([1, 1, 1]);
  expect(clusters[0]).toEqual({
    context: 'prod',
    current: true,
    status: 'degraded',
    partial: false,
    summary: 'worker: Low on disk space',
    connection: { state: 'connected', message: '' },
    checks: expect.any(Array),
  });
  expect(clusters[0].checks.flatMap(({ findings }) => findings)).toEqual([
    {
      level: 'degraded',
      kind: 'Node',
      name: 'worker',
      reason: 'NodePressure',
      message: expect.stringContaining('disk pressure'),
      since: DISK_PRESSURE.lastTransitionTime,
      command: 'kubectl --context prod describe node worker',
    },
  ]);
});

test('the exit code tells unwell from unseen, and a context that is off from both', async () => {
  const silent = await silentServer();
  onTestFinished(() => silent.stop());
  const options = on({ good: plane.access(), dead: DEAD, silent: { cluster: { server: silent.url } } });
  const code = async (...words: string[]) => (await masthead(['check', '--timeout', '2s', ...words], options)).exitCode;
  const off = ['--config', settingsFile('contexts: {dead: {monitor: off}, silent: {monitor: off}}')];
  expect([
    await code(),
    await code('--all'),
    await code('--all', ...off),
    await code('--context', 'dead', ...off),
  ]).toEqual([0, 3, 0, 3]);
  await pressure();
  expect(await code('--context', 'good', '--context', 'dead')).toBe(1);
  expect(await code('--config', settingsFile('contexts: {good: {monitor: reachability}}'))).toBe(0);
});

test.each([
  { words: ['check', '--context', 'nope'], says: 'There is no context "nope"' },
  { words: ['check', '--kubeconfig', 'missing'], says: 'missing does not exist' },
  { words: ['check', '--kubeconfig', 'broken'], says: 'broken cannot be read: it is not valid YAML at line 3' },
  { words: ['check', '--kubeconfig', 'pod.yaml'], says: 'it is not a kubeconfig' },
  { words: ['check', '--kubeconfig', '.'], says: 'directory' },
  { words: ['check', '--kubeconfig', '/dev/zero'], says: 'limit of 32 MB' },
  { words: ['check', '--kubeconfig', 'empty'], says: 'No contexts were found in' },
  { words: ['contexts', '--kubeconfig', 'broken'], says: 'line 3' },
  { words: ['check', '--config', 'selector.yaml'], says: 'selector.yaml, line 4' },
  { words: ['check', '--timeout', 'soon'], says: 'such as 30s' },
  { words: ['check', '--all', '--context', 'a'], says: 'cannot be used with' },
  { words: ['check', '--from', 'pod.yaml', '--at', '2027-01-02'], says: 'with its zone' },
  { words: ['check', 'prod'], says: 'too many arguments' },
  { words: ['chekc'], says: 'no command "chekc"' },
])('masthead $words exits 2 and says why', async ({ words, says }) => {
  const cwd = folderWith({
    broken: 'users:\n- user:\n    token: planted: [x\n',
    empty: '',
    'pod.yaml': 'kind: Pod',
    'selector.yaml': 'contexts:\n  a:\n    expect:\n      pods: [{namespace: a, selector: "a in b"}]',
  });
  const { exitCode, stderr } = await masthead(words, { ...on({ a: DEAD }), cwd });
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining(says) });
  expect(stderr).not.toMatch(/\n|planted/);
});

test('one broken file among others spoils only its own contexts, and --all admits it', async () => {
  const KUBECONFIG = [plane.kubeconfig, settingsFile('[')].join(path.delimiter);
  expect(await masthead(['check', '--context', 'test'], { env: { KUBECONFIG } })).toMatchObject({ exitCode: 0 });
  expect(await masthead(['check', '--all'], { env: { KUBECONFIG } })).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('healthy'),
  });
});

test('text from a cluster or a kubeconfig cannot act on the terminal or the shell', async () => {
  await pressure(HOSTILE);
  const options = on({ [HOSTILE]: plane.access() });
  for (const words of [['check'], ['check', '-o', 'json'], ['contexts'], ['use', HOSTILE]]) {
    const { stdout } = await masthead(words, options);
    expect(stdout).toContain('$(touch pwned)');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
  const command = /^ +(kubectl .*)$/m.exec((await masthead(['check'], options)).stdout)![1];
  const { stdout } = await execa('bash', ['-c', `kubectl() { printf %s "$2"; }; ${command}`], { cwd: folderWith() });
  expect(stdout).toBe(HOSTILE);
});

test('colour follows the terminal and NO_COLOR', async () => {
  const inTerminal = async (env: object) =>
    (
      await execa('script', ['-qec', `"${process.execPath}" "${CLI}" check`, '/dev/null'], {
        env: { KUBECONFIG: plane.kubeconfig, TERM: 'xterm', CI: undefined, ...env },
      })
    ).stdout;
  expect(await inTerminal({})).toContain('\u001b[32m');
  expect(await inTerminal({ NO_COLOR: '1' })).not.toContain('\u001b');
});

test('nodes lists what kubectl lists', async () => {
  const { stdout } = await masthead(['nodes', '-o', 'json', '--kubeconfig', plane.kubeconfig]);
  const [{ nodes }] = JSON.parse(stdout).clusters;
  expect(
    nodes
      .map(({ name }) => `node/${name}`)
      .sort()
      .join('\n'),
  ).toBe(await plane.kubectl('get', 'nodes', '-o', 'name'));
  expect(nodes).toContainEqual(
    expect.objectContaining({ name: 'worker', group: 'general', zone: 'eu-1a', version: 'v1.34.3', usable: true }),
  );
  expect(await masthead(['nodes'], on({ dead: DEAD }))).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('refused'),
  });
});

test('watch prints each cluster once, then each change', async () => {
  const { output } = start(
    ['watch', '--all', '-o', 'json', '--config', settingsFile('intervalSeconds: 1')],
    on({ good: plane.access(), dead: DEAD }),
  );
  const lines = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .map(({ context, status }) => `${context} ${status}`);
  await expect.poll(() => lines().sort()).toEqual(['dead unknown', 'good healthy']);
  await pressure();
  await expect.poll(() => lines().slice(2)).toEqual(['good degraded']);
  await plane.setStatus(worker, { conditions: [READY] });
  await expect.poll(() => lines().slice(2)).toEqual(['good degraded', 'good healthy']);
});

test('watch --notify announces a named context that cannot be seen', async () => {
  const bin = folderWith({ 'notify-send': '#!/bin/sh\necho "$@" >> "${0%/*}/sent"\n', sent: '' });
  const env = { ...on({ good: plane.access(), named: DEAD }).env, PATH: bin + path.delimiter + process.env.PATH };
  start(['watch', '--notify', '--context', 'named', '--config', settingsFile('notifications: {confirmSeconds: 0}')], {
    env,
  });
  await expect.poll(() => readFileSync(path.join(bin, 'sent'), 'utf8')).toMatch(/named.*refused/s);
});

test('check --wait rides out a server that is not up, and says what it waits for', async () => {
  await pressure();
  expect(await masthead(['check', '--wait', '3s'], on({ new: plane.access() }))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Gave up'),
  });
  await plane.kill('kube-apiserver');
  const { child, output } = start(['check', '--wait', '2m'], on({ new: plane.access() }));
  await expect.poll(() => output.stderr).toContain('refused the connection');
  await plane.startApiServer();
  await expect.poll(() => output.stderr).toContain('nodes.schedulable');
  await plane.setStatus(worker, { conditions: [READY] });
  expect(await child).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('healthy') });
});

test('check --wait takes neither a context that vanishes nor a piped kubeconfig for success', async () => {
  const options = on({ gone: DEAD });
  const piped = await execa(
    'bash',
    ['-c', '"$0" "$1" check --wait 2s --kubeconfig <(cat "$KUBECONFIG")', process.execPath, CLI],
    { ...options, reject: false },
  );
  expect(piped).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('refused') });
  const { child, output } = start(['check', '--wait', '6s'], options);
  await expect.poll(() => output.stderr).toContain('refused');
  writeFileSync(options.env.KUBECONFIG, 'contexts: []');
  expect(await child).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('no context of this name') });
});

test('--version and --help', async () => {
  expect((await masthead(['--version'])).stdout).toBe(packageJson.version);
  expect(await masthead(['check', '--help'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Examples:'),
  });
});

describe('completion', () => {
  const bin = folderWith({ masthead: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  const SET_UP = {
    bash: ['bash --norc', 'source <(masthead completion bash)'],
    zsh: ['zsh -f', 'autoload compinit; compinit -uD; source <(masthead completion zsh)'],
    fish: ['fish --no-config', 'masthead completion fish | source'],
  };

  // Typed into a real interactive shell, so that its own quoting and word breaking are part of the test.
  test.each(Object.keys(SET_UP))('%s completes commands, flags and awkward context names', async (shell) => {
    const names = ['arn:aws:eks:eu-west-1:1:cluster/shop', 'my $(lab)'];
    const kubeconfig = writeKubeconfig(Object.fromEntries(['first', ...names].map((name) => [name, DEAD])));
    const env = { KUBECONFIG: kubeconfig, PATH: bin + path.delimiter + process.env.PATH, TERM: 'xterm' };
    const [program, setUp] = SET_UP[shell];
    const terminal = execa('script', ['-qec', program, '/dev/null'], { env, reject: false, cwd: folderWith() });
    onTestFinished(() => void terminal.kill('SIGKILL'));
    let screen = '';
    terminal.stdout.on('data', (text) => (screen += text));
    const enter = async (line: string, shown: string) => {
      terminal.stdin.write(`${line}\r`);
      await expect.poll(() => screen).toContain(shown);
    };
    await enter(`${setUp}; echo rea''dy`, 'ready');
    await enter('masthead use arn:aws:e\t', `Switched to`);
    await enter('masthead chec\t--cont\tmy\t', 'refused the connection');
    const plain = screen.replace(/\p{Cc}\[[\d;]*m/gu, '');
    expect(plain).toContain(`Switched to ${names[0]}`);
    expect(plain).toContain(`? ${names[1]}  unknown: unreachable`);
  });
});

test('a settings file that breaks under watch is reported, and watching goes on', async () => {
  const file = settingsFile('intervalSeconds: 1');
  const { output } = start(['watch', '--config', file], on({ good: plane.access() }));
  await expect.poll(() => output.stdout).toContain('healthy');
  writeFileSync(file, 'intervalSeconds: soon');
  await expect.poll(() => output.stderr).toContain('line 1: intervalSeconds');
  await pressure();
  await expect.poll(() => output.stdout).toContain('degraded');
});
