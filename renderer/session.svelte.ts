import type { Calls } from '../shared/ipc.ts';
import { DEFAULT_SETTINGS } from '../shared/settings.ts';
import { SECOND } from '../shared/time.ts';
import type { ClusterSummary, Overview, Preferences, Route } from '../shared/window.ts';
import { messageOf } from '../shared/wording.ts';
import { bridge } from './bridge.ts';

/** Ages are told in minutes, so a slow clock is enough. */
const CLOCK_TICK = 15 * SECOND;

export interface Question {
  title: string;
  text: string;
  /** Names the button that goes ahead. */
  verb: string;
  proceed: () => void;
}

type Overlay = { kind: 'switcher' | 'shortcuts' } | ({ kind: 'question' } & Question);

/** What the main process last said, and where the user is. Snapshots are replaced whole, so none is proxied. */
class Session {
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
  now: number = $state(Date.now());
  overlay: Overlay | undefined = $state.raw();
  toast: { text: string; failed: boolean } | undefined = $state.raw();
  /** Kept here so that the fleet is as it was left on the way back. */
  readonly fleet: { filter: string; unfolded: boolean; chosen?: string } = $state({ filter: '', unfolded: false });
  /** The fleet's highlighted row. */
  highlighted: ClusterSummary | undefined = $state.raw();
  #beforeSettings: Route = { view: 'fleet' };

  /** The cluster that commands act on. */
  get subject(): ClusterSummary | undefined {
    return this.route.view === 'fleet' ? this.highlighted : this.cluster(this.route.context);
  }

  get mac(): boolean {
    return this.preferences.platform === 'darwin';
  }

  async start(): Promise<void> {
    bridge.on('overview', (overview) => {
      this.overview = overview;
      this.now = Date.now();
    });
    bridge.on('preferences', (preferences) => (this.preferences = preferences));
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
    this.overlay = undefined;
    this.route = route;
  }

  back(): void {
    this.go(this.route.view === 'settings' ? this.#beforeSettings : { view: 'fleet' });
  }

  ask(question: Question): void {
    this.overlay = { kind: 'question', ...question };
  }

  /** Makes a call whose only answer is that it worked, which `done` tells, or why it did not. */
  act<Name extends keyof Calls>(name: Name, payload: Calls[Name]['payload'], done?: string): void {
    bridge.call(name, payload).then(
      () => (this.toast = done === undefined ? undefined : { text: done, failed: false }),
      (error: unknown) => this.fail(error),
    );
  }

  fail(error: unknown): undefined {
    this.toast = { text: messageOf(error), failed: true };
  }
}

export const session = new Session();
