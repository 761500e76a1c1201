import type { ClusterReport, Status } from './health.ts';
import type { ContextSettings } from './settings.ts';

export interface LastSeen {
  at: number;
  status: Status;
  summary: string;
}

/** All that the engine knows of one context. Immutable: an unchanged cluster keeps its identity. */
export interface ClusterState extends ClusterReport {
  /** The name in its kubeconfig file. */
  name: string;
  /** The server's URL without credentials. A gateway such as Teleport serves many clusters at one. */
  server: string;
  /** The same for contexts that are known to reach one cluster. Absent until the server has answered, and before Kubernetes 1.21. */
  clusterId?: string;
  /** False for a server on this machine, which comes and goes with its owner's work. */
  remote: boolean;
  settings: ContextSettings;
  /** The context's own, which is all that is checked for a user who may read nothing else. */
  namespace?: string;
  /** For a context that kubectl cannot see, and so is never switched to: the line that makes it visible. */
  exportLine?: string;
  /** Something that may be read has not been, so the verdict can change without the cluster changing. */
  unread?: boolean;
  nodes?: { ready: number; total: number };
  version?: string;
  latencyMs?: number;
  /** When the oldest of the data shown was known to be current, on this machine's clock. */
  seenAt?: number;
  /** While the cluster is `unknown`: its last known status. The findings of that time are still in `checks`. */
  lastSeen?: LastSeen;
}

export interface KubeconfigState {
  /** Every file and folder that was looked at, found or not. */
  searched: string[];
  /** One message a file that could not be read. */
  problems: string[];
  /** What each entry of the `kubeconfigs` setting gave. */
  added?: { entry: string; contexts: number; problem?: string }[];
}

export interface FleetState {
  /** False until the kubeconfig has been read once. */
  loaded: boolean;
  demo: boolean;
  clusters: readonly ClusterState[];
  kubeconfig: KubeconfigState;
}

export interface WarningEvent {
  reason: string;
  message: string;
  count: number;
  lastSeen?: string;
}

/** What "expect what is there now" can record. */
export interface PresentState {
  controlPlane: number;
  apps: string[];
  nodes: string[];
  groups: Record<string, number>;
}
