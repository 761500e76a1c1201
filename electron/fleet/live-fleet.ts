import { isDeepStrictEqual } from 'node:util';
import type { FleetState, PresentState, WarningEvent } from '../../shared/fleet.ts';
import { findingIn, type NodeRow } from '../../shared/health.ts';
import { InputError } from '../../shared/input-error.ts';
import type { Settings } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { messageOf } from '../../shared/wording.ts';
import { nodeRows, presentState } from '../checks/inventory.ts';
import { KubeconfigFeed } from '../kubeconfig/follow.ts';
import { switchAndRemember } from '../kubeconfig/last-switch.ts';
import { locate } from '../kubeconfig/locations.ts';
import { clearLeftoverLocks } from '../kubeconfig/locks.ts';
import { kubeconfigState, type Kubeconfig } from '../kubeconfig/reader.ts';
import { systemClock, type Clock, type Timer } from '../system/clock.ts';
import type { ContextMonitor } from './context-monitor.ts';
import type { FleetSource } from './fleet-source.ts';
import type { LastKnownStore } from './last-known.ts';
import { MonitorRegistry, type Scope } from './monitor-registry.ts';

/** New latencies and ages are worth one snapshot in this long, not one for each poll of each context. */
const UNHURRIED_MS = 5 * SECOND;

export interface FleetOptions {
  settings: Settings;
  environment: Promise<NodeJS.ProcessEnv>;
  /** Is told of Masthead's own problems, such as a file that cannot be saved. */
  report: (problem: string) => void;
  scope?: Scope;
  clock?: Clock;
  /** Without it, the last known statuses are lost at a restart. */
  lastKnown?: LastKnownStore;
  /** A kubeconfig that has been read already, and is not followed. */
  fixed?: Kubeconfig;
}

class LiveFleet implements FleetSource {
  readonly #report: (problem: string) => void;
  readonly #clock: Clock;
  readonly #lastKnown: LastKnownStore | undefined;
  readonly #listeners = new Set<(state: FleetState) => void>();
  #settings: Settings;
  #state: FleetState = { loaded: false, demo: false, clusters: [], kubeconfig: { searched: [], problems: [] } };
  #registry: MonitorRegistry | undefined;
  #feed: KubeconfigFeed | undefined;
  #kubeconfig: Kubeconfig | undefined;
  #publishing: { timer: Timer; urgent: boolean } | undefined;
  #phase: 'awake' | 'asleep' | 'closed' = 'awake';

  constructor(options: FleetOptions) {
    this.#settings = options.settings;
    this.#report = options.report;
    this.#clock = options.clock ?? systemClock;
    this.#lastKnown = options.lastKnown;
    options.environment
      .then((environment) => this.#open(environment, options))
      .catch((error: unknown) => options.report(`Monitoring could not start: ${messageOf(error)}`));
  }

  state(): FleetState {
    return this.#state;
  }

  subscribe(listener: (state: FleetState) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  configure(settings: Settings): void {
    const before = this.#settings;
    this.#settings = settings;
    if (!isDeepStrictEqual(before.kubeconfigs, settings.kubeconfigs)) void this.#feed?.reload();
    if (this.#kubeconfig) this.#apply(this.#kubeconfig);
    if (before.intervalSeconds !== settings.intervalSeconds)
      this.#registry?.pool.all.forEach((client) => client.poller.reschedule());
  }

  nodes(context: string): NodeRow[] {
    const monitor = this.#registry?.byContext.get(context);
    return monitor ? nodeRows(monitor.observation) : [];
  }

  presentState(context: string): PresentState {
    const { state, observation } = this.#monitor(context);
    if (!state.nodes) throw new InputError(`The nodes of ${context} cannot be seen now.`);
    return presentState(observation);
  }

  async warningEvents(context: string, findingId: string): Promise<WarningEvent[]> {
    const monitor = this.#monitor(context);
    const { evidence = [] } = findingIn(monitor.state, findingId) ?? {};
    const client = evidence.some(({ paired }) => paired) ? monitor.pairedClient : monitor.client;
    if (client?.connection.state !== 'connected') throw new InputError('There is no connection to the cluster.');
    const { warningEvents } = await import('../evidence/warning-events.ts');
    return warningEvents(client.api, evidence, new AbortController().signal).catch((error: unknown) => {
      throw new InputError(messageOf(error));
    });
  }

  pollAll(): void {
    for (const client of this.#registry?.pool.all ?? []) client.poller.pollNow();
  }

  recheck(context?: string): void {
    const clients = context === undefined ? this.#registry?.pool.all : this.#monitor(context).clients;
    for (const client of clients ?? []) client.recheck();
  }

  connect(group: string): void {
    const waiting = this.#registry?.pool.all.filter(({ connection }) => connection.signIn?.group === group) ?? [];
    for (const client of waiting) client.allow();
    for (const client of waiting) client.recheck();
  }

  async use(context: string): Promise<string | undefined> {
    if (!this.#kubeconfig) throw new InputError('The kubeconfig has not been read yet.');
    const previous = await switchAndRemember(this.#kubeconfig.locations, context, this.#report);
    await this.#feed?.reload();
    return previous;
  }

  suspend(): void {
    if (this.#phase !== 'awake') return;
    this.#phase = 'asleep';
    for (const client of this.#registry?.pool.all ?? []) client.suspend();
    // No timer may run before the machine sleeps, and on waking the old verdicts must not show.
    for (const monitor of this.#registry?.byContext.values() ?? []) monitor.update();
    this.#publish();
  }

  resume(): void {
    if (this.#phase === 'closed') return;
    if (this.#phase === 'awake') for (const client of this.#registry?.pool.all ?? []) client.reconnect();
    this.#phase = 'awake';
    this.#registry?.start();
  }

  close(): void {
    this.#phase = 'closed';
    this.#listeners.clear();
    this.#lastKnown?.flush();
    this.#feed?.close();
    this.#registry?.close();
    this.#publishing?.timer.cancel();
  }

  async #open(environment: NodeJS.ProcessEnv, { scope = {}, fixed }: FleetOptions): Promise<void> {
    if (this.#phase === 'closed') return;
    const changed = (urgent: boolean): void => this.#publishSoon(urgent);
    this.#registry = new MonitorRegistry({
      clock: this.#clock,
      lastKnown: this.#lastKnown,
      scope,
      environment,
      settings: () => this.#settings,
      changed,
      report: this.#report,
    });
    if (fixed) {
      this.#apply(fixed);
      return;
    }
    const locations = (): Kubeconfig['locations'] => locate(environment, this.#settings.kubeconfigs, scope.kubeconfig);
    clearLeftoverLocks(locations().merged);
    this.#feed = new KubeconfigFeed(locations, (kubeconfig) => this.#apply(kubeconfig), this.#clock);
    await this.#feed.reload();
  }

  #apply(kubeconfig: Kubeconfig): void {
    if (this.#phase === 'closed') return;
    this.#kubeconfig = kubeconfig;
    this.#registry?.reconcile(kubeconfig);
    if (this.#phase === 'awake') this.#registry?.start();
    this.#publish();
  }

  #monitor(context: string): ContextMonitor {
    const monitor = this.#registry?.byContext.get(context);
    if (!monitor) throw new InputError(`There is no context "${context}".`);
    return monitor;
  }

  #publishSoon(urgent: boolean): void {
    if (this.#phase === 'closed' || (this.#publishing && (this.#publishing.urgent || !urgent))) return;
    this.#publishing?.timer.cancel();
    this.#publishing = { timer: this.#clock.after(urgent ? 0 : UNHURRIED_MS, () => this.#publish()), urgent };
  }

  #publish(): void {
    this.#publishing?.timer.cancel();
    this.#publishing = undefined;
    if (!this.#kubeconfig || !this.#registry) return;
    const monitors = [...this.#registry.byContext.values()];
    const clusters = monitors.map(({ state }) => state);
    this.#lastKnown?.update(() => new Map(monitors.map(({ state, lastKnown }) => [state.context, lastKnown])));
    this.#state = { loaded: true, demo: false, clusters, kubeconfig: kubeconfigState(this.#kubeconfig) };
    for (const listener of this.#listeners) listener(this.#state);
  }
}

export function startLiveFleet(options: FleetOptions): FleetSource {
  return new LiveFleet(options);
}
