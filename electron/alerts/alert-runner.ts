import type { Alert } from '../../shared/alerts.ts';
import type { FleetState } from '../../shared/fleet.ts';
import { InputError } from '../../shared/input-error.ts';
import type { Settings } from '../../shared/settings.ts';
import type { AlertMemory, SnoozeLength, SnoozeTarget } from '../../shared/snooze.ts';
import { MINUTE } from '../../shared/time.ts';
import { rankClusters, type RankedCluster } from '../fleet/ranking.ts';
import { newSnooze, withoutSnooze } from '../fleet/snoozes.ts';
import type { Clock } from '../system/clock.ts';
import { remember } from './memory.ts';
import { Planner } from './planner.ts';

/** Snoozes end by the wall clock, which timers do not follow through sleep. */
const LONGEST_REST_MS = MINUTE;
/** Much longer than that without a look, and the machine slept without saying so. */
const OVERSLEPT_MS = 2 * MINUTE;

export interface WatchedFleet {
  state(): FleetState;
  subscribe(listener: () => void): () => void;
  pollAll(): void;
}

export interface MemoryStore {
  readonly value: AlertMemory;
  save(value: AlertMemory): void;
}

interface Options {
  clock: Clock;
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
    if (plan?.pollAll) fleet.pollAll();
  }

  snooze(target: SnoozeTarget, length: SnoozeLength): void {
    const { fleet, memory, clock } = this.#options;
    const cluster = fleet.state().clusters.find(({ context }) => context === target.context);
    if (!cluster) throw new InputError(`There is no context "${target.context}".`);
    const snooze = newSnooze(target, length, cluster, clock.wallTime());
    this.#remember({ snoozes: [...withoutSnooze(memory.value.snoozes, target), snooze] });
  }

  unsnooze(target: SnoozeTarget): void {
    this.#remember({ snoozes: withoutSnooze(this.#options.memory.value.snoozes, target) });
  }

  setPaused(paused: boolean): void {
    this.#remember({ paused });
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

  #remember(change: Partial<AlertMemory>): void {
    const { memory } = this.#options;
    memory.save({ ...memory.value, ...change });
    this.look();
  }

  #lookAgainIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.look(), ms).unref();
  }
}
