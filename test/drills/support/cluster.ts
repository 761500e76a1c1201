import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { execa } from 'execa';
import { vi } from 'vitest';
import { kubernetesFolder } from '../../../build/tools/kubernetes.ts';
import { liveClusterTools } from '../../../build/tools/live-cluster.ts';
import { MINUTE } from '../../../shared/time.ts';
import { folderWith } from '../../support/files.ts';
import { listen } from '../../support/ports.ts';

/** For any one wait. The longest, for a container's back-off, is 5 minutes. */
export const PATIENCE = { timeout: 6 * MINUTE, interval: 500 };

export type Cluster = ReturnType<typeof clusterIn>;

function clusterIn(folder: string) {
  const file = (...names: string[]) => path.join(folder, ...names);
  /** As the administrator. `line` is split at spaces, and `words` are not. */
  const kubectl = (line: string, words: string[] = [], input?: string) =>
    execa(path.join(kubernetesFolder(), 'kubectl'), [...line.split(' '), ...words], {
      env: { KUBECONFIG: file('kubeconfig') },
      input,
      timeout: PATIENCE.timeout,
    }).then(({ stdout }) => stdout);
  const list = (items: object[]) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  return {
    file,
    kubectl,
    items: async (what: string) => JSON.parse(await kubectl(`get ${what} -o json`)).items,
    apply: (...objects: object[]) => kubectl('apply -f -', [], list(objects)),
    remove: (...objects: object[]) => kubectl('delete --ignore-not-found --cascade=foreground -f -', [], list(objects)),
  };
}

/**
 * kubeadm's cp-1, worker-1 and worker-2, with real kubelets, containerd, static pods, kube-proxy and CoreDNS. Each node
 * is a set of namespaces on a bridge with no way out. `local.test/busybox:1` serves HTTP on 8080, and no image can be
 * pulled. A node's files and logs are in a folder of its name.
 */
export async function startCluster() {
  const tools = liveClusterTools();
  const dir = folderWith();
  const cluster = clusterIn(dir);
  const relay = net.createServer((socket) =>
    pipeline(socket, net.connect(cluster.file('api.sock')), socket, () => undefined),
  );
  const port = String(await listen(relay));
  // In a session of its own, so that a signal to the tests' process group leaves it to clean up.
  const up = execa(path.join(import.meta.dirname, '../cluster/up'), {
    detached: true,
    extendEnv: false,
    env: {
      dir,
      port,
      HOME: dir,
      tools: tools.folder,
      PATH: [...tools.programFolders, '/usr/sbin:/usr/bin:/sbin:/bin'].join(':'),
    },
  });
  async function stop() {
    up.stdin.end();
    await Promise.all([up, once(relay.close(), 'close')]);
  }

  function joined() {
    if (existsSync(cluster.file('joined'))) return;
    const logs = readdirSync(dir).filter((name) => name.endsWith('.log'));
    const ends = logs.map((name) => `${name}:\n${readFileSync(cluster.file(name), 'utf8').slice(-1500)}`);
    throw new Error(`The nodes have not joined.\n${ends.join('\n')}`);
  }
  try {
    await Promise.race([up, vi.waitFor(joined, PATIENCE)]);
    await cluster.kubectl('wait nodes --all --for=condition=Ready --timeout=-1s');
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...cluster, stop };
}
