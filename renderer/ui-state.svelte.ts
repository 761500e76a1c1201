import type { Calls } from '../shared/ipc.ts';
import { DEFAULT_SETTINGS } from '../shared/settings.ts';
import { SECOND } from '../shared/time.ts';
import type { ClusterSummary, Overview, Preferences, Route } from '../shared/window.ts';
import { messageOf } from '../shared/wording.ts';
import { bridge } from './bridge.ts';

/** Ages are shown in minutes, so a slow clock is enough. */
const CLOCK_TICK = 15 * SECOND;

export interface Confirmation {
  title: string;
  text: string;
  /** Names the button that goes ahead. */
  verb: string;
  proceed: () => void;
}

export const TABS = ['checks', 'nodes', 'timeline'] as const;
export type Tab = (typeof TABS)[number];

type Overlay = { kind: 'switcher' | 'shortcuts' } | ({ kind: 'confirmation' } & Confirmation);

/** What the main process last said, and where the user is. Snapshots are replaced whole, so none is proxied. */
class UiState {
  overview: Overview = $state.raw({
    loaded: false,
    demo: false,
    icon: 'none',
    summary: '',
    offline: false,
    clusters: [],
    kubeconfig: { searched: [], problems: [] },
    notificationsPaused: false,
    warnings: [],
  });
  preferences: Preferences = $state.raw({
    settings: DEFAULT_SETTINGS,
    file: '',
    checks: [],
    launchAtLogin: false,
    version: '',
    platform: 'linux',
  });
  route: Route = $state.raw({ view: 'fleet' });
  /** The tab of the open cluster. */
  tab: Tab = $state('checks');
  now: number = $state(Date.now());
  overlay: Overlay | undefined = $state.raw();
  toast: { text: string; failed: boolean } | undefined = $state.raw();
  /** Kept here so that the fleet is as it was left on the way back. */
  readonly fleet: { filter: string; unfolded: boolean; chosen?: string } = $state({ filter: '', unfolded: false });
  /** The fleet's highlighted row. */
  highlighted: ClusterSummary | undefined = $state.raw();
  #beforeSettings: Route = { view: 'fleet' };

  /** The cluster that commands act on. */
  get selectedCluster(): ClusterSummary | undefined {
    return this.route.view === 'fleet' ? this.highlighted : this.cluster(this.route.context);
  }

  get mac(): boolean {
    return this.preferences.platform === 'darwin';
  }

  async start(): Promise<void> {
    bridge.on('overview', (overview) => this.#update(overview));
    bridge.on('preferences', (preferences) => {
      this.preferences = preferences;
      this.#dropError();
    });
    bridge.on('navigate', (route) => this.go(route));
    setInterval(() => (this.now = Date.now()), CLOCK_TICK);
    const opened = await bridge.call('open', undefined).catch((error: unknown) => this.fail(error));
    if (opened) Object.assign(this, opened);
  }

  cluster(context: string | undefined): ClusterSummary | undefined {
    return this.overview.clusters.find((cluster) => cluster.context === context);
  }

  go(route: Route): void {
    if (this.route.view !== 'settings') this.#beforeSettings = this.route;
    if (route.view !== 'cluster' || this.route.view !== 'cluster' || route.context !== this.route.context)
      this.tab = 'checks';
    this.overlay = undefined;
    this.route = route;
    this.#dropError();
  }

  back(): void {
    this.go(this.route.view === 'settings' ? this.#beforeSettings : { view: 'fleet' });
  }

  confirm(confirmation: Confirmation): void {
    this.overlay = { kind: 'confirmation', ...confirmation };
  }

  /** Makes a call that has no result. The toast shows `done` if it worked, and the error if it did not. */
  act<Name extends keyof Calls>(name: Name, payload: Calls[Name]['payload'], done?: string): void {
    bridge.call(name, payload).then(
      () => (this.toast = done === undefined ? undefined : { text: done, failed: false }),
      (error: unknown) => this.fail(error),
    );
  }

  fail(error: unknown): undefined {
    this.toast = { text: messageOf(error), failed: true };
  }

  #update(overview: Overview): void {
    const before = this.overview;
    this.overview = overview;
    this.now = Date.now();
    const current = ({ clusters }: Overview): string | undefined => clusters.find((each) => each.current)?.context;
    if (
      current(overview) !== current(before) ||
      overview.kubeconfig.problems.length < before.kubeconfig.problems.length
    )
      this.#dropError();
    if (overview.demo === before.demo) return;
    // The demo and the real fleet have no context in common.
    Object.assign(this.fleet, { filter: '', unfolded: false, chosen: undefined });
    if ('context' in this.route) this.go({ view: 'fleet' });
    this.#beforeSettings = { view: 'fleet' };
  }

  /** An error is about the page, the settings and the kubeconfig as they were, and goes when one of them changes. */
  #dropError(): void {
    if (this.toast?.failed) this.toast = undefined;
  }
}

export const ui = new UiState();
