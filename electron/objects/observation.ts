import type { Connection } from '../../shared/health.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import type { KubectlTarget } from '../../shared/shell.ts';
import type { ObjectReader } from './store.ts';

export interface Validity {
  from: number;
  to: number;
}

export type NameLookup =
  | { result: 'resolved'; host: string }
  | { result: 'placeholder'; host: string; address: string }
  | { result: 'skipped' | 'unknown'; why: string };

export type Readiness =
  /** `through` is `list` where `/readyz` is blocked and a one-item list stood in for it. */
  | { result: 'ready'; through: 'readyz' | 'list' }
  /** `failing` holds the names on the `[-]` lines, if there were any; `detail` is the server's own error. */
  | { result: 'failing'; failing: string[]; detail: string }
  | { result: 'unknown'; why: string; forbidden?: true };

export interface ApiObservation {
  lookup: NameLookup;
  readiness: Readiness;
  serverVersion?: string;
  serverCertificate?: Validity;
  /** Only one that stands in the kubeconfig: a plugin renews its own. */
  clientCertificate?: Validity;
}

/** For states whose own timestamps are missing, or are reset while they last. */
export interface StateMemory {
  /** The earliest `since` that has been given for `key`, for as long as every judgement has asked about it. */
  earliest(key: string, since: number | undefined): number | undefined;
  /** False at the first judgement after connecting, when anything that is found may have been so for long. */
  wasMonitoring: boolean;
}

/** All that the checks are given. */
export interface Observation {
  /** The API server's clock. */
  now: number;
  connection: Connection;
  /** Absent for a dump. */
  api?: ApiObservation;
  objects: ObjectReader;
  settings: ContextSettings;
  /** The context's own namespace, if it has one. */
  namespace?: string;
  kubectl: KubectlTarget;
  /** With the `machines` setting, the cluster that holds the Machines. It may hold other namespaces' too. */
  paired?: { objects: ObjectReader; kubectl: KubectlTarget };
  /** Only a running monitor has it. */
  memory?: StateMemory;
}
