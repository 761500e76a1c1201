import type { FleetState } from '../../shared/fleet.ts';
import type { Settings } from '../../shared/settings.ts';
import { MINUTE } from '../../shared/time.ts';
import type { AlertMemory } from '../../shared/snooze.ts';
import type { Alert } from '../../shared/alerts.ts';
import { remember } from './memory.ts';
import { Planner } from './planner.ts';
import { rankClusters, type RankedCluster } from '../fleet/ranking.ts';

/** Snoozes end by the wall clock, which timers do not follow through sleep. */
const LONGEST_REST_MS = MINUTE;
/** Much longer than that without a look, and the machine slept without saying so. */
const OVERSLEPT_MS = 2 * MINUTE;

export interface WatchedFleet {
  state(): FleetState;
  subscribe(listener: () => void): () => void;
  recheck(): void;
}

export interface MemoryStore {
  readonly value: AlertMemory;
  save(value: AlertMemory): void;
}

interface Options {
  fleet: WatchedFleet;
  settings: () => Settings;
  memory: MemoryStore;
  /** Called first, on every look. */
  looked?: (rankedClusters: RankedCluster[]) => void;
  send: (alert: Alert) => void;
}

export function unsavedMemory(value: AlertMemory): MemoryStore {
  const store = { value, save: (next: AlertMemory) => void (store.value = next) };
  return store;
}

/** Runs the alert rules on a fleet, with the real clock. */
export class AlertRunner {
  readonly #options: Options;
  readonly #unsubscribe: () => void;
  #planner: Planner | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lookedAt = Date.now();
  #asleep = false;

  constructor(options: Options) {
    this.#options = options;
    this.#unsubscribe = options.fleet.subscribe(() => this.look());
  }

  get asleep(): boolean {
    return this.#asleep;
  }

  /** For changes that the fleet does not announce: settings and snoozes. */
  look(): void {
    if (this.#asleep) return;
    const { fleet, settings, memory, looked, send } = this.#options;
    const now = Date.now();
    if (now - this.#lookedAt > OVERSLEPT_MS) this.#planner?.woke(now - this.#lookedAt);
    this.#lookedAt = now;
    this.#lookAgainIn(LONGEST_REST_MS);

    const { loaded, clusters } = fleet.state();
    const remembered = remember(memory.value, clusters, now);
    const rankedClusters = rankClusters(clusters, remembered, now);
    looked?.(rankedClusters);
    if (remembered !== memory.value) memory.save(remembered);

    // A new planner after a pause sums up what is wrong by then in one message.
    const planning = loaded && settings().notifications.enabled && !remembered.paused;
    this.#planner = planning ? (this.#planner ?? new Planner()) : undefined;
    const plan = this.#planner?.plan(rankedClusters, settings(), now);
    const dueAt = Math.min(plan?.dueAt ?? Infinity, ...remembered.snoozes.map(({ until = Infinity }) => until));
    if (dueAt - now < LONGEST_REST_MS) this.#lookAgainIn(dueAt - now);
    for (const alert of plan?.alerts ?? []) send(alert);
    if (plan?.pollAll) fleet.recheck();
  }

  sleep(): void {
    this.#asleep = true;
    clearTimeout(this.#timer);
  }

  wake(): void {
    this.#asleep = false;
    this.#planner?.woke(Date.now() - this.#lookedAt);
    this.#lookedAt = Date.now();
    this.look();
  }

  close(): void {
    this.sleep();
    this.#unsubscribe();
  }

  #lookAgainIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.look(), ms).unref();
  }
}
