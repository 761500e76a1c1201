import { isDeepStrictEqual } from 'node:util';
import type { ClusterState } from '../../shared/fleet.ts';
import { isProblem } from '../../shared/health.ts';
import type { NotificationSettings } from '../../shared/settings.ts';
import { HOUR, SECOND } from '../../shared/time.ts';
import { judge } from '../checks/engine/judge.ts';
import type { ClusterClient } from '../kube/sync/cluster-client.ts';
import type { Observation } from '../objects/observation.ts';
import type { Clock, Timer } from '../system/clock.ts';
import { clientOf, ClusterObserver, type Assignment, type Observed } from './cluster-observer.ts';
import { stillApplying, type LastKnown } from './last-known.ts';
import { JudgementMemory } from './judgement-memory.ts';

/** A storm of events may use a tenth of the thread, and still shows within this bound. */
const COALESCING_MS = { least: 20, most: 250, timesCost: 10 };
/** A read that has just begun, such as of a namespace that was added, is waited for this long before it shows as a gap. */
const NEW_READ_MS = 2 * SECOND;
/** The checks that rest on the poll, whose changes only another poll can confirm. */
const POLLED_CHECKS = ['api.ready', 'control-plane.components'];

export type ContextInfo = Pick<ClusterState, 'context' | 'name' | 'current' | 'server' | 'remote' | 'exportLine'>;

export interface MonitorOptions {
  clock: Clock;
  notifications: () => NotificationSettings;
  /** Not `urgent` when only the latency or the age of the data changed. */
  changed: (urgent: boolean) => void;
}

function pollResult({ connection, checks }: ClusterState): string[] {
  return [connection.state, ...checks.filter(({ id }) => POLLED_CHECKS.includes(id)).map(({ status }) => status)];
}

function sameClients(one: Assignment, other: Assignment): boolean {
  return clientOf(one.own) === clientOf(other.own) && clientOf(one.paired) === clientOf(other.paired);
}

/** Judges one context whenever its objects change or a grace period ends. */
export class ContextMonitor {
  state: ClusterState;
  observation: Observation;
  /** What outlasts a lost connection, and a restart. */
  lastKnown: LastKnown;
  readonly #observer: ClusterObserver;
  readonly #options: MonitorOptions;
  #info: ContextInfo;
  readonly #memory = new JudgementMemory();
  #lastPollResult: string[] | undefined;
  #pending: Timer | undefined;
  #nextJudgement: Timer | undefined;
  #restUntil = 0;
  #loadingSince: number | undefined;

  constructor(info: ContextInfo, assignment: Assignment, options: MonitorOptions, stored?: LastKnown) {
    this.#info = info;
    this.#options = options;
    this.lastKnown = stored ?? { server: info.server, findings: [] };
    this.#observer = new ClusterObserver(assignment, options.clock, () => this.#schedule());
    const observed = this.#observer.sync(this.#memory);
    this.observation = observed.observation;
    this.state = this.#judge(observed);
  }

  get client(): ClusterClient | undefined {
    return clientOf(this.#observer.assignment.own);
  }

  get pairedClient(): ClusterClient | undefined {
    return clientOf(this.#observer.assignment.paired);
  }

  get clients(): ClusterClient[] {
    return [this.client, this.pairedClient].filter((client) => client !== undefined);
  }

  assign(info: ContextInfo, assignment: Assignment): void {
    const before = this.#observer.assignment;
    if (sameClients(before, assignment) && isDeepStrictEqual([this.#info, before], [info, assignment])) return;
    this.#info = info;
    this.#observer.assign(assignment);
    // The verdict may have to wait for a new read, but what the user has just changed shows at once.
    this.#publish({ ...this.state, ...info }, true);
    this.update();
  }

  close(): void {
    this.#pending?.cancel();
    this.#nextJudgement?.cancel();
    this.#observer.close();
  }

  update(): void {
    const { clock } = this.#options;
    this.#pending?.cancel();
    this.#pending = undefined;
    const started = clock.now();
    const observed = this.#observer.sync(this.#memory);
    if (this.#awaitsNewRead(observed)) return;

    this.observation = observed.observation;
    const [before, after] = [this.state, this.#judge(observed)];
    const news = !isDeepStrictEqual(before, { ...after, latencyMs: before.latencyMs, seenAt: before.seenAt });
    // Unchanged findings keep their identity, which spares everyone downstream a comparison.
    if (news || before.seenAt !== after.seenAt) this.#publish(news ? after : { ...after, checks: before.checks }, news);
    if (news) this.#confirmPoll();
    // No check runs before the first lists are in, so there is little to save by making the first verdict wait.
    if (after.connection.state === 'connecting') return;
    const { least, most, timesCost } = COALESCING_MS;
    this.#restUntil = clock.now() + Math.min(most, Math.max(least, timesCost * (clock.now() - started)));
  }

  #publish(state: ClusterState, urgent: boolean): void {
    this.state = state;
    this.#options.changed(urgent);
  }

  #schedule(): void {
    const { clock } = this.#options;
    this.#pending ??= clock.after(this.#restUntil - clock.now(), () => this.update());
  }

  #judgeAgainIn(ms: number | undefined): void {
    this.#nextJudgement?.cancel();
    if (ms !== undefined) this.#nextJudgement = this.#options.clock.after(ms, () => this.#schedule());
  }

  #awaitsNewRead({ loading, observation }: Observed): boolean {
    const now = this.#options.clock.now();
    const shown = this.state.connection.state === 'connected' && observation.connection.state === 'connected';
    this.#loadingSince = loading ? (this.#loadingSince ?? (shown ? now : -Infinity)) : undefined;
    const leftMs = (this.#loadingSince ?? -Infinity) + NEW_READ_MS - now;
    if (!shown || leftMs <= 0) return false;
    this.#judgeAgainIn(leftMs);
    return true;
  }

  #judge({ observation, plan }: Observed): ClusterState {
    const { now, connection, settings, namespace } = observation;
    const { client } = this;
    const { server } = this.#info;
    const clusterId = client?.clusterUid === undefined ? undefined : `${server}#${client.clusterUid}`;
    const known = stillApplying(this.lastKnown, { server, clusterId, settings });
    const { verdict, nodes, unread, findings, nextChangeAt } = judge(observation, plan, known.findings);
    this.#memory.endJudgement(connection.state === 'connected');
    this.#judgeAgainIn(nextChangeAt && Math.min(HOUR, Math.max(nextChangeAt - now, SECOND)));

    const { status, summary } = verdict;
    const { seenAt } = this.#observer;
    const unknown = status === 'unknown';
    const lastSeen = unknown ? known.lastSeen : { status, summary, at: seenAt ?? this.#options.clock.wallTime() };
    this.lastKnown = { server: server || known.server, clusterId: clusterId ?? known.clusterId, findings, lastSeen };
    return {
      ...this.#info,
      ...verdict,
      clusterId: this.lastKnown.clusterId,
      connection,
      settings,
      namespace,
      nodes,
      unread,
      version: client?.discovery.serverVersion,
      latencyMs: client?.latencyMs,
      seenAt,
      lastSeen: unknown ? lastSeen : undefined,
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
    const { confirmSeconds, recoverSeconds } = this.#options.notifications();
    this.client?.poller.confirmFor((fine ? recoverSeconds : confirmSeconds) * SECOND);
  }
}
