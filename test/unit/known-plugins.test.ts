import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { recognisePlugin } from '../../electron/kube/auth/known-plugins.ts';
import { samePath } from '../../electron/kube/auth/programs.ts';
import { readUser } from '../../electron/kubeconfig/entries.ts';
import { folderWith } from '../support/files.ts';

const GKE = 'gke-gcloud-auth-plugin';
const PROGRAMS = [
  ...['aws', 'aws-iam-authenticator', 'doctl', 'kubelogin', 'tsh'].map((name) => `bin/${name}`),
  ...['gcloud', GKE, 'aws'].flatMap((name) => [`sdk/bin/${name}`, `downloads/${name}`]),
];
const HOME = folderWith({
  ...Object.fromEntries(PROGRAMS.map((file) => [file, '#!/bin/sh'])),
  '.aws/config': `[default]\nregion = eu-west-1\n[profile vault.prod]\ncredential_process = aws-vault\n[profile mfa] # work\r\nmfa_serial=arn
[profile chained]\nsource_profile = mfa\n[profile loop]\nsource_profile = loop\n`,
  '.aws/credentials': '[keys]\ncredential_process = pass\n',
});
// As Homebrew installs it: only gcloud is linked into PATH, and the SDK's folder has a second name.
symlinkSync(`${HOME}/sdk`, `${HOME}/latest`);
symlinkSync(`${HOME}/latest/bin/gcloud`, `${HOME}/bin/gcloud`);
symlinkSync(`${HOME}/bin/doctl`, `${HOME}/downloads/doctl`);

function recognise(line: string, variables: object, userVariables = {}) {
  const [command, ...args] = line.replace('~', HOME).split(' ');
  const env = Object.entries(variables).map(([name, value]) => ({ name, value: value.replace('~', HOME) }));
  const { plugin } = readUser({ exec: { command, args, env } }, HOME);
  return recognisePlugin(plugin!, { HOME, PATH: path.join(HOME, 'bin'), ...userVariables });
}

const AZURE = 'kubelogin get-token --login azurecli';

test.each([
  ['aws --region eu-west-1 eks get-token --cluster-name a --output json', {}, 'AWS'],
  ['aws eks get-token', { AWS_PROFILE: 'loop', AWS_STS_REGIONAL_ENDPOINTS: 'regional' }, 'AWS'],
  ['~/bin/aws eks get-token', {}, 'AWS'],
  ['aws-iam-authenticator token -i a', {}, 'AWS'],
  [`~/sdk/bin/${GKE}`, {}, 'Google Cloud'],
  [`~/latest/bin/${GKE}`, {}, 'Google Cloud'],
  ['doctl kubernetes cluster kubeconfig exec-credential --version=v1beta1 id', {}, 'DigitalOcean'],
  [AZURE, {}, 'Azure'],
  [AZURE, { AZURE_CONFIG_DIR: '~/.azure-work' }, 'Azure'],
  [AZURE, { AZURE_CONFIG_DIR: '~/.config/azure/work' }, 'Azure'],
  ['kubelogin get-token -l=spn', {}, 'Azure'],
])('`%s` with %j needs no consent', async (line, variables, provider) => {
  expect(await recognise(line, variables)).toMatchObject({ provider, trusted: true });
});

test.each([
  ['~/downloads/aws eks get-token', {}],
  ['~/sdk/bin/aws eks get-token', {}],
  [`~/downloads/${GKE}`, {}],
  ['~/downloads/doctl kubernetes cluster kubeconfig exec-credential', {}],
  [AZURE, { AZURE_CONFIG_DIR: '~/downloads/.azure' }],
  [AZURE, { AZURE_CONFIG_DIR: '~/.azure/../downloads' }],
  [AZURE, { AZURE_CONFIG_DIR: '.azure' }],
])("`%s` with %j never prompts, but needs consent because a path is not the user's own", async (line, variables) => {
  expect(await recognise(line, variables)).toMatchObject({ trusted: false });
});

test.each([
  [`${AZURE} --login devicecode`, {}],
  ['kubelogin get-token --oidc-issuer-url=x', {}],
  ['tsh kube credentials', {}],
  ['aws sso login', {}],
  ['aws eks get-token', { AWS_CONFIG_FILE: '/elsewhere' }],
  ['aws eks get-token', { AWS_PROFILE: 'vault.prod' }],
  ['aws eks get-token --profile=chained', {}],
  ['aws --profile keys eks get-token', {}],
])('`%s` with %j may prompt', async (line, variables) => {
  expect(await recognise(line, variables)).toBeUndefined();
});

test("the Azure folder of the user's own environment is trusted, and each folder is another account", async () => {
  const variables = { AZURE_CONFIG_DIR: '/srv/azure' };
  const elsewhere = await recognise(AZURE, variables, variables);
  expect(elsewhere?.trusted).toBe(true);
  expect(elsewhere?.account).not.toBe((await recognise(AZURE, {}))?.account);
});

test("AAD_LOGIN_METHOD overrules kubelogin's flag, except under --disable-environment-override", async () => {
  const [line, own] = ['kubelogin get-token --login devicecode', { AAD_LOGIN_METHOD: 'azurecli' }];
  expect(await recognise(line, {}, own)).toMatchObject({ trusted: true });
  expect(await recognise(`${line} --disable-environment-override`, {}, own)).toBeUndefined();
});

test('only Windows ignores case and the kind of slash in a path', () => {
  expect(samePath('C:\\Tools\\aws.EXE', 'c:/tools/aws.exe', 'win32')).toBe(true);
  expect(samePath('C:\\Tools\\aws.cmd', 'C:\\Tools\\aws.exe', 'win32')).toBe(false);
  expect(samePath('/bin/AWS', '/bin/aws', 'linux')).toBe(false);
});
