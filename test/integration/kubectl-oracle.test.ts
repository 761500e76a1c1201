import path from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import { base64, makeCertificate } from '../support/certificates.ts';
import { masthead } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { httpRelay } from '../support/relay.ts';

let recorder: Awaited<ReturnType<typeof httpRelay>>;
const client = makeCertificate({ subject: '/CN=by-certificate' });

beforeAll(async () => {
  recorder = await httpRelay('https://127.0.0.1:1', {
    h2: false,
    tls: { requestCert: true, rejectUnauthorized: false },
  });
  recorder.fault = ({ status }) => status(403);
});
afterAll(() => recorder.stop());

async function sentBy(run: () => Promise<unknown>) {
  recorder.seen.length = 0;
  await run();
  const request = recorder.seen.find(({ url }) => url.pathname.endsWith('/readyz'));
  const credentials = Object.entries(request?.headers ?? {}).filter(([name]) =>
    /^(authorization|impersonate-)/.test(name),
  );
  return request && { path: request.url.pathname, peer: request.peer, ...Object.fromEntries(credentials) };
}

/** Gives what both agree on. */
async function compare(
  files: Record<string, string | Buffer>,
  listed = Object.keys(files).filter((name) => name.endsWith('config')),
) {
  const folder = folderWith(files);
  const options = {
    env: { KUBECONFIG: listed.map((name) => path.join(folder, name)).join(path.delimiter) },
    reject: false,
    input: '',
  };
  const kubectl = (...words: string[]) => execa(kubernetesProgram('kubectl'), words, options);
  const view = JSON.parse((await kubectl('config', 'view', '-o', 'json')).stdout);
  const expected = {
    contexts: (view.contexts ?? []).map(({ name }) => name).sort(),
    current: view['current-context'] ?? '',
    sends: view['current-context']
      ? await sentBy(() => kubectl('get', '--raw', '/readyz', '--request-timeout=5s'))
      : undefined,
  };
  const { current, contexts } = JSON.parse((await masthead(['contexts', '-o', 'json'], options)).stdout);
  const sends = await sentBy(() => masthead(['check'], options));
  expect({ contexts: contexts.map(({ name }) => name).sort(), current, sends }).toEqual(expected);
  return expected;
}

const cluster = () => `{server: "${recorder.url}", insecure-skip-tls-verify: true}`;

function config({ name = 'a', user = '{token: token-a}', userName = 'a', server = cluster(), tail = '' } = {}) {
  return `apiVersion: v1
kind: Config
current-context: ${name}
clusters:
- name: ${name}
  cluster: ${server}
users:
- name: ${userName}
  user: ${user}
contexts:
- name: ${name}
  context: &base {cluster: ${name}, user: ${userName}}
${tail}`;
}

const plugin = (status: string) =>
  `#!/bin/sh\necho '{"apiVersion":"client.authentication.k8s.io/v1beta1","kind":"ExecCredential","status":'${status}'}'\n`;
const exec = (more = '') => `exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./bin/plugin${more}}`;
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const BEARER = { authorization: 'Bearer token-a' };

const CASES: Record<string, () => [files: Record<string, string | Buffer>, sends?: object, listed?: string[]]> = {
  'a blank context beside a good one': () => [
    { config: config({ tail: '- name: stub\n  context: {cluster: "", user: ""}\n' }) },
    BEARER,
  ],
  'a repeated key': () => [{ config: config({ tail: '- name: b\n  context: *base\ncurrent-context: b\n' }) }, BEARER],
  'an empty file': () => [{ config: '' }],
  'a comment straight after a quote': () => [{ config: config({ user: '\n    token: "token-a"# mine' }) }, BEARER],
  'carriage returns alone': () => [{ config: config().replaceAll('\n', '\r') }, BEARER],
  'a list that goes on under-indented': () => [
    {
      config: config({
        user: '\n    exec:\n      apiVersion: client.authentication.k8s.io/v1beta1\n      args: [token, # "first\n  "a",\n]\n      command: ./bin/plugin',
      }),
      'bin/plugin': plugin(`'{"token":"'$1-$2'"}'`),
    },
    BEARER,
  ],
  'a quoted value that goes on under-indented': () => [
    { config: config({ user: '\n    token: "token\\\n-a"' }) },
    BEARER,
  ],
  'only comments': () => [{ config: '# nothing yet\n' }],
  'null sections': () => [{ config: 'apiVersion: v1\nkind: Config\nclusters: null\ncontexts: null\nusers: null\n' }],
  'a merge key': () => [
    { config: config({ tail: '- name: b\n  context:\n    <<: *base\n    namespace: x\ncurrent-context: b\n' }) },
    BEARER,
  ],
  'a trailing document marker': () => [{ config: config({ tail: '---\n' }) }, BEARER],
  'a second document': () => [{ config: `${config()}---\n${config({ name: 'b' })}` }, BEARER],
  'UTF-16 from PowerShell': () => [{ config: utf16(config().replaceAll('\n', '\r\n')) }, BEARER],
  'UTF-8 with a byte-order mark': () => [{ config: `\ufeff${config()}` }, BEARER],
  'a YAML 1.1 boolean': () => [{ config: config({ server: cluster().replace('true', 'yes') }) }, BEARER],
  'a server with no scheme, which means plain HTTP': () => [
    { config: config({ server: cluster().replace('https://', '') }) },
  ],
  'two current contexts': () => [
    { 'a.config': config(), 'b.config': config({ name: 'b', userName: 'b', user: '{token: b}' }) },
    BEARER,
  ],
  'one user in two files': () => [
    { 'a.config': config().replace('current-context: a', ''), 'b.config': config({ name: 'b', user: '{token: b}' }) },
    BEARER,
  ],
  'an empty and a missing file among others': () => [
    { empty: '', config: config() },
    BEARER,
    ['missing', 'empty', 'config'],
  ],
  'a token file': () => [{ 'in/config': config({ user: '{tokenFile: token}' }), 'in/token': 'token-a\n' }, BEARER],
  'a token and a token file': () => [
    { config: config({ user: '{token: inline, tokenFile: token}' }), token: 'token-a' },
    BEARER,
  ],
  'a password': () => [
    { config: config({ user: '{username: me, password: "p:w"}' }) },
    { authorization: `Basic ${base64('me:p:w')}` },
  ],
  'a relative plugin': () => [
    { config: config({ user: `{${exec()}}` }), 'bin/plugin': plugin(`'{"token":"token-a"}'`) },
    BEARER,
  ],
  'a token beside a missing plugin': () => [{ config: config({ user: `{token: token-a, ${exec()}}` }) }, BEARER],
  "a plugin's arguments and environment": () => [
    {
      config: config({ user: `{${exec(', args: [token], env: [{name: WHO, value: a}]')}}` }),
      'bin/plugin': plugin(`'{"token":"'$1-$WHO'"}'`),
    },
    BEARER,
  ],
  'what a plugin is told of its cluster': () => [
    {
      config: config({
        user: `{${exec(', provideClusterInfo: true')}}`,
        server: cluster().replace(
          '}',
          ', extensions: [{name: client.authentication.k8s.io/exec, extension: {shoot: 7}}]}',
        ),
      }),
      'bin/plugin': plugin(`'{"token":"'$(printf %s "$KUBERNETES_EXEC_INFO" | tr -d '\\n' | base64 | tr -d '\\n')'"}'`),
    },
    { authorization: expect.stringMatching(/^Bearer .{100}/) },
  ],
  'a plugin that gives a certificate': () => [
    {
      config: config({ user: `{${exec()}}` }),
      'bin/plugin': '#!/bin/sh\ncat "$0.json"\n',
      'bin/plugin.json': JSON.stringify({
        apiVersion: 'client.authentication.k8s.io/v1beta1',
        kind: 'ExecCredential',
        status: { clientCertificateData: client.cert, clientKeyData: client.key },
      }),
    },
    { peer: 'by-certificate' },
  ],
  'a certificate in the file': () => [
    {
      config: config({
        user: `{client-certificate-data: ${base64(client.cert)}, client-key-data: ${base64(client.key)}}`,
      }),
    },
    { peer: 'by-certificate' },
  ],
  'a certificate beside the file': () => [
    {
      config: config({ user: '{client-certificate: c.pem, client-key: k.pem}' }),
      'c.pem': client.cert,
      'k.pem': client.key,
    },
    { peer: 'by-certificate' },
  ],
  impersonation: () => [
    {
      config: config({
        user: '{token: token-a, as: José, as-uid: "42", as-groups: [a, b], as-user-extra: {acme.com/scope: [x, z]}}',
      }),
    },
    { 'impersonate-group': 'a, b', 'impersonate-extra-acme.com%2fscope': 'x, z' },
  ],
};

test.each(Object.keys(CASES))('agrees with kubectl on %s', async (name) => {
  const [files, sends, listed] = CASES[name]();
  expect({ sends: (await compare(files, listed)).sends }).toMatchObject({ sends });
});

test('agrees with kubectl on generated merges', async () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const names = fc.uniqueArray(name);
  const file = fc.record({
    current: fc.option(name, { nil: '', freq: 3 }),
    users: names,
    contexts: fc.uniqueArray(fc.record({ name, user: name }), { selector: (context) => context.name }),
  });
  const everyUser = {
    current: 'a',
    users: ['a', 'b', 'c'],
    contexts: ['a', 'b', 'c'].map((name) => ({ name, user: name })),
  };
  await fc.assert(
    fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 3 }), async (files) => {
      const texts = [...files, everyUser].map(({ current, users, contexts }, index) => [
        `${index}/config`,
        stringify({
          'current-context': current,
          clusters: [{ name: 'c', cluster: { server: recorder.url, 'insecure-skip-tls-verify': true } }],
          users: users.map((name) => ({ name, user: { token: `${name}-of-${index}` } })),
          contexts: contexts.map(({ name, user }) => ({ name, context: { cluster: 'c', user } })),
        }),
      ]);
      expect((await compare(Object.fromEntries(texts))).sends).toHaveProperty('authorization');
    }),
    { numRuns: 12 },
  );
});

test('agrees with kubectl on generated indentation, before and after a switch', async () => {
  const lineEnd = fc.constantFrom(' ', '\n', '\n ', '\n  ', '\n        ', '\n\n', '\n\t');
  const gaps = fc.array(lineEnd, { minLength: 8, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(gaps, fc.constantFrom('"', "'"), fc.constantFrom('\n', '\r\n'), async (gap, quote, newline) => {
      const text = `contexts:
- name: ${quote}a${gap[0]}# [b${gap[1]}- c: d${quote}
  context: {cluster: c,${gap[2]}namespace: ${quote}e${gap[3]}f${quote}${gap[4]}} # it's "g
- context:
    extensions: [${gap[5]}{name: h, extension: {i: [j,${gap[6]}k]}}]
    namespace: |
      "not [quoted
  name: other
current-context: ${quote}l${gap[7]}m${quote}
`.replaceAll('\n', newline);
      const options = { env: { KUBECONFIG: path.join(folderWith({ config: text }), 'config') } };
      const view = async () =>
        JSON.parse((await execa(kubernetesProgram('kubectl'), ['config', 'view', '-o', 'json'], options)).stdout);
      const before = await view();
      const { current, contexts } = JSON.parse((await masthead(['contexts', '-o', 'json'], options)).stdout);
      expect([current, contexts.map(({ name, namespace }) => [name, namespace])]).toEqual([
        before['current-context'],
        before.contexts.map(({ name, context }) => [name, context.namespace]),
      ]);
      await masthead(['use', 'other'], options);
      expect(await view()).toEqual({ ...before, 'current-context': 'other' });
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns! / 10) },
  );
});
