import { expect, test } from 'vitest';
import { masthead } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';

const GUARDED = 'contexts: { prod: { production: true } }';

function setUp(files: Record<string, string>) {
  const access = { cluster: { server: 'https://127.0.0.1:1' } };
  const env = { MASTHEAD_HOME: folderWith(files), KUBECONFIG: writeKubeconfig({ lab: access, prod: access }) };
  return { env, run: (...words: string[]) => masthead(words, { env }) };
}

test('an invalid settings file is refused, though a last valid copy exists', async () => {
  const { run } = setUp({ 'config.yaml': 'version: 2', 'last-valid-config.yaml': GUARDED });
  const { exitCode, stderr } = await run('use', 'prod');
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('line 1: version must be 1')]);
  expect(stderr).not.toContain('last valid');
});

test.each([
  ['empty', { 'config.yaml': '' }],
  ['missing', {}],
])('while the settings file is %s, the last valid settings apply, with a warning', async (state, files) => {
  const { run } = setUp({ ...files, 'last-valid-config.yaml': GUARDED });
  expect(await run('use', 'prod')).toMatchObject({
    exitCode: 0,
    stdout: 'Switched to prod (production).',
    stderr: expect.stringContaining(`config.yaml is ${state}. Masthead is using the last valid settings.`),
  });
});

test('a key that matches no context is warned about, except with --kubeconfig and in completion', async () => {
  const { env, run } = setUp({ 'config.yaml': 'contexts: { prdo: { production: true }, lab: { monitor: off } }' });
  for (const words of [['contexts'], ['check'], ['use', 'lab']])
    expect((await run(...words)).stderr.match(/The settings for "prdo" have no effect/g)).toHaveLength(1);
  expect(await run('contexts', '--kubeconfig', env.KUBECONFIG)).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await run('__complete', '--', 'use', 'p')).toMatchObject({ stdout: 'prod', stderr: '' });
});
