import type { LastSeen } from '../../shared/fleet.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import type { TrackedFinding } from '../checks/engine/findings.ts';

/** What was last known of one context. */
export interface LastKnown {
  server: string;
  clusterId?: string;
  lastSeen?: LastSeen;
  findings: TrackedFinding[];
}

/** Keeps `LastKnown` across restarts. */
export interface LastKnownStore {
  get(context: string): LastKnown | undefined;
  /** Called on every change; it decides when to write. */
  update(all: () => ReadonlyMap<string, LastKnown>): void;
  flush(): void;
}

interface Present extends Pick<LastKnown, 'server' | 'clusterId'> {
  settings: ContextSettings;
}

/** It is discarded if the context's cluster changes or monitoring stops. A broken kubeconfig entry is no change. */
export function stillApplying(known: LastKnown, { server, clusterId, settings }: Present): LastKnown {
  const moved = server !== '' && server !== known.server;
  const rebuilt = clusterId !== undefined && known.clusterId !== undefined && clusterId !== known.clusterId;
  return moved || rebuilt || settings.monitor === 'off' ? { server, findings: [] } : known;
}
