/** One real API server, seen through a context for each state that the window has a design for. */
import path from 'node:path';
import { launchApp, QUICK } from './app.ts';
import { startControlPlane } from './control-plane.ts';
import { startDesktop } from './desktop.ts';
import { folderWith } from './files.ts';
import { writeKubeconfig } from './kubeconfig.ts';
import { DISK_PRESSURE, liveNode, livePod, minutesAgo, READY } from './live-objects.ts';
import { freePort } from './ports.ts';

export const HOSTILE = `<img src=x onerror=alert(1)><b>&amp; $(touch ran) "it's"\n\u001b[31m`;
export const HOSTILE_SHOWN = `<img src=x onerror=alert(1)><b>&amp; $(touch ran) "it's" \\u001b[31m`;

const API_VERSION = 'client.authentication.k8s.io/v1';
const PLUGIN = `#!/bin/sh
touch "$0.ran"
echo '{"apiVersion":"${API_VERSION}","kind":"ExecCredential","status":{"token":"admin-token"}}'
`;

export function nodeWarning(name: string, node: string, more: object) {
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name, namespace: 'default' },
    involvedObject: { kind: 'Node', name: node },
    type: 'Warning',
    lastTimestamp: minutesAgo(3),
    ...more,
  };
}

export type WindowFixture = Awaited<ReturnType<typeof startWindowFixture>>;

export async function startWindowFixture() {
  const [plane, desktop] = await Promise.all([startControlPlane({ users: ['limited'] }), startDesktop()]);
  const inPool = (zone: string) => ({ 'eks.amazonaws.com/nodegroup': 'workers', 'topology.kubernetes.io/zone': zone });
  const worker = liveNode('worker-2', inPool('west'));
  await plane.create(
    liveNode('cp-1', { 'node-role.kubernetes.io/control-plane': '' }),
    liveNode('worker-1', inPool('east')),
    worker,
    livePod('coredns', 'worker-1', { labels: { 'k8s-app': 'kube-dns' } }),
    livePod('etcd', 'cp-1', { labels: { component: 'etcd' } }),
    nodeWarning('eviction', 'worker-2', { reason: 'EvictionThresholdMet', message: HOSTILE, count: 4 }),
  );
  await plane.setStatus(worker, { conditions: [READY, DISK_PRESSURE] });
  await plane.kubectl('create', 'clusterrole', 'pods', '--verb=get,list,watch', '--resource=pods');
  await plane.kubectl('create', 'clusterrolebinding', 'pods', '--clusterrole=pods', '--user=limited');

  const plugin = path.join(folderWith({ 'sso-login': PLUGIN }), 'sso-login');
  const admin = plane.access();
  const sso = { ...admin, user: { exec: { apiVersion: API_VERSION, command: plugin, interactiveMode: 'Never' } } };
  const kubeconfig = writeKubeconfig({
    staging: admin,
    prod: admin,
    limited: plane.access('limited'),
    'sso-a': sso,
    'sso-b': sso,
    dead: { cluster: { server: `https://127.0.0.1:${await freePort()}` }, user: { token: 'unused' } },
    [HOSTILE]: admin,
  });
  const standalone = writeKubeconfig({ lab: admin });
  const settings = { ...QUICK, kubeconfigs: [standalone], contexts: { prod: { production: true } } };
  const app = await launchApp(desktop, { kubeconfig, settings });

  async function stop() {
    await app.stop();
    await Promise.all([plane.stop(), desktop.stop()]);
  }
  return { plane, desktop, app, worker, plugin, kubeconfig, standalone, stop };
}
