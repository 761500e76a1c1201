import { expect, test } from 'vitest';
import { loginEnvironment } from '../../electron/system/login-environment.ts';
import { folderWith } from '../support/files.ts';

const startedWith = (profile: string, more = {}) => ({
  SHELL: '/bin/bash',
  PATH: '/usr/bin:/bin',
  HOME: folderWith({ '.bash_profile': profile }),
  ...more,
});

test("from the Dock, the shell's variables are read past its greeting", async () => {
  const own = startedWith('echo "Welcome=back"; export KUBECONFIG=/a:/b NOTE="x=1\ny" PATH=/opt/bin');
  const environment = await loginEnvironment(own);
  expect(environment).toMatchObject({ KUBECONFIG: '/a:/b', NOTE: 'x=1\ny', PATH: '/opt/bin' });
  expect(environment).not.toHaveProperty('Welcome');
});

test('from a terminal, what was set for this run stays', async () => {
  const own = startedWith('export KUBECONFIG=/usual', { TERM: 'xterm', KUBECONFIG: '/this-once' });
  expect(await loginEnvironment(own)).toEqual(own);
});

test('a shell that hangs or is missing leaves the environment as it was', async () => {
  for (const own of [startedWith('sleep 600'), startedWith('', { SHELL: '/no/such/shell' })]) {
    expect(await loginEnvironment(own, 300)).toEqual(own);
  }
});
