import type { Alert } from '../../shared/alerts.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { InputError } from '../../shared/input-error.ts';
import { MINUTE } from '../../shared/time.ts';
import type { ClusterDetail, Overview } from '../../shared/window.ts';
import { AlertRunner } from '../alerts/alert-runner.ts';
import { iconState, worstFirst, type RankedCluster } from '../fleet/ranking.ts';
import { systemClock } from '../system/clock.ts';
import { summaryLine, type Situation } from '../views/overview.ts';
import type { Sources } from './sources.ts';

interface Listeners {
  changed: (rankedClusters: RankedCluster[]) => void;
  settingsChanged: () => void;
  alert: (alert: Alert) => void;
}

/** One fleet with its settings, snoozes and history, from start until the demo is switched on or off. */
export class AppState {
  readonly sources: Sources;
  readonly alerts: AlertRunner;
  readonly #stopWatchingSettings: () => void;
  #rankedClusters: RankedCluster[] = [];
  #switched: Overview['switched'];

  constructor(sources: Sources, { changed, settingsChanged, alert }: Listeners) {
    const { fleet, store, memory, history } = sources;
    this.sources = sources;
    this.alerts = new AlertRunner({
      clock: systemClock,
      fleet,
      memory,
      settings: () => store.settings,
      send: alert,
      looked: (rankedClusters) => {
        this.#rankedClusters = rankedClusters;
        changed(rankedClusters);
        history.record(fleet.state().clusters, Date.now());
      },
    });
    this.#stopWatchingSettings = store.watch(() => {
      fleet.configure(store.settings);
      settingsChanged();
      this.look();
    });
  }

  look(): void {
    this.alerts.look();
  }

  situation(noNetwork: boolean, warnings: string[]): Situation {
    const { fleet, store, memory } = this.sources;
    const { loaded, demo, kubeconfig, clusters } = fleet.state();
    const remote = clusters.filter((cluster) => cluster.remote);
    const offline =
      noNetwork && remote.length > 0 && remote.every(({ connection }) => connection.state !== 'connected');
    const undoable = clusters.some(({ context, current }) => current && context === this.#switched?.to);
    return {
      loaded,
      demo,
      offline,
      kubeconfig,
      rankedClusters: worstFirst(this.#rankedClusters),
      icon: iconState(this.#rankedClusters),
      summary: summaryLine(this.#rankedClusters, { loaded, demo, offline }),
      notificationsPaused: memory.value.paused,
      switched: undoable ? this.#switched : undefined,
      warnings: store.problem ? [store.problem, ...warnings] : warnings,
    };
  }

  ranked(context: string): RankedCluster {
    const found = this.#rankedClusters.find(({ cluster }) => cluster.context === context);
    if (!found) throw new InputError(`There is no context "${context}".`);
    return found;
  }

  /**
   * Gives a function for the cluster's detail, which gives nothing if there is no such context or nothing new:
   * thousands of nodes are not sent again because another cluster was polled.
   */
  async follow(context: string): Promise<() => ClusterDetail | undefined> {
    const { fleet, history } = this.sources;
    const timeline = await history.timeline(context, Date.now());
    let given: { cluster: ClusterState; at: number } | undefined;
    return () => {
      const at = Date.now();
      const cluster = fleet.state().clusters.find((each) => each.context === context);
      if (!cluster || (cluster === given?.cluster && at - given.at < MINUTE)) return undefined;
      given = { cluster, at };
      return {
        context,
        checks: cluster.checks,
        checksAsOf: cluster.connection.state === 'connected' ? undefined : cluster.lastSeen?.at,
        nodes: fleet.nodes(context),
        timeline: timeline(at),
      };
    };
  }

  async use(context: string): Promise<void> {
    const from = await this.sources.fleet.use(context);
    this.#switched = from && from !== context ? { from, to: context } : undefined;
    this.look();
  }

  async undoSwitch(): Promise<void> {
    const { switched } = this.situation(false, []);
    if (!switched) throw new InputError('There is no switch to undo.');
    await this.sources.fleet.use(switched.from);
    this.#switched = undefined;
    this.look();
  }

  /** The network also goes as the machine falls asleep, which must not start the polls again. */
  networkChanged(): void {
    if (!this.alerts.asleep) this.sources.fleet.resume();
  }

  sleep(): void {
    this.alerts.sleep();
    this.sources.history.interrupt(Date.now());
    this.sources.fleet.suspend();
  }

  wake(): void {
    this.sources.fleet.resume();
    this.alerts.wake();
  }

  close(): void {
    this.#stopWatchingSettings();
    this.alerts.close();
    this.sources.history.interrupt(Date.now());
    this.sources.fleet.close();
  }
}
