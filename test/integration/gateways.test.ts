/** Each relay behaves as that system's source or documentation says. The real systems are not run. */
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { makeCertificate } from '../support/certificates.ts';
import { startControlPlane, type ControlPlane } from '../support/control-plane.ts';
import { runFleet, WELL } from '../support/fleet.ts';
import { DISK_PRESSURE, liveNode, READY } from '../support/live-objects.ts';
import { httpRelay } from '../support/relay.ts';

const user = { token: 'admin-token' };
const worker = liveNode('worker');
let plane: ControlPlane;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.create(worker, liveNode('other'));
});
afterAll(() => plane.stop());

async function gateway(options = {}) {
  const relay = await httpRelay(plane.url, options);
  onTestFinished(() => relay.stop());
  return relay;
}

async function pressure() {
  await plane.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });
  onTestFinished(() => plane.setStatus(worker, { conditions: [READY] }));
}

test('a vcluster is neither kept awake nor woken, and its sleep is no outage', async () => {
  const relay = await gateway({ prefix: '/kubernetes/project/default/virtualcluster/dev' });
  const { becomes } = runFleet({ one: { cluster: relay.cluster, user } });
  await becomes(WELL);
  relay.fault = ({ request, status }) => request.headers['x-sleep-mode-ignore'] === 'true' && status(503);
  await becomes({
    status: 'unknown',
    connection: { reason: 'GatewayError', message: expect.stringContaining('asleep') },
  });
  expect(relay.seen.filter(({ headers }) => headers['x-sleep-mode-ignore'] !== 'true')).toEqual([]);
});

test("Teleport's restricted roles get long watches, and catch up after a break without a list", async () => {
  const relay = await gateway();
  relay.fault = ({ url, request, status }) =>
    url.pathname === '/readyz' ? status(403) : /PartialObjectMetadata/.test(request.headers.accept!) && status(400);
  const { becomes } = runFleet({ one: { cluster: relay.cluster, user } });
  const ofNodes = (name: string) =>
    relay.seen
      .filter(({ url }) => url.pathname === '/api/v1/nodes')
      .map(({ url }) => Number(url.searchParams.get(name)));
  await becomes(WELL);
  await expect.poll(() => Math.max(...ofNodes('timeoutSeconds'))).toBeGreaterThanOrEqual(300);
  relay.tcp.reset();
  await pressure();
  await becomes({ status: 'degraded', partial: false });
  expect(ofNodes('limit').filter((limit) => limit > 1)).toHaveLength(1);
});

test.each(['connectgateway.googleapis.com', 'europe-west1-connectgateway.googleapis.com'])(
  'through %s nothing is watched, and changes show all the same',
  async (host) => {
    const prefix = '/v1/projects/1/locations/global/gkeMemberships/prod';
    const relay = await gateway({ prefix, certificate: makeCertificate({ names: `DNS:${host}` }) });
    const cluster = { ...relay.cluster, server: relay.url.replace('127.0.0.1', host) };
    const resolver = () => Promise.resolve([{ address: '127.0.0.1', family: 4 }]);
    const { becomes } = runFleet({ one: { cluster, user } }, { scope: { resolver } });
    await becomes(WELL);
    await pressure();
    await becomes({ status: 'degraded', partial: false }, undefined, 90_000);
    expect(relay.seen.filter(({ url }) => url.searchParams.has('watch'))).toEqual([]);
  },
);
