import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { permittedProgram } from '../../electron/kube/auth/plugin-policy.ts';
import type { ConnectionFailure } from '../../electron/kube/transport/failure.ts';
import { readUser } from '../../electron/kubeconfig/entries.ts';
import { folderWith } from '../support/files.ts';

const ROOT = folderWith({ 'bin/login': '#!/bin/sh', 'other/login': '#!/bin/sh' });
symlinkSync(`${ROOT}/bin`, `${ROOT}/link`);

const HEADER = 'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n';
const DENY_ALL = `${HEADER}credentialPluginPolicy: DenyAll\n`;
const allowlist = (entries: string) =>
  `${HEADER}credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [${entries.replace('$ROOT', ROOT)}]\n`;

/** Gives the test a home folder, and returns the path of its kuberc. */
function defaultKuberc(text?: string) {
  const home = folderWith({ '.kube/config': '' });
  vi.stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  if (text !== undefined) writeFileSync(`${home}/.kube/kuberc`, text);
  return `${home}/.kube/kuberc`;
}

function decide(command = 'login', variables = {}) {
  const { plugin } = readUser({ exec: { command } }, ROOT);
  return permittedProgram(plugin!, { PATH: `${ROOT}/bin`, ...variables }).then(
    () => 'allowed',
    ({ connection }: ConnectionFailure) => `${connection.reason}: ${connection.message}`,
  );
}

test.each([
  ['is missing', undefined],
  ['is empty', ''],
  ['sets no policy', `${HEADER}aliases: []`],
  ['sets AllowAll', `${HEADER}credentialPluginPolicy: AllowAll`],
  ['has its policy commented out', '# credentialPluginPolicy: DenyAll'],
  ['is broken, and mentions no policy', `${HEADER}aliases: [`],
  ['denies only in its second Preference', `${HEADER}---\n${DENY_ALL}`],
])('a plugin runs when the kuberc %s', async (_, text) => {
  defaultKuberc(text);
  expect(await decide()).toBe('allowed');
});

test.each([DENY_ALL, `---\napiVersion: kubectl.config.k8s.io/v9\nkind: Preference\n---\n${DENY_ALL}`])(
  'DenyAll refuses a plugin and names the file: %j',
  async (text) => {
    const file = defaultKuberc(text);
    expect(await decide()).toBe(
      `PluginDenied: The credential plugin login is not allowed to run, because ${file} sets credentialPluginPolicy to DenyAll.`,
    );
  },
);

test.each([
  ['{name: login}', 'login', 'allowed'],
  ['{command: absent}, {command: login}', 'login', 'allowed'],
  ['{name: login, command: login}', 'bin/login', 'allowed'],
  ['{command: $ROOT/bin/login}', 'login', 'allowed'],
  ['{command: $ROOT/other/login}', 'other/login', 'allowed'],
  ['{command: login}', 'other/login', 'PluginDenied'],
  ['{command: $ROOT/other/login}', 'login', 'PluginDenied'],
  ['{command: $ROOT/link/login}', 'login', 'PluginDenied'],
  ['{command: "log*"}', 'login', 'PluginDenied'],
  ['{command: absent}', 'absent', 'PluginMissing'],
])('the allowlist [%s] and the command %s give: %s', async (entries, command, outcome) => {
  defaultKuberc(allowlist(entries));
  expect((await decide(command)).split(':')[0]).toBe(outcome);
});

test.each([
  [`${HEADER}credentialPluginPolicy: denyall`, 'must be AllowAll, DenyAll or Allowlist'],
  [`${HEADER}credentialPluginPolicy: false`, 'must be AllowAll, DenyAll or Allowlist'],
  [`${HEADER}credentialPluginPolcy: DenyAll`, 'unknown field credentialPluginPolcy'],
  [`${HEADER}credentialPluginPolicy: Allowlist`, 'at least one entry'],
  [`${HEADER}credentialPluginAllowlist: [{name: login}]`, 'needs "credentialPluginPolicy: Allowlist"'],
  [allowlist(''), 'at least one entry'],
  [allowlist('{name: login}, other'), 'entry 2 of credentialPluginAllowlist has no command'],
  [allowlist('{name: login, command: other}'), 'a name and a command that differ'],
  [allowlist('{name: /bin/../bin/login/}'), 'must be written as /bin/login'],
  [DENY_ALL.replace('v1beta1', 'v1alpha1'), 'needs "apiVersion: kubectl.config.k8s.io/v1beta1"'],
  ['credentialPluginPolicy: DenyAll', 'it has no document with'],
  [`${DENY_ALL}aliases: a: b`, 'not valid YAML at line 4'],
])('an invalid policy lets no plugin run: %j', async (text, cause) => {
  const file = defaultKuberc(text);
  const outcome = await decide();
  expect(outcome).toContain(`BadPluginPolicy: The credential plugin policy in ${file} cannot be read`);
  expect(outcome).toContain(cause);
});

test('a kuberc that cannot be read lets no plugin run', async () => {
  mkdirSync(defaultKuberc());
  expect(await decide()).toMatch(/^BadPluginPolicy.*directory/);
});

test('KUBERC names another file, which must exist, and either variable turns the policy off', async () => {
  defaultKuberc(DENY_ALL);
  const folder = folderWith({ open: HEADER });
  expect(await decide('login', { KUBERC: `${folder}/open` })).toBe('allowed');
  expect(await decide('login', { KUBERC: `${folder}/absent` })).toMatch(/^BadPluginPolicy.*absent.*no such file/);
  expect(await decide('login', { KUBERC: 'off' })).toBe('allowed');
  expect(await decide('login', { KUBECTL_KUBERC: 'False' })).toBe('allowed');
  expect(await decide('login', { KUBERC: '', KUBECTL_KUBERC: '0' })).toMatch(/^PluginDenied/);
});
