import type { Alert, AlertMemory, SavedIncidents } from '../../shared/alerts.ts';
import type { ClusterState, FleetState } from '../../shared/fleet.ts';
import { InputError } from '../../shared/input-error.ts';
import type { Settings } from '../../shared/settings.ts';
import type { SnoozeLength, SnoozeTarget } from '../../shared/snooze.ts';
import { HOUR, MINUTE } from '../../shared/time.ts';
import { rankClusters, type RankedCluster } from '../fleet/ranking.ts';
import { newSnooze, withoutSnooze } from '../fleet/snoozes.ts';
import type { Clock, Timer } from '../system/clock.ts';
import { Planner } from './planner.ts';
import { withSeen } from './seen.ts';
import { SleepDetector } from './sleep-detector.ts';
import { SnoozeTimers } from './snooze-timers.ts';

/** Snoozes also end by the wall clock, which timers do not follow through sleep. */
const LONGEST_REST_MS = MINUTE;
/** A start within this time goes on with the last run's incidents. A later one sums up what is wrong. */
const RESUME_WITHIN_MS = HOUR;
/** Their date must stay fresh, since a kill leaves no time to save them. */
const SAVE_INCIDENTS_EVERY_MS = 10 * MINUTE;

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
  /** Called on every look, before any notification is sent. */
  looked?: (rankedClusters: RankedCluster[]) => void;
  send: (alert: Alert) => void;
}

export function unsavedMemory(value: AlertMemory): MemoryStore {
  const store = { value, save: (next: AlertMemory) => void (store.value = next) };
  return store;
}

/** Changes when an incident opens, is announced or closes, or a problem is withdrawn: what a kill must not undo. */
function outline(records: SavedIncidents['records'] = []): string {
  return JSON.stringify(
    records.flatMap(([key, { problems, open, flappingAnnounced }]) => {
      const announced = problems.filter((problem) => problem.announced).length;
      return announced > 0 ? [[key, open, flappingAnnounced, announced]] : [];
    }),
  );
}

/** Runs the alert rules on a fleet. */
export class AlertRunner {
  readonly #options: Options;
  readonly #unsubscribe: () => void;
  readonly #sleepDetector: SleepDetector;
  readonly #snoozeTimers: SnoozeTimers;
  /** Added to the monotonic clock, so that the planner's times go on from those of the last run. */
  readonly #plannerOffset: number = 0;
  #planner: Planner | undefined;
  #savedOutline: string;
  #timer: Timer | undefined;
  #asleep = false;

  constructor(options: Options) {
    const { clock, fleet, memory } = options;
    this.#options = options;
    this.#sleepDetector = new SleepDetector(clock);
    this.#snoozeTimers = new SnoozeTimers(clock);
    const saved = memory.value.incidents;
    this.#savedOutline = outline(saved?.records);
    const awayMs = clock.wallTime() - (saved?.savedAt ?? -Infinity);
    if (saved && Math.abs(awayMs) <= RESUME_WITHIN_MS) {
      this.#planner = new Planner(structuredClone(saved.records));
      this.#plannerOffset = saved.now + Math.max(0, awayMs) - clock.now();
    }
    this.#unsubscribe = fleet.subscribe(() => this.look());
  }

  get asleep(): boolean {
    return this.#asleep;
  }

  /** For changes that the fleet does not announce: settings and snoozes. */
  look(): void {
    if (this.#asleep) return;
    const { clock, fleet, settings, memory, looked, send } = this.#options;
    const { slept, wallTime } = this.#sleepDetector.read();
    if (slept) this.#planner?.woke();
    this.#lookAgainIn(LONGEST_REST_MS);

    const { loaded, clusters } = fleet.state();
    const rankedClusters = this.#rank(clusters, wallTime);
    looked?.(rankedClusters);
    if (!loaded) return;

    // A new planner after a pause sums up what is wrong by then in one notification.
    const planning = settings().notifications.enabled && !memory.value.paused;
    this.#planner = planning ? (this.#planner ?? new Planner()) : undefined;
    const now = clock.now() + this.#plannerOffset;
    const {
      alerts = [],
      dueAt = Infinity,
      pollAll = false,
    } = this.#planner?.plan(rankedClusters, settings(), now) ?? {};
    const dueInMs = Math.min(dueAt - now, this.#snoozeTimers.dueInMs);
    if (dueInMs < LONGEST_REST_MS) this.#lookAgainIn(dueInMs);
    for (const alert of alerts) send(alert);
    this.#saveIncidents(false);
    if (pollAll || slept) fleet.pollAll();
  }

  snooze(target: SnoozeTarget, length: SnoozeLength): void {
    const { fleet, memory, clock } = this.#options;
    const { clusters } = fleet.state();
    const cluster = clusters.find(({ context }) => context === target.context);
    if (!cluster) throw new InputError(`There is no context "${target.context}".`);
    const snooze = newSnooze(target, length, cluster, clusters, clock.wallTime());
    this.#change({ snoozes: [...withoutSnooze(memory.value.snoozes, target, clusters), snooze] });
  }

  unsnooze(target: SnoozeTarget): void {
    const { fleet, memory } = this.#options;
    this.#change({ snoozes: withoutSnooze(memory.value.snoozes, target, fleet.state().clusters) });
  }

  setPaused(paused: boolean): void {
    this.#change({ paused });
  }

  sleep(): void {
    this.#asleep = true;
    this.#timer?.cancel();
  }

  wake(): void {
    this.#asleep = false;
    this.#sleepDetector.woke();
    this.#planner?.woke();
    this.look();
  }

  close(): void {
    this.sleep();
    this.#unsubscribe();
    this.#saveIncidents(true);
  }

  #rank(clusters: readonly ClusterState[], wallTime: number): RankedCluster[] {
    const { memory, settings } = this.#options;
    const snoozes = this.#snoozeTimers.update(memory.value.snoozes, clusters, settings().notifications);
    const next = withSeen(
      snoozes === memory.value.snoozes ? memory.value : { ...memory.value, snoozes },
      clusters,
      wallTime,
    );
    if (next !== memory.value) memory.save(next);
    const active = snoozes.filter(({ until = Infinity }) => until > wallTime);
    return rankClusters(clusters, { ...next, snoozes: active }, wallTime);
  }

  #saveIncidents(closing: boolean): void {
    const { clock, memory } = this.#options;
    const records = this.#planner?.records ?? [];
    const [savedAt, saved, latest] = [clock.wallTime(), memory.value.incidents, outline(records)];
    const outdated = saved && (closing || Math.abs(savedAt - saved.savedAt) >= SAVE_INCIDENTS_EVERY_MS);
    if (!outdated && latest === this.#savedOutline) return;
    this.#savedOutline = latest;
    const incidents = { savedAt, now: clock.now() + this.#plannerOffset, records: structuredClone(records) };
    memory.save({ ...memory.value, incidents: latest === outline() ? undefined : incidents });
  }

  #change(change: Partial<AlertMemory>): void {
    const { memory } = this.#options;
    memory.save({ ...memory.value, ...change });
    this.look();
  }

  #lookAgainIn(ms: number): void {
    this.#timer?.cancel();
    this.#timer = this.#options.clock.after(ms, () => this.look());
  }
}
