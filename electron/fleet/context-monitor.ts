import { isDeepStrictEqual } from 'node:util';
import type { ClusterState } from '../../shared/fleet.ts';
import { isProblem } from '../../shared/health.ts';
import type { NotificationSettings } from '../../shared/settings.ts';
import { HOUR, SECOND } from '../../shared/time.ts';
import { judge } from '../checks/engine/judge.ts';
import type { Observation } from '../objects/observation.ts';
import { ClusterObserver, sessionOf, type Assignment } from './cluster-observer.ts';

/** A storm of events may use a tenth of the thread, and still shows within this bound. */
const COALESCING_MS = { least: 20, most: 250, timesCost: 10 };
/** The checks that rest on the poll, whose changes only another poll can confirm. */
const POLLED_CHECKS = ['api.ready', 'control-plane.components'];

export type ContextInfo = Pick<ClusterState, 'context' | 'name' | 'current' | 'server' | 'remote' | 'exportLine'>;

export interface MonitorOptions {
  notifications: () => NotificationSettings;
  /** Not `urgent` when only the latency or the age of the data changed. */
  changed: (urgent: boolean) => void;
}

function pollResult({ connection, checks }: ClusterState): string[] {
  return [connection.state, ...checks.filter(({ id }) => POLLED_CHECKS.includes(id)).map(({ status }) => status)];
}

function isBehind({ objects, paired }: Observation): boolean {
  const gaps = [...objects.gaps, ...(paired?.objects.gaps ?? [])];
  return gaps.some(({ cause, kind }) => cause !== 'forbidden' && kind !== 'componentStatuses');
}

/** Judges one context whenever its objects change or a grace period ends. */
export class ContextMonitor {
  state: ClusterState;
  observation: Observation;
  readonly observer: ClusterObserver;
  readonly #host: MonitorOptions;
  #info: ContextInfo;
  #firstSeen = new Map<string, number>();
  #lastSeen: ClusterState['lastSeen'];
  #lastPollResult: string[] | undefined;
  #pending: NodeJS.Timeout | undefined;
  #graceEnd: NodeJS.Timeout | undefined;
  #restUntil = 0;

  constructor(info: ContextInfo, assignment: Assignment, host: MonitorOptions) {
    this.#info = info;
    this.#host = host;
    this.observer = new ClusterObserver(assignment, () => this.#schedule());
    this.observation = this.observer.observe();
    this.state = this.#judge();
  }

  assign(info: ContextInfo, assignment: Assignment): void {
    const before = this.observer.assignment;
    const sameSessions = [
      sessionOf(before.source) === sessionOf(assignment.source),
      sessionOf(before.machines) === sessionOf(assignment.machines),
    ];
    if (sameSessions.every(Boolean) && isDeepStrictEqual([this.#info, before], [info, assignment])) return;
    if (info.server !== this.#info.server || assignment.settings.monitor === 'off') this.#lastSeen = undefined;
    this.#info = info;
    this.observer.assign(assignment);
    this.update();
  }

  close(): void {
    clearTimeout(this.#pending);
    clearTimeout(this.#graceEnd);
    this.observer.close();
  }

  update(): void {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    const started = performance.now();
    this.observation = this.observer.observe();
    const [before, after] = [this.state, this.#judge()];
    const news = !isDeepStrictEqual(before, { ...after, latencyMs: before.latencyMs, seenAt: before.seenAt });
    if (news || before.seenAt !== after.seenAt) {
      // Unchanged findings keep their identity, which spares everyone downstream a comparison.
      this.state = news ? after : { ...after, checks: before.checks };
      this.#host.changed(news);
    }
    if (news) this.#confirmPoll();
    const { least, most, timesCost } = COALESCING_MS;
    this.#restUntil = performance.now() + Math.min(most, Math.max(least, timesCost * (performance.now() - started)));
  }

  #schedule(): void {
    this.#pending ??= setTimeout(() => this.update(), Math.max(0, this.#restUntil - performance.now()));
  }

  #judge(): ClusterState {
    const { now, connection, settings } = this.observation;
    const [known, asked] = [this.#firstSeen, new Map<string, number>()];
    const firstSeen = (key: string): number => {
      const since = known.get(key) ?? now;
      asked.set(key, since);
      return since;
    };
    const { verdict, nodes, nextChangeAt } = judge({ ...this.observation, firstSeen });
    this.#firstSeen = asked;

    clearTimeout(this.#graceEnd);
    if (nextChangeAt !== undefined) {
      this.#graceEnd = setTimeout(() => this.#schedule(), Math.min(HOUR, Math.max(nextChangeAt - now, SECOND)));
    }
    const session = sessionOf(this.observer.assignment.source);
    const { seenAt } = this.observer;
    if (verdict.status !== 'unknown') this.#lastSeen = { ...verdict, at: seenAt ?? Date.now() };
    return {
      ...this.#info,
      ...verdict,
      connection,
      settings,
      nodes,
      behind: isBehind(this.observation),
      version: session?.discovery.serverVersion,
      latencyMs: session?.latencyMs,
      seenAt,
      lastSeen: verdict.status === 'unknown' ? this.#lastSeen : undefined,
    };
  }

  /** A notification waits for a change to hold, which takes fresh polls to show. */
  #confirmPoll(): void {
    if (this.state.connection.state === 'connecting') return;
    const [before, after] = [this.#lastPollResult, pollResult(this.state)];
    this.#lastPollResult = after;
    const fine =
      after[0] === 'connected' &&
      !this.state.checks.some(({ id, status }) => POLLED_CHECKS.includes(id) && isProblem(status));
    if (before ? isDeepStrictEqual(before, after) : fine) return;
    const { confirmSeconds, recoverSeconds } = this.#host.notifications();
    sessionOf(this.observer.assignment.source)?.pollQuicklyFor((fine ? recoverSeconds : confirmSeconds) * SECOND);
  }
}
