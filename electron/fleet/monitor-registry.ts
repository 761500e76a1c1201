import type { Connection } from '../../shared/health.ts';
import { settingsFor, type Settings } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { Keyring } from '../kube/auth/keyring.ts';
import type { ClusterClient } from '../kube/sync/cluster-client.ts';
import type { Network } from '../kube/transport/network.ts';
import { bareHost, isLoopback } from '../kube/transport/proxy-choice.ts';
import { systemResolver, type Resolver } from '../kube/transport/resolver.ts';
import { socketTransport } from '../kube/transport/socket-transport.ts';
import type { ContextEntry } from '../kubeconfig/contexts.ts';
import type { Kubeconfig } from '../kubeconfig/reader.ts';
import { exportLine } from '../kubeconfig/switch.ts';
import type { Clock } from '../system/clock.ts';
import { ClientPool } from './client-pool.ts';
import type { Assignment, Target } from './cluster-observer.ts';
import { ContextMonitor, type ContextInfo, type MonitorOptions } from './context-monitor.ts';
import type { LastKnownStore } from './last-known.ts';

const DEFAULT_TIMEOUT_MS = 10 * SECOND;
const PAUSED: Connection = { state: 'paused', message: 'Monitoring is off for this context.' };

/** How the command line narrows what the app does. */
export interface Scope {
  /** The only file to read, as with kubectl's `--kubeconfig`. */
  kubeconfig?: string;
  /** Only these contexts; the user asked for them, so their plugins may run and prompt. */
  contexts?: string[];
  timeoutMs?: number;
  /** One verdict: nothing is watched or polled again. */
  once?: boolean;
  /** Present on the command line. With `terminal`, plugins that were asked for may use it. */
  commandLine?: { terminal: boolean };
  resolver?: Resolver;
  /** In place of real sockets. */
  transportTo?: Network['transportTo'];
}

export interface RegistryOptions {
  clock: Clock;
  lastKnown?: LastKnownStore;
  scope: Scope;
  environment: NodeJS.ProcessEnv;
  settings: () => Settings;
  changed: MonitorOptions['changed'];
  report: (problem: string) => void;
}

function isRemote(server: string): boolean {
  if (!server) return false;
  const host = bareHost(new URL(server));
  return !isLoopback(host) && !/^(0\.0\.0\.0|::)$|\.(localhost|docker\.internal)$/.test(host);
}

function missing(id: string): ContextEntry {
  return { id, name: id, namespace: '', server: '', problem: 'The kubeconfig has no context of this name.' };
}

function infoOf({ id, name, server, standaloneFile }: ContextEntry, current: string): ContextInfo {
  const line = standaloneFile === undefined ? undefined : exportLine(standaloneFile);
  return { context: id, name, current: id === current, server, remote: isRemote(server), exportLine: line };
}

/** A monitor for each context. Only what a change of the kubeconfig or the settings concerns is touched by it. */
export class MonitorRegistry {
  byContext = new Map<string, ContextMonitor>();
  readonly pool: ClientPool;
  readonly #options: RegistryOptions;
  readonly #closed = new AbortController();
  readonly #allowed = new WeakSet<ClusterClient>();

  constructor(options: RegistryOptions) {
    this.#options = options;
    const { clock, environment, report, scope } = options;
    const { timeoutMs = DEFAULT_TIMEOUT_MS, resolver = systemResolver, commandLine, once = false } = scope;
    const signal = this.#closed.signal;
    const pluginRules = {
      terminal: commandLine?.terminal ?? false,
      rememberConsent: !commandLine,
      patient: Boolean(commandLine) && !once,
    };
    const dialling = { clock, environment, resolver, timeoutMs };
    const transportTo = scope.transportTo ?? ((server, cluster) => socketTransport(server, cluster, dialling));
    this.pool = new ClientPool({
      network: { clock, timeoutMs, transportTo },
      keyring: new Keyring({ clock, environment, pluginTimeoutMs: timeoutMs, signal, report, ...pluginRules }),
      pace: () => ({ intervalMs: options.settings().intervalSeconds * SECOND, once }),
    });
  }

  reconcile({ contexts, current }: Kubeconfig): void {
    const { scope, settings, changed, clock, lastKnown } = this.#options;
    const entries = new Map(contexts.map((entry) => [entry.id, entry]));
    const monitorOptions: MonitorOptions = { clock, changed, notifications: () => settings().notifications };
    const before = this.byContext;
    this.byContext = new Map();
    for (const entry of scope.contexts?.map((id) => entries.get(id) ?? missing(id)) ?? contexts) {
      const [info, assignment] = [infoOf(entry, current), this.#assignment(entry, entries)];
      const monitor = before.get(entry.id);
      monitor?.assign(info, assignment);
      this.byContext.set(
        entry.id,
        monitor ?? new ContextMonitor(info, assignment, monitorOptions, lastKnown?.get(entry.id)),
      );
    }
    for (const [id, monitor] of before) if (!this.byContext.has(id)) monitor.close();
    this.pool.closeUnread();
  }

  /** The current and the pinned ones first. */
  start(): void {
    const monitors = [...this.byContext.values()];
    const first = monitors.filter(({ state }) => state.current || state.settings.pinned);
    this.pool.start([...first, ...monitors].flatMap(({ clients }) => clients));
  }

  close(): void {
    for (const monitor of this.byContext.values()) monitor.close();
    this.pool.closeUnread();
    this.#closed.abort();
  }

  #assignment(entry: ContextEntry, entries: Map<string, ContextEntry>): Assignment {
    const settings = settingsFor(this.#options.settings(), entry.id);
    const pairedId =
      settings.monitor === 'full' && settings.machines ? (settings.machines.context ?? entry.id) : undefined;
    const paired = pairedId === undefined ? undefined : this.#target(entries.get(pairedId) ?? missing(pairedId));
    return { own: this.#target(entry), namespace: entry.namespace, settings, paired };
  }

  #target(entry: ContextEntry): Target {
    const { scope, settings } = this.#options;
    const kubectl = { context: entry.name, kubeconfig: entry.standaloneFile ?? scope.kubeconfig };
    if (settingsFor(settings(), entry.id).monitor === 'off') return { kubectl, client: PAUSED };
    if (!entry.access)
      return { kubectl, client: { state: 'misconfigured', reason: 'BadEntry', message: entry.problem } };
    const client = this.pool.clientFor(entry.access);
    if (scope.contexts?.includes(entry.id) && !this.#allowed.has(client)) {
      this.#allowed.add(client);
      client.allow();
    }
    return { kubectl, client };
  }
}
