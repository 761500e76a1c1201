import type { Alert } from '../../shared/alerts.ts';
import { InputError } from '../../shared/input-error.ts';
import type { Overview } from '../../shared/window.ts';
import { AlertRunner } from '../alerts/alert-runner.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';
import type { RankedCluster } from '../fleet/ranking.ts';
import type { History } from '../history/history.ts';
import { systemClock } from '../system/clock.ts';
import { fleetView, type FleetView } from '../views/fleet-view.ts';
import { overviewOf } from '../views/overview.ts';
import { markdownReport } from '../views/report.ts';
import type { Backend } from './backend.ts';
import { ContextSwitch } from './context-switch.ts';
import { rememberModes, setMonitored } from './monitor-switch.ts';
import type { SettingsSource } from './settings-source.ts';

/** What the state needs from the rest of the app. */
export interface AppHooks {
  hasNetwork: () => boolean;
  warnings: () => string[];
  changed: (clusters: readonly RankedCluster[]) => void;
  settingsChanged: () => void;
  alert: (alert: Alert) => void;
}

/** One fleet with its settings, alerts and history, from the start until the demo is turned on or off. */
export class AppState {
  readonly fleet: FleetSource;
  readonly store: SettingsSource;
  readonly history: History;
  readonly alerts: AlertRunner;
  readonly contextSwitch: ContextSwitch;
  readonly #backend: Backend;
  readonly #hooks: AppHooks;
  readonly #stopFollowingSettings: () => void;
  #clusters: readonly RankedCluster[] = [];

  constructor(backend: Backend, hooks: AppHooks) {
    const { fleet, store, alertMemory, monitorModes, history } = backend;
    this.fleet = fleet;
    this.store = store;
    this.history = history;
    this.#backend = backend;
    this.#hooks = hooks;
    this.contextSwitch = new ContextSwitch(fleet, () => this.refresh());
    this.alerts = new AlertRunner({
      clock: systemClock,
      fleet,
      memory: alertMemory,
      settings: () => store.settings,
      send: hooks.alert,
      looked: (clusters) => {
        this.#clusters = clusters;
        hooks.changed(clusters);
        if (fleet.state().loaded) history.record(fleet.state().clusters);
      },
    });
    rememberModes(store, monitorModes);
    this.#stopFollowingSettings = store.watch(() => {
      rememberModes(store, monitorModes);
      fleet.configure(store.settings);
      hooks.settingsChanged();
      this.refresh();
    });
  }

  get demo(): boolean {
    return this.fleet.state().demo;
  }

  refresh(): void {
    this.alerts.look();
  }

  view(): FleetView {
    return fleetView({
      fleet: this.fleet.state(),
      clusters: this.#clusters,
      settings: this.store.settings,
      settingsProblem: this.store.problem,
      hasNetwork: this.#hooks.hasNetwork(),
      notificationsPaused: this.#backend.alertMemory.value.paused,
      switched: this.contextSwitch.undoable,
      warnings: this.#hooks.warnings(),
    });
  }

  overview(): Overview {
    const now = Date.now();
    return overviewOf(this.view(), (context) => this.history.strip(context, now));
  }

  report(context: string): string {
    const { cluster, label } = this.#cluster(context);
    return markdownReport(cluster, label, this.demo, Date.now());
  }

  async setMonitored(context: string, monitored: boolean): Promise<void> {
    await setMonitored(this.store, this.#backend.monitorModes, this.#cluster(context).cluster.context, monitored);
  }

  /** The network also goes as the machine falls asleep, which must not start the polls again. */
  networkChanged(): void {
    if (!this.alerts.asleep) this.fleet.resume();
  }

  sleep(): void {
    this.alerts.sleep();
    this.history.interrupt('asleep');
    this.fleet.suspend();
  }

  wake(): void {
    this.fleet.resume();
    this.alerts.wake();
  }

  /** Everything is on disk when this returns. */
  close(reason: 'quit' | 'demo'): void {
    this.#stopFollowingSettings();
    this.alerts.close();
    this.history.interrupt(reason);
    this.fleet.close();
  }

  #cluster(context: string): RankedCluster {
    const found = this.#clusters.find(({ cluster }) => cluster.context === context);
    if (!found) throw new InputError(`There is no context "${context}".`);
    return found;
  }
}
