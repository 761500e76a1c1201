/** What the window is sent for a fleet at the limits it is built for. */
import { DEFAULT_CONTEXT_SETTINGS } from '../../shared/settings.ts';
import { DAY, timestamp } from '../../shared/time.ts';
import type { ClusterDetail, Overview } from '../../shared/window.ts';

const longName = (kind: string, index: number) => `-${1000 + index}`.padStart(200, `${kind}-of-a-generated-name-`);

export function largeFleet(now = Date.now()): { overview: Overview; detail: ClusterDetail } {
  const strip = [{ from: now - DAY, to: now, status: 'degraded' as const }];
  const clusters = Array.from({ length: 300 }, (_, index) => {
    const name = longName('cluster', index);
    return {
      context: name,
      name,
      label: name,
      server: 'https://127.0.0.1:1',
      remote: false,
      unused: false,
      status: 'degraded' as const,
      partial: true,
      summary: `${longName('node', index)} is not ready`,
      nodes: { ready: 4500, total: 5000 },
      version: 'v1.34.3',
      latencyMs: 1200,
      strip,
      snoozes: [],
      failing: [],
      affected: [],
      current: index === 0,
      connection: { state: 'connected' as const, message: '' },
      settings: { ...DEFAULT_CONTEXT_SETTINGS, production: true, pinned: true },
    };
  });
  const nodes = Array.from({ length: 5000 }, (_, index) => ({
    name: longName('node', index),
    hostname: '',
    addresses: [`10.0.${index >> 8}.${index & 255}`],
    role: 'worker' as const,
    group: `pool-${index % 7}`,
    zone: `zone-${index % 3}`,
    version: 'v1.34.3',
    ready: index >= 500,
    usable: index >= 500,
    state: index < 500 ? ('not-ready' as const) : ('ready' as const),
  }));
  const findings = nodes.slice(0, 500).map(({ name }) => ({
    id: `Node//${name}`,
    evidence: [],
    level: 'degraded' as const,
    kind: 'Node',
    name,
    reason: 'NodeNotReady',
    since: timestamp(now - DAY),
    message: 'Kubelet stopped posting node status',
    command: `kubectl describe node ${name}`,
  }));
  return {
    overview: {
      loaded: true,
      demo: false,
      offline: false,
      notificationsPaused: false,
      warnings: [],
      clusters,
      icon: 'degraded',
      summary: '300 degraded',
      kubeconfig: { searched: [], problems: [] },
    },
    detail: {
      context: clusters[0].context,
      checks: [
        { id: 'nodes.ready', title: 'Node readiness', status: 'degraded', summary: '4,500 of 5,000 ready', findings },
      ],
      nodes,
      timeline: [],
    },
  };
}
