import path from 'node:path';
import { expect, test } from 'vitest';
import { asQuiet } from '../../electron/kube/auth/quiet-plugins.ts';
import { readUser } from '../../electron/kubeconfig/entries.ts';
import { folderWith } from '../support/files.ts';

const PROGRAMS = ['aws', 'aws-iam-authenticator', 'gke-gcloud-auth-plugin', 'doctl', 'kubelogin', 'tsh'];
const HOME = folderWith({
  ...Object.fromEntries(PROGRAMS.map((name) => [`bin/${name}`, '#!/bin/sh'])),
  'downloads/aws': '#!/bin/sh',
  '.aws/config': `[default]\nregion = eu-west-1\n[profile vault.prod]\ncredential_process = aws-vault\n[profile mfa] # work\r\nmfa_serial=arn
[profile chained]\nsource_profile = mfa\n[profile loop]\nsource_profile = loop\n`,
  '.aws/credentials': '[keys]\ncredential_process = pass\n',
});

test.each([
  ['aws --region eu-west-1 eks get-token --cluster-name a --output json', {}, 'AWS'],
  ['aws eks get-token', { AWS_PROFILE: 'loop', AWS_STS_REGIONAL_ENDPOINTS: 'regional' }, 'AWS'],
  ['aws-iam-authenticator token -i a', {}, 'AWS'],
  [`${HOME}/bin/gke-gcloud-auth-plugin`, {}, 'Google Cloud'],
  ['doctl kubernetes cluster kubeconfig exec-credential --version=v1beta1 id', {}, 'DigitalOcean'],
  ['kubelogin get-token --login azurecli', {}, 'Azure'],
  ['kubelogin get-token -l=spn', {}, 'Azure'],
  ['kubelogin get-token --login azurecli --login devicecode', {}, undefined],
  ['kubelogin get-token --oidc-issuer-url=x', {}, undefined],
  ['tsh kube credentials', {}, undefined],
  ['aws sso login', {}, undefined],
  [`${HOME}/downloads/aws eks get-token`, {}, undefined],
  ['aws eks get-token', { AWS_CONFIG_FILE: '/elsewhere' }, undefined],
  ['aws eks get-token', { AWS_PROFILE: 'vault.prod' }, undefined],
  ['aws eks get-token --profile=chained', {}, undefined],
  ['aws --profile keys eks get-token', {}, undefined],
])('`%s` with %j runs unasked as: %s', async (line, variables, provider) => {
  const [command, ...args] = line.split(' ');
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  const { plugin } = readUser({ exec: { command, args, env } }, HOME);
  expect((await asQuiet(plugin!, { HOME, PATH: path.join(HOME, 'bin') }))?.provider).toBe(provider);
});
