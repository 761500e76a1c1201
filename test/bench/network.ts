import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import { masthead } from '../support/cli.ts';
import { writeKubeconfig } from '../support/kubeconfig.ts';
import { silentServer } from '../support/ports.ts';
import { httpRelay } from '../support/relay.ts';
import type { Cluster } from './cluster.ts';
import { median, megabytes, ms, ratio, report } from './measure.ts';

/** Ten minutes holds one of everything that recurs. */
const TRAFFIC_MINUTES = 10;
const READ_KINDS =
  'nodes,pods,deployments,statefulsets,daemonsets,services,leases,apiservices,csr,validatingwebhookconfigurations,mutatingwebhookconfigurations';
const LISTS_AN_HOUR = 120;

/** Counted on the wire, TLS included. */
export async function traffic(cluster: Cluster, size: string) {
  const relay = await httpRelay(cluster.plane.url);
  const env = { KUBECONFIG: writeKubeconfig({ one: { cluster: relay.cluster, user: { token: 'admin-token' } } }) };
  const count = async (work: () => Promise<unknown>) => {
    const [bytes, requests] = [relay.tcp.traffic.bytes, relay.seen.length];
    await work();
    return { megabytes: (relay.tcp.traffic.bytes - bytes) / 2 ** 20, requests: relay.seen.length - requests };
  };
  const listAll = () =>
    execa(kubernetesProgram('kubectl'), ['get', READ_KINDS, '-n', 'kube-system', '-o', 'json'], {
      env,
      stdout: 'ignore',
    });
  await listAll();
  const listing = await count(listAll);
  const watching = masthead(['watch'], { env });
  await sleep(45_000);
  const own = await count(() => sleep(TRAFFIC_MINUTES * 60_000));
  watching.kill();
  relay.stop();
  const [hourly, listed] = [(own.megabytes * 60) / TRAFFIC_MINUTES, listing.megabytes * LISTS_AN_HOUR];
  report(
    `requests a minute at rest, ${size}`,
    `${(own.requests / TRAFFIC_MINUTES).toFixed(1)}; listing every 30 s ${(listing.requests * LISTS_AN_HOUR) / 60}`,
  );
  report(
    `bytes an hour at rest, ${size}`,
    `${megabytes(hourly)}; listing every 30 s ${megabytes(listed)}; ${ratio(hourly / listed)}`,
  );
}

async function untilFortyAreHealthy(KUBECONFIG: string) {
  const started = performance.now();
  const watching = masthead(['watch', '--all', '-o', 'json'], { env: { KUBECONFIG } });
  let healthy = 0;
  for await (const line of createInterface(watching.stdout!))
    if (JSON.parse(line).status === 'healthy' && ++healthy === 40) break;
  watching.kill();
  return performance.now() - started;
}

/** The silent ones come first in the file, where they could do most harm. */
export async function silentNeighbours(cluster: Cluster) {
  const silent = await silentServer();
  const ten = (access: (index: number) => object) =>
    Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`first-${index}`, access(index)]));
  const withSilent = cluster.kubeconfig(40, {
    first: ten((index) => ({ cluster: { server: silent.url }, user: { token: `${index}` } })) as never,
  });
  const runs: number[][] = [[], []];
  for (let round = 0; round < 3; round++) {
    runs[0].push(await untilFortyAreHealthy(withSilent));
    runs[1].push(await untilFortyAreHealthy(cluster.kubeconfig(40)));
  }
  silent.stop();
  const [beside, alone] = runs.map(median);
  report('40 verdicts beside 10 silent contexts', `${ms(beside)}; alone ${ms(alone)}; ${ratio(beside / alone)}`, {
    is: '1.1x',
    met: beside / alone <= 1.1,
  });
}
