import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { masthead } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { folderWith } from '../support/files.ts';
import { runFleet, WELL } from '../support/fleet.ts';
import { kubeconfigText, writeKubeconfig } from '../support/kubeconfig.ts';
import { liveNode } from '../support/live-objects.ts';
import { freePort } from '../support/ports.ts';
import { tcpRelay } from '../support/relay.ts';

let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.create(liveNode('worker'));
});
beforeEach(() => void (process.env.MASTHEAD_HOME = folderWith()));
afterAll(() => plane.stop());

const grant = (token = 'admin-token', more = '') =>
  `echo '{"kind":"ExecCredential","status":{"token":"${token}"${more}}}'`;
const CONSENT_NEEDED = { connection: { state: 'sign-in-needed', reason: 'ConsentNeeded' } };
const FAILED = { connection: { state: 'sign-in-needed', reason: 'PluginFailed' } };

/** A program on PATH that counts its runs, beside a browser that records being opened. */
function installPlugin(command: string, script: string, args = command === 'aws' ? ['eks', 'get-token'] : []) {
  const folder = folderWith({
    'xdg-open': '#!/bin/sh\ntouch "${0%/*}/browser-opened"\n',
    runs: '',
    [command]: '#!/bin/sh',
  });
  const file = (name: string) => path.join(folder, name);
  const behave = (body: string) => writeFileSync(file(command), `#!/bin/sh\ncd "${folder}"; echo >> runs\n${body}\n`);
  behave(script);
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1beta1', command, args } };
  return {
    file,
    behave,
    user,
    access: { cluster: plane.access().cluster, user },
    env: { PATH: folder + path.delimiter + process.env.PATH },
    runs: () => readFileSync(file('runs'), 'utf8').length,
  };
}

/** Moves only the wall clock on, as sleep does, and then wakes the fleet. */
function wakeAfter(fleet: { resume(): void }, minutes: number) {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + minutes * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  fleet.resume();
}

test('eight contexts that share a plugin run it once', async () => {
  const plugin = installPlugin('aws', `sleep 0.5; ${grant()}`);
  const relays = await Promise.all(Array.from({ length: 8 }, () => tcpRelay(plane.port)));
  onTestFinished(() => relays.forEach((relay) => relay.stop()));
  const contexts = relays.map(
    ({ port }) =>
      [
        `c${port}`,
        { ...plugin.access, cluster: { ...plugin.access.cluster, server: `https://127.0.0.1:${port}` } },
      ] as const,
  );
  const { becomes } = runFleet(Object.fromEntries(contexts), plugin);
  for (const [name] of contexts) await becomes(WELL, name);
  expect(plugin.runs()).toBe(1);
});

test('a prompting plugin runs only when asked, and a failure withdraws the consent', async () => {
  const plugin = installPlugin('login', 'echo "the identity provider is down" >&2; exit 1');
  const { becomes, cluster, fleet, kubeconfig } = runFleet({ one: plugin.access, two: plugin.access }, plugin);
  await becomes(CONSENT_NEEDED, 'one');
  expect(plugin.runs()).toBe(0);

  const { signIn } = cluster('one').connection;
  expect(signIn).toEqual(cluster('two').connection.signIn);
  fleet.connect(signIn!.group);
  await becomes(FAILED, 'two');
  expect(cluster('one').connection.message).toContain('the identity provider is down');
  await runFleet(kubeconfig, plugin).becomes(CONSENT_NEEDED);
  expect(plugin.runs()).toBe(1);

  plugin.behave(grant());
  fleet.connect(signIn!.group);
  await becomes(WELL, 'one');
  expect(plugin.runs()).toBe(2);
});

test('consent is remembered for that plugin and that server only', async () => {
  const plugin = installPlugin('login', grant());
  const first = runFleet({ one: plugin.access }, plugin);
  await first.becomes(CONSENT_NEEDED);
  first.fleet.connect(first.cluster().connection.signIn!.group);
  await first.becomes(WELL);

  const relay = await tcpRelay(plane.port);
  onTestFinished(() => relay.stop());
  const elsewhere = {
    ...plugin.access,
    cluster: { ...plugin.access.cluster, server: `https://127.0.0.1:${relay.port}` },
  };
  const changed = { ...plugin.access, user: { exec: { ...plugin.user.exec, args: ['other'] } } };
  const { becomes } = runFleet({ same: plugin.access, elsewhere, changed }, plugin);
  await becomes(WELL, 'same');
  await becomes(CONSENT_NEEDED, 'elsewhere');
  await becomes(CONSENT_NEEDED, 'changed');
});

test('only a run that was asked for opens a browser, and its device code is shown', async () => {
  const wait = 'for i in $(seq 100); do [ -e done ] && break; sleep 0.1; done';
  const plugin = installPlugin(
    'login',
    `echo "enter ABCD-1234" >&2; xdg-open x; $BROWSER; ${wait}; [ -e browser-opened ] && ${grant()}`,
  );
  const first = runFleet({ one: plugin.access }, plugin);
  await first.becomes(CONSENT_NEEDED);
  first.fleet.connect(first.cluster().connection.signIn!.group);
  await first.becomes({ connection: { state: 'connecting', message: expect.stringContaining('ABCD-1234') } });
  writeFileSync(plugin.file('done'), '');
  await first.becomes(WELL);

  rmSync(plugin.file('browser-opened'));
  const { becomes } = runFleet(first.kubeconfig, plugin);
  await becomes({ connection: { message: expect.stringContaining('wants to open a browser') } });
  expect(existsSync(plugin.file('browser-opened'))).toBe(false);
});

test('a hung plugin is killed with its children, and delays no other context', async () => {
  const plugin = installPlugin('aws', `[ "$3" = good ] && ${grant()} && exit; sleep 600 & echo $$ $! >> pids; wait`);
  const access = (name: string) => [
    name,
    { ...plugin.access, user: { exec: { ...plugin.user.exec, args: ['eks', 'get-token', name] } } },
  ];
  const hung = ['a', 'b', 'c', 'd', 'e'];
  const { becomes, cluster } = runFleet(Object.fromEntries([...hung, 'good'].map(access)), {
    ...plugin,
    scope: { timeoutMs: 8000 },
  });
  await becomes(WELL, 'good');
  expect(cluster('a').connection.state).toBe('connecting');
  for (const name of hung)
    await becomes({ connection: { message: expect.stringContaining('did not finish in 8 s') } }, name);
  expect(new Set(hung.map((name) => cluster(name).connection.signIn!.group)).size).toBe(1);
  expect(cluster('a').connection.signIn!.need).toBe('AWS sign-in');
  const alive = (pid: string) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  await expect.poll(() => readFileSync(plugin.file('pids'), 'utf8').trim().split(/\s+/).filter(alive)).toEqual([]);
});

test('a credential is renewed after a 401, and when it has expired during sleep', async () => {
  const expiry = new Date(Date.now() + 10 * 60_000).toISOString();
  const plugin = installPlugin(
    'aws',
    `[ $(wc -l < runs) = 1 ] && ${grant('revoked')} || ${grant('admin-token', `,"expirationTimestamp":"${expiry}"`)}`,
  );
  const { becomes, fleet } = runFleet({ one: plugin.access }, plugin);
  await becomes(WELL);
  expect(plugin.runs()).toBe(2);
  plugin.behave(grant('revoked'));
  wakeAfter(fleet, 11);
  await becomes({ connection: { reason: 'CredentialsRejected' } });
  expect(plugin.runs()).toBe(4);
});

test("gcloud's plugin runs without a click from the folder where Homebrew installs it", async () => {
  const plugin = installPlugin('gke-gcloud-auth-plugin', grant());
  const bin = folderWith();
  writeFileSync(plugin.file('gcloud'), '#!/bin/sh', { mode: 0o755 });
  symlinkSync(plugin.file('gcloud'), path.join(bin, 'gcloud'));
  const user = { exec: { ...plugin.user.exec, command: plugin.file('gke-gcloud-auth-plugin') } };
  await runFleet({ one: { ...plugin.access, user } }, { env: { PATH: bin } }).becomes(WELL);
});

test("kubelogin runs without a click when it is given one of the user's Azure folders", async () => {
  const plugin = installPlugin('kubelogin', grant(), ['get-token', '--login', 'azurecli']);
  const env = [{ name: 'AZURE_CONFIG_DIR', value: path.join(process.env.HOME!, '.azure-work') }];
  await runFleet({ one: { ...plugin.access, user: { exec: { ...plugin.user.exec, env } } } }, plugin).becomes(WELL);
});

test('a plugin that the kuberc denies runs neither in the background nor when asked, until the file allows it', async () => {
  const plugin = installPlugin('aws', grant());
  const kuberc = plugin.file('kuberc');
  const header = 'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n';
  writeFileSync(kuberc, `${header}credentialPluginPolicy: DenyAll`);
  const env = { ...plugin.env, KUBERC: kuberc };
  const { becomes, kubeconfig } = runFleet({ one: plugin.access }, { env });
  await becomes({ connection: { reason: 'PluginDenied', message: expect.stringContaining(kuberc) } });
  const asked = await masthead(['check', '--context', 'one', '--kubeconfig', kubeconfig], { env });
  expect(asked).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('DenyAll') });
  expect(plugin.runs()).toBe(0);

  writeFileSync(kuberc, `${header}credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [{name: aws}]`);
  await becomes(WELL);
});

test('no plugin starts while its server cannot be reached', async () => {
  const plugin = installPlugin('aws', grant());
  const { becomes } = runFleet(
    { one: { user: plugin.user, cluster: { server: `https://127.0.0.1:${await freePort()}` } } },
    plugin,
  );
  await becomes({ connection: { reason: 'ConnectionRefused' } });
  expect(plugin.runs()).toBe(0);
});

test('a file from the settings needs a click before any plugin or token file', async () => {
  const plugin = installPlugin('aws', grant());
  const folder = folderWith({
    '.token': 'admin-token',
    extra: kubeconfigText({ aws: plugin.access, file: { ...plugin.access, user: { tokenFile: '.token' } } }),
  });
  const { becomes, cluster, fleet } = runFleet({}, { ...plugin, settings: { kubeconfigs: [folder] } });
  for (const id of ['aws', 'file'].map((name) => `${folder}/extra#${name}`)) {
    await becomes(CONSENT_NEEDED, id);
    fleet.connect(cluster(id).connection.signIn!.group);
    await becomes(WELL, id);
  }
  expect(plugin.runs()).toBe(1);
});

test('on the command line, naming a context is asking for it, and --all is not', async () => {
  const plugin = installPlugin('login', grant());
  const run = async (...words: string[]) =>
    (await masthead(['check', '--kubeconfig', writeKubeconfig({ one: plugin.access }), ...words], plugin)).exitCode;
  expect([await run('--all'), plugin.runs()]).toEqual([3, 0]);
  expect([await run(), await run('--context', 'one'), plugin.runs()]).toEqual([0, 0, 2]);
  expect([await run('--all'), plugin.runs()]).toEqual([3, 2]);
});

test.each([
  { script: 'yes', says: 'more than the limit of 1 MB' },
  { script: 'echo \'{"status": {"token": "planted-in-output"\'', says: 'printed no credential' },
  { script: 'echo "bad secret $1 $API_TOKEN" >&2; exit 1', says: 'bad secret --client-secret=*** ***' },
])('a plugin that runs `$script` is explained without its secrets', async ({ script, says }) => {
  const plugin = installPlugin('login', script, [
    '--client-secret=planted-flag',
    'VAULT_TOKEN=planted-word',
    'curl -H "Authorization: Bearer planted-header"',
  ]);
  const user = { exec: { ...plugin.user.exec, env: [{ name: 'API_TOKEN', value: 'planted-variable' }] } };
  const { stdout, stderr } = await masthead(
    ['check', '--kubeconfig', writeKubeconfig({ one: { ...plugin.access, user } })],
    plugin,
  );
  expect(stdout).toContain(says);
  expect(stdout + stderr).not.toContain('planted');
});

test('Connect after a rejected credential may open the browser', async () => {
  const plugin = installPlugin('login', grant('revoked'));
  const { becomes, cluster, fleet } = runFleet({ one: plugin.access }, plugin);
  await becomes(CONSENT_NEEDED);
  fleet.connect(cluster().connection.signIn!.group);
  await becomes({ connection: { reason: 'CredentialsRejected' } });
  plugin.behave(`xdg-open x; [ -e browser-opened ] && ${grant()}`);
  fleet.connect(cluster().connection.signIn!.group);
  await becomes(WELL);
});

test('a device code reaches standard error where there is no terminal', async () => {
  const plugin = installPlugin('login', `echo "enter ABCD-1234" >&2; sleep 1; ${grant()}`);
  const run = await masthead(['check', '--kubeconfig', writeKubeconfig({ one: plugin.access })], plugin);
  expect(run).toMatchObject({ exitCode: 0, stderr: 'masthead: Waiting for login: enter ABCD-1234' });
});

test("neither a paired context's plugin nor, under --wait, that of a server that is down is run", async () => {
  const plugin = installPlugin('login', grant());
  const down = { user: plugin.user, cluster: { server: `https://127.0.0.1:${await freePort()}` } };
  const files = ['--kubeconfig', writeKubeconfig({ shoot: plane.access(), seed: plugin.access, down })];
  writeFileSync(
    path.join(process.env.MASTHEAD_HOME!, 'config.yaml'),
    'contexts: {shoot: {machines: {context: seed, namespace: a}}}',
  );
  expect((await masthead(['check', ...files], plugin)).stdout).toContain('Choose Connect');
  expect((await masthead(['check', '--context', 'down', '--wait', '2s', ...files], plugin)).stdout).toContain(
    'refused',
  );
  expect(plugin.runs()).toBe(0);
});

test("a failure under --all leaves the app's consent alone", async () => {
  const plugin = installPlugin('login', grant());
  const app = runFleet({ one: plugin.access }, plugin);
  await app.becomes(CONSENT_NEEDED);
  app.fleet.connect(app.cluster().connection.signIn!.group);
  await app.becomes(WELL);
  const checkAll = async () => (await masthead(['check', '--all', '--kubeconfig', app.kubeconfig], plugin)).exitCode;
  plugin.behave('exit 1');
  expect(await checkAll()).toBe(3);
  plugin.behave(grant());
  expect(await checkAll()).toBe(0);
});
