import { isDeepStrictEqual } from 'node:util';
import type { FleetState, PresentState, WarningEvent } from '../../shared/fleet.ts';
import type { Finding, NodeRow } from '../../shared/health.ts';
import { InputError } from '../../shared/input-error.ts';
import type { Settings } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { messageOf } from '../../shared/wording.ts';
import { nodeRows, presentState } from '../checks/inventory.ts';
import { warningEvents } from '../evidence/warning-events.ts';
import { switchAndRemember } from '../kubeconfig/last-switch.ts';
import { locate } from '../kubeconfig/locations.ts';
import { clearLeftoverLocks } from '../kubeconfig/locks.ts';
import type { Kubeconfig } from '../kubeconfig/reader.ts';
import type { ContextMonitor } from './context-monitor.ts';
import type { FleetSource } from './fleet-source.ts';
import { KubeconfigFeed } from '../kubeconfig/follow.ts';
import { MonitorRegistry, sessionsOf, type Scope } from './monitor-registry.ts';

/** New latencies and ages are worth one snapshot in this long, not one for each poll of each context. */
const UNHURRIED_MS = 5 * SECOND;

export interface FleetOptions {
  settings: Settings;
  environment: Promise<NodeJS.ProcessEnv>;
  /** Takes trouble of Masthead's own, such as a file that cannot be saved. */
  report: (problem: string) => void;
  scope?: Scope;
  /** A kubeconfig that has been read already, and is not followed. */
  fixed?: Kubeconfig;
}

class LiveFleet implements FleetSource {
  readonly #report: (problem: string) => void;
  readonly #listeners = new Set<(state: FleetState) => void>();
  #settings: Settings;
  #state: FleetState = { loaded: false, demo: false, clusters: [], kubeconfig: { searched: [], problems: [] } };
  #monitors: MonitorRegistry | undefined;
  #feed: KubeconfigFeed | undefined;
  #kubeconfig: Kubeconfig | undefined;
  #publishing: { timer: NodeJS.Timeout; urgent: boolean } | undefined;
  #phase: 'awake' | 'asleep' | 'closed' = 'awake';

  constructor(options: FleetOptions) {
    this.#settings = options.settings;
    this.#report = options.report;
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
      this.#monitors?.pool.all.forEach((session) => session.reschedule());
  }

  nodes(context: string): NodeRow[] {
    const monitor = this.#monitors?.byContext.get(context);
    return monitor ? nodeRows(monitor.observation) : [];
  }

  presentState(context: string): PresentState {
    const { state, observation } = this.#monitor(context);
    if (!state.nodes) throw new InputError(`The nodes of ${context} cannot be seen now.`);
    return presentState(observation);
  }

  async warningEvents(context: string, about: Pick<Finding, 'kind' | 'namespace' | 'name'>): Promise<WarningEvent[]> {
    const monitor = this.#monitor(context);
    const sessions = sessionsOf(monitor);
    const session =
      about.namespace === monitor.state.settings.machines?.namespace && /^(Machine|Kubeadm)/.test(about.kind)
        ? sessions.at(-1)
        : sessions[0];
    if (session?.connection.state !== 'connected')
      throw new InputError('Events cannot be read while the cluster is not connected.');
    return warningEvents(session.client, about, new AbortController().signal).catch((error: unknown) => {
      throw new InputError(`Events cannot be read: ${messageOf(error)}`);
    });
  }

  recheck(context?: string): void {
    const sessions = context === undefined ? this.#monitors?.pool.all : sessionsOf(this.#monitor(context));
    for (const session of sessions ?? []) session.recheck();
  }

  connect(group: string): void {
    const waiting = this.#monitors?.pool.all.filter(({ connection }) => connection.signIn?.group === group) ?? [];
    for (const session of waiting) session.allow();
    for (const session of waiting) session.recheck();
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
    for (const session of this.#monitors?.pool.all ?? []) session.suspend();
    // No timer may run before the machine sleeps, and on waking the old verdicts must not show.
    for (const monitor of this.#monitors?.byContext.values() ?? []) monitor.update();
    this.#publish();
  }

  resume(): void {
    if (this.#phase === 'closed') return;
    if (this.#phase === 'awake') for (const session of this.#monitors?.pool.all ?? []) session.reconnect();
    this.#phase = 'awake';
    this.#monitors?.start();
  }

  close(): void {
    this.#phase = 'closed';
    this.#listeners.clear();
    this.#feed?.close();
    this.#monitors?.close();
    clearTimeout(this.#publishing?.timer);
  }

  async #open(environment: NodeJS.ProcessEnv, { scope = {}, fixed }: FleetOptions): Promise<void> {
    if (this.#phase === 'closed') return;
    const changed = (urgent: boolean): void => this.#publishSoon(urgent);
    this.#monitors = new MonitorRegistry({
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
    this.#feed = new KubeconfigFeed(locations, (kubeconfig) => this.#apply(kubeconfig));
    await this.#feed.reload();
  }

  #apply(kubeconfig: Kubeconfig): void {
    if (this.#phase === 'closed') return;
    this.#kubeconfig = kubeconfig;
    this.#monitors?.reconcile(kubeconfig);
    if (this.#phase === 'awake') this.#monitors?.start();
    this.#publish();
  }

  #monitor(context: string): ContextMonitor {
    const monitor = this.#monitors?.byContext.get(context);
    if (!monitor) throw new InputError(`There is no context "${context}".`);
    return monitor;
  }

  #publishSoon(urgent: boolean): void {
    if (this.#phase === 'closed' || (this.#publishing && (this.#publishing.urgent || !urgent))) return;
    clearTimeout(this.#publishing?.timer);
    this.#publishing = { timer: setTimeout(() => this.#publish(), urgent ? 0 : UNHURRIED_MS), urgent };
  }

  #publish(): void {
    clearTimeout(this.#publishing?.timer);
    this.#publishing = undefined;
    if (!this.#kubeconfig || !this.#monitors) return;
    const { searched, problems } = this.#kubeconfig;
    const clusters = [...this.#monitors.byContext.values()].map(({ state }) => state);
    this.#state = { loaded: true, demo: false, clusters, kubeconfig: { searched, problems } };
    for (const listener of this.#listeners) listener(this.#state);
  }
}

export function startLiveFleet(options: FleetOptions): FleetSource {
  return new LiveFleet(options);
}
