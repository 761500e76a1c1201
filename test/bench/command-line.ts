import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { kubernetesProgram } from '../../build/tools/kubernetes.ts';
import { CLI } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { tcpRelay } from '../support/relay.ts';
import type { Cluster } from './cluster.ts';
import { megabytes, ms, race, ratio, report } from './measure.ts';
import { program } from './measured-app.ts';
import { node } from './objects.ts';

const check = (...words: string[]) => [[process.execPath, CLI, 'check', ...words]];
const kubectl = (...lines: string[]) => lines.map((line) => [kubernetesProgram('kubectl'), ...line.split(' ')]);
const NODES_AND_PODS = ['get nodes', 'get pods -n kube-system'];
const SAME_KINDS = [
  'get --raw /readyz?verbose',
  'get nodes,apiservices,componentstatuses,csr,validatingwebhookconfigurations,mutatingwebhookconfigurations',
  'get pods,leases -n kube-system',
  'get deployments,statefulsets,daemonsets,services -A',
  'get configmap cluster-autoscaler-status -n kube-system --ignore-not-found',
];
const both = (run: { ms: number; megabytes: number }) => `${ms(run.ms)}, ${megabytes(run.megabytes)}`;

async function raceOn<Name extends string>(
  cluster: Cluster,
  latencyMs: number,
  rivals: Record<Name, string[][]>,
  rounds?: number,
) {
  const relay = await tcpRelay(cluster.plane.port, { delayMs: latencyMs / 2 });
  const KUBECONFIG = cluster.kubeconfig(1, latencyMs > 0 ? { port: relay.port } : {});
  return race(rivals, { KUBECONFIG }, rounds).finally(() => relay.stop());
}

export async function checkSmall(cluster: Cluster) {
  for (const latencyMs of [0, 100]) {
    const runs = await raceOn(cluster, latencyMs, { own: check(), peer: kubectl(...SAME_KINDS) }, 9);
    const speed = runs.peer.ms / runs.own.ms;
    const figures = `${ms(runs.own.ms)}; kubectl ${ms(runs.peer.ms)}; ${ratio(speed)} as fast`;
    report(`check, 6 nodes, ${latencyMs} ms latency`, figures, { is: '1x', met: speed >= 1 });
  }
}

export async function checkAlone(cluster: Cluster) {
  return (await raceOn(cluster, 0, { own: check() })).own;
}

export async function checkLarge(cluster: Cluster, atOneTenth?: { ms: number; megabytes: number }) {
  const rivals = { own: check(), peer: kubectl(...NODES_AND_PODS) };
  const { own, peer, typed, limit } = await raceOn(cluster, 0, {
    ...rivals,
    typed: [[process.execPath, program('typed-lists.js')]],
    limit: [[process.execPath, program('bytes-alone.js'), cluster.plane.url]],
  });
  const [speed, weight] = [peer.ms / own.ms, own.megabytes / peer.megabytes];
  report('check, large: time', `${ms(own.ms)}; kubectl ${ms(peer.ms)}; ${ratio(speed)} as fast`, {
    is: '2.5x',
    met: speed >= 2.5,
  });
  report(
    'check, large: peak memory',
    `${megabytes(own.megabytes)}; kubectl ${megabytes(peer.megabytes)}; ${ratio(weight)}`,
    { is: '0.33x', met: weight <= 1 / 3 },
  );
  report("  client-node's typed lists", `${both(typed)}; Masthead is ${ratio(typed.ms / own.ms)} as fast`);
  report('  receiving the bytes alone', `${both(limit)}; Masthead takes ${ratio(own.ms / limit.ms)} as long`);
  if (atOneTenth) reportGrowth('check, 500 to 5,000 nodes', 10, atOneTenth, own);

  const far = await raceOn(cluster, 100, rivals, 3);
  report(
    'check, large, 100 ms latency',
    `${ms(far.own.ms)}; kubectl ${ms(far.peer.ms)}; ${ratio(far.peer.ms / far.own.ms)} as fast`,
  );
}

export function reportGrowth(
  what: string,
  factor: number,
  small: { ms: number; megabytes: number },
  large: typeof small,
) {
  const [time, memory] = [large.ms / small.ms, large.megabytes / small.megabytes];
  const figures = `${both(small)} to ${both(large)}; time ${ratio(time)}, memory ${ratio(memory)}`;
  report(`growth: ${what}`, figures, { is: `${factor}x`, met: Math.max(time, memory) <= factor });
}

export async function checkManyContexts(cluster: Cluster) {
  const all = (count: number) => check('--all', '--kubeconfig', cluster.kubeconfig(count));
  const { few, many } = await race({ few: all(30), many: all(300) }, {}, 3);
  reportGrowth('check --all, 30 to 300 contexts', 10, few, many);
}

function writeDump(format: 'json' | 'yaml', size: number) {
  const file = path.join(folderWith(), `dump.${format}`);
  const [handle, isJson] = [openSync(file, 'w'), format === 'json'];
  const sample = isJson ? JSON.stringify(node(0), null, 4) : stringify([node(0)], { aliasDuplicateObjects: false });
  writeSync(handle, isJson ? '{"apiVersion": "v1", "kind": "List", "items": [\n' : 'apiVersion: v1\nitems:\n');
  for (let index = 0; statSync(file).size < size * 2 ** 20; index++) {
    writeSync(handle, (isJson && index > 0 ? ',\n' : '') + sample.replaceAll('ip-10-64-0-0', `node-${index}`));
  }
  writeSync(handle, isJson ? ']}' : 'kind: List\n');
  closeSync(handle);
  return file;
}

export async function checkDumps() {
  for (const format of ['json', 'yaml'] as const) {
    const { small, large } = await race(
      { small: check('--from', writeDump(format, 10)), large: check('--from', writeDump(format, 100)) },
      {},
      3,
    );
    reportGrowth(`--from, 10 to 100 MB of ${format.toUpperCase()}`, 10, small, large);
  }
}
