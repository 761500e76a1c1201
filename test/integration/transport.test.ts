import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { electronRuntime } from '../../build/tools/electron.ts';
import { base64, makeCertificate } from '../support/certificates.ts';
import { CLI, masthead } from '../support/cli.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { checkOnce, runFleet, WELL } from '../support/fleet.ts';
import { writeKubeconfig, type Access } from '../support/kubeconfig.ts';
import { liveNode } from '../support/live-objects.ts';
import { freePort, listen, silentServer } from '../support/ports.ts';
import { httpRelay, tcpRelay } from '../support/relay.ts';

const PASSWORD = 'planted p@ss/word';
const LOGIN = `me:${encodeURIComponent(PASSWORD)}`;
const user = { token: 'admin-token' };
const root = makeCertificate({ subject: '/CN=root', authority: true });
let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane({ flags: [`--client-ca-file=${root.certFile}`] });
  await plane.create(liveNode('worker'));
});
afterAll(() => plane.stop());

async function relayWith(options: Parameters<typeof httpRelay>[1]) {
  const relay = await httpRelay(plane.url, options);
  onTestFinished(() => relay.stop());
  return relay;
}

function withCluster(more: object): Access {
  return { user, cluster: { ...plane.access().cluster, ...more } };
}

/** Whatever it is asked for, it connects to the test's API server. */
async function startProxy(scheme: 'http' | 'https' | 'socks5') {
  const targets: string[] = [];
  const join = (socket: net.Socket, target: string) => {
    targets.push(target);
    socket.pipe(net.connect(plane.port, '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);
  };
  const socks = net.createServer(async (socket) => {
    const next = () => new Promise<Buffer>((resolve) => socket.once('data', resolve));
    await next();
    socket.write(Buffer.from([5, 2]));
    const known = (await next()).toString().endsWith(PASSWORD);
    socket.write(Buffer.from([1, known ? 0 : 1]));
    if (!known) return;
    const request = await next();
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    join(socket, request.subarray(5, -2).toString());
  });
  const web = scheme === 'https' ? https.createServer(makeCertificate({ issuer: root })) : http.createServer();
  web.on('connect', (request, socket: net.Socket) => {
    if (request.headers['proxy-authorization'] !== `Basic ${base64(`me:${PASSWORD}`)}`)
      return void socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    join(socket, request.url!.replace(/:\d+$/, ''));
  });
  const server = scheme === 'socks5' ? socks : web;
  server
    .on('connection', (socket) => socket.on('error', () => undefined))
    .on('secureConnection', (socket) => socket.on('error', () => undefined));
  const port = await listen(server);
  onTestFinished(() => void server.close());
  return { targets, url: (login = LOGIN) => `${scheme}://${login}@127.0.0.1:${port}` };
}

const BY_NAME = { server: 'https://kubernetes.default.svc' };

describe.each(['http', 'https', 'socks5'] as const)('a proxy that speaks %s', (scheme) => {
  const options = { env: { SSL_CERT_FILE: root.certFile } };

  test('carries the connection, and looks the name up', async () => {
    const proxy = await startProxy(scheme);
    const result = await checkOnce(withCluster({ ...BY_NAME, 'proxy-url': proxy.url() }), [], options);
    expect(result).toMatchObject(WELL);
    expect(result.checks[0]).toMatchObject({ id: 'api.dns', status: 'skipped' });
    expect(proxy.targets).toEqual(['kubernetes.default.svc']);
  });

  test('is named when it rejects the password, which is not', async () => {
    const proxy = await startProxy(scheme);
    const { connection, output } = await checkOnce(
      withCluster({ ...BY_NAME, 'proxy-url': proxy.url('me:planted-wrong') }),
      [],
      options,
    );
    expect(connection).toMatchObject({ state: 'misconfigured', reason: 'ProxyPasswordRejected' });
    expect(output).not.toContain('planted');
  });
});

test('HTTPS_PROXY is used unless NO_PROXY says otherwise', async () => {
  const proxy = await startProxy('http');
  const access = { one: withCluster({ server: `${BY_NAME.server}:${plane.port}` }) };
  const scope = { resolver: () => Promise.resolve([{ address: '127.0.0.1', family: 4 }]) };
  await runFleet(access, { scope, env: { HTTPS_PROXY: proxy.url(), no_proxy: '10.0.0.0/8, .default.svc' } }).becomes(
    WELL,
  );
  expect(proxy.targets).toEqual([]);
  await runFleet(access, { scope, env: { https_proxy: proxy.url(), NO_PROXY: '10.0.0.0/8' } }).becomes(WELL);
  expect(proxy.targets).toHaveLength(1);
});

test('a path in the server address is kept, as Rancher needs', async () => {
  const { cluster } = await relayWith({ prefix: '/k8s/clusters/c-1', h2: false });
  expect(await checkOnce({ user, cluster: { ...cluster, server: `${cluster.server}/` } })).toMatchObject(WELL);
});

test('an IPv6 address works', async () => {
  const relay = await tcpRelay((await relayWith({ certificate: makeCertificate({ issuer: root }) })).tcp.port, {
    host: '::1',
  });
  onTestFinished(() => relay.stop());
  expect(
    await checkOnce({
      user,
      cluster: { server: `https://[::1]:${relay.port}`, 'certificate-authority': root.certFile },
    }),
  ).toMatchObject(WELL);
});

test('an http server, such as kubectl proxy, is sent no credentials', async () => {
  const sent = new Set();
  const server = http.createServer((request, response) => {
    sent.add(request.headers.authorization);
    const headers = { ...request.headers, authorization: 'Bearer admin-token' };
    https.get(plane.url + request.url, { headers, rejectUnauthorized: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
  });
  onTestFinished(() => void server.close());
  expect(await checkOnce({ user, cluster: { server: `http://127.0.0.1:${await listen(server)}` } })).toMatchObject(
    WELL,
  );
  expect([...sent]).toEqual([undefined]);
});

test('where /readyz is blocked, a list stands in for it', async () => {
  const relay = await relayWith({});
  relay.fault = ({ url, status }) => url.pathname === '/readyz' && status(404);
  expect(await checkOnce({ user, cluster: relay.cluster })).toMatchObject(WELL);
  relay.fault = ({ url, status }) =>
    url.pathname === '/readyz' ? status(404) : url.search === '?limit=1' && status(500);
  expect(await checkOnce({ user, cluster: relay.cluster })).toMatchObject({ status: 'critical' });
});

// Electron has another TLS library than Node.
describe.each(['Node', 'Electron'])('TLS under %s', (runtime) => {
  async function connectionOf(access: Access, env = {}) {
    const program = runtime === 'Node' ? process.execPath : electronRuntime().executable;
    const words = [CLI, 'check', '-o', 'json', '--kubeconfig', writeKubeconfig({ one: access })];
    const { stdout } = await execa(program, words, { reject: false, env: { ELECTRON_RUN_AS_NODE: '1', ...env } });
    const { connection, checks } = JSON.parse(stdout).clusters[0];
    return connection.reason ?? `certificates ${checks.find(({ id }) => id === 'api.certificates').status}`;
  }
  const FINE = 'certificates healthy';
  const byRoot = async (certificate: object, cluster = {}) => {
    const { url } = await relayWith({ certificate: makeCertificate({ issuer: root, ...certificate }) });
    return connectionOf({
      user,
      cluster: { server: url, 'certificate-authority-data': base64(root.cert), ...cluster },
    });
  };
  const clientOf = ({ cert, key }) => ({ 'client-certificate-data': base64(cert), 'client-key-data': base64(key) });

  test.each(['p521', 'ed25519'])('a %s server certificate works', async (keyType) => {
    expect(await byRoot({ keyType })).toBe(FINE);
  });

  test('an intermediate serves as the authority', async () => {
    const issuer = makeCertificate({ subject: '/CN=intermediate', authority: true, issuer: root });
    expect(await byRoot({ issuer }, { 'certificate-authority-data': base64(issuer.cert) })).toBe(FINE);
  });

  test('the name is checked, against tls-server-name if there is one', async () => {
    expect(await byRoot({ names: 'DNS:api.internal' })).toBe('ServerNameMismatch');
    expect(await byRoot({ names: 'DNS:api.internal' }, { 'tls-server-name': 'api.internal' })).toBe(FINE);
    expect(await byRoot({}, { 'tls-server-name': 'api.internal' })).toBe('ServerNameMismatch');
  });

  test('with no authority given, the system decides', async () => {
    const { url } = await relayWith({ certificate: makeCertificate({ issuer: root }) });
    expect(await connectionOf({ user, cluster: { server: url } })).toBe('ServerCertificateUntrusted');
    expect(await connectionOf({ user, cluster: { server: url } }, { SSL_CERT_FILE: root.certFile })).toBe(FINE);
    expect(await connectionOf({ user, cluster: { server: url, 'insecure-skip-tls-verify': true } })).toBe(FINE);
  });

  test('a server certificate is degraded near its end, and refused after it', async () => {
    expect(await byRoot({ days: [-360, 5] })).toBe('certificates degraded');
    expect(await byRoot({ days: [-360, -1] })).toBe('ServerCertificateExpired');
    expect(await byRoot({ issuer: undefined })).toBe('ServerCertificateUntrusted');
  });

  test('a client certificate signs in until it expires', async () => {
    const admin = { subject: '/CN=me/O=system:masters', issuer: root };
    const { cluster } = plane.access();
    expect(await connectionOf({ cluster, user: clientOf(makeCertificate(admin)) })).toBe(FINE);
    expect(await connectionOf({ cluster, user: clientOf(makeCertificate({ ...admin, days: [-9, -1] })) })).toBe(
      'ClientCertificateExpired',
    );
    expect(await connectionOf({ cluster, user: clientOf({ ...makeCertificate(admin), key: root.key }) })).toBe(
      'BadCertificate',
    );
  });
});

test.each([
  { protocol: 'HTTP/2', h2: true },
  { protocol: 'HTTP/1.1', h2: false },
])('over $protocol, a replaced server certificate is noticed on a connection that stays open', async ({ h2 }) => {
  const [expiring, renewed, expired] = [
    [-360, 5],
    [-1, 365],
    [-360, -1],
  ].map((days) => makeCertificate({ issuer: root, days }));
  const relay = await relayWith({ h2, certificate: expiring });
  const { becomes, fleet } = runFleet({
    one: { user, cluster: { server: relay.url, 'certificate-authority': root.certFile } },
  });
  await becomes({ status: 'degraded' });
  relay.present(renewed);
  await becomes(WELL);
  relay.present(expiring);
  fleet.recheck();
  await becomes({ status: 'degraded' });
  relay.present(expired);
  await becomes({ status: 'unknown', connection: { reason: 'ServerCertificateExpired' } });
});

test('each way of failing is told apart, and none holds up a good context', async () => {
  const silent = await silentServer();
  const plain = http.createServer();
  onTestFinished(() => (silent.stop(), void plain.close()));
  const jwt = (exp: number) => `e30.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.planted`;
  const withUser = (own: Access['user']) => ({ ...plane.access(), user: own });
  const failing = {
    TimedOut: withCluster({ server: silent.url }),
    NameNotFound: withCluster({ server: 'https://gone.invalid' }),
    PlaceholderAddress: withCluster({ server: 'https://api.kops.invalid' }),
    ConnectionRefused: withCluster({ server: `https://127.0.0.1:${await freePort()}` }),
    NotTls: withCluster({ server: `https://127.0.0.1:${await listen(plain)}` }),
    CredentialsRejected: withUser({ token: 'planted-token' }),
    TokenExpired: withUser({ 'auth-provider': { name: 'oidc', config: { 'id-token': jwt(1) } } }),
    AuthProviderRemoved: withUser({ 'auth-provider': { name: 'gcp' } }),
    PluginMissing: withUser({ exec: { command: 'no-such-plugin', installHint: 'brew install it' } }),
    FileUnreadable: withCluster({ 'certificate-authority': '/no/such/ca' }),
    BadCertificate: withCluster({ 'certificate-authority-data': base64('planted') }),
    BadProxy: withCluster({ 'proxy-url': 'ftp://me:planted@127.0.0.1' }),
    BadEntry: { cluster: {} },
  };
  const resolver = (host: string) =>
    host.includes('kops')
      ? Promise.resolve([{ address: '203.0.113.123', family: 4 }])
      : Promise.reject(Object.assign(new Error(host), { code: 'ENOTFOUND' }));
  const { becomes, cluster, fleet } = runFleet(
    { ...failing, good: plane.access() },
    { scope: { resolver, timeoutMs: 8000 } },
  );
  await becomes(WELL, 'good');
  expect(cluster('TimedOut').connection.state).toBe('connecting');
  for (const reason of Object.keys(failing)) {
    await becomes({ connection: { reason }, status: reason === 'PlaceholderAddress' ? 'critical' : 'unknown' }, reason);
  }
  expect(cluster('PluginMissing').connection.message).toContain('brew install it');
  expect(JSON.stringify(fleet.state())).not.toContain('planted');
});

test('a server that echoes the token does not get it printed', async () => {
  const relay = await relayWith({});
  relay.fault = ({ url, request, response }) =>
    url.pathname.endsWith('/nodes') &&
    response.writeHead(400).end(JSON.stringify({ kind: 'Status', message: `bad ${request.headers.authorization}` }));
  const { output } = await checkOnce({ user, cluster: relay.cluster });
  expect(output).toContain('bad Bearer ***');
  expect(output).not.toContain('admin-token');
});

describe('limits', () => {
  test('an object of 1.5 MB is read, in a list and in a watch', async () => {
    const images = Array.from({ length: 1400 }, (_, index) => ({ names: [`${index}`.padEnd(1000, 'x')] }));
    const { becomes } = runFleet({ one: plane.access() });
    await becomes(WELL);
    const huge = liveNode('huge');
    await plane.create({ ...huge, status: { ...huge.status, images } });
    onTestFinished(() => plane.remove(huge));
    await becomes({ ...WELL, nodes: { total: 2 } });
    expect((await masthead(['nodes', '--kubeconfig', plane.kubeconfig])).stdout).toContain('huge');
  });

  test.each([
    {
      what: 'a page that inflates without end',
      says: 'limit of 64 MB',
      body: async () => (await import('node:zlib')).gzipSync(Buffer.alloc(70 << 20)),
      headers: { 'content-encoding': 'gzip' },
    },
    {
      what: 'too many objects',
      says: 'limit of 200,000',
      body: () => JSON.stringify({ items: Array.from({ length: 200_001 }, (_, name) => ({ metadata: { name } })) }),
    },
  ])('$what is refused for that context alone', async ({ says, body, headers }) => {
    const [relay, bytes] = [await relayWith({}), await body()];
    relay.fault = ({ url, response }) => url.pathname.endsWith('/nodes') && response.writeHead(200, headers).end(bytes);
    const { becomes, check } = runFleet({ flooded: { user, cluster: relay.cluster }, good: plane.access() });
    await becomes({ status: 'unknown', connection: { state: 'connected' } }, 'flooded');
    expect(check('nodes.ready', 'flooded')!.summary).toContain(says);
    await becomes(WELL, 'good');
  });
});
