/** Snapshots over time in, interruptions out. It reads no clock and sets no timer. */
import type { Settings } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { alertFor } from './wording.ts';
import type { Alert } from '../../shared/alerts.ts';
import { Incident } from './incident.ts';
import { isConnecting, type RankedCluster } from '../fleet/ranking.ts';

/** The staggered first polls, and the time-out of those that never answer. */
const START_MS = 30 * SECOND;
/** Wi-Fi and then a VPN need this long to come back after sleep. */
const WAKE_MS = 90 * SECOND;
/** A poll's time-out, with some to spare. */
const SILENCE_MS = 15 * SECOND;

export interface AlertPlan {
  alerts: Alert[];
  /** When to plan again if no snapshot comes first; `Infinity` at rest. */
  dueAt: number;
  /** A cluster went or came back: polling the others now tells whether the network did. */
  pollAll: boolean;
}

/** After a start or a wake, everything is held for one message. */
interface Settling {
  occasion: 'start' | 'wake';
  since?: number;
}

/** Changes that go into one message. */
interface Batch {
  incidents: Incident[];
  heldUntil: number;
}

export class Planner {
  readonly #incidents = new Map<string, Incident>();
  /** Taken off every time, so that time asleep counts towards nothing. */
  #asleepMs = 0;
  #settling: Settling | undefined = { occasion: 'start' };

  woke(sleptMs: number): void {
    this.#asleepMs += sleptMs;
    this.#settling = { occasion: 'wake' };
    for (const incident of this.#incidents.values()) incident.restartTimers();
  }

  plan(rankedClusters: readonly RankedCluster[], settings: Settings, clock: number): AlertPlan {
    const now = clock - this.#asleepMs;
    const heard = rankedClusters.filter(({ silent }) => !silent);
    const wasMoving = this.#moving();
    this.#observe(heard, settings, now);
    const pollAll = !this.#settling && !wasMoving && this.#moving();

    const batches = this.#settling
      ? [this.#summary(this.#settling, heard, settings, now)]
      : this.#batches(heard, settings);
    const held = batches.filter(({ heldUntil }) => heldUntil > now);
    if (held.length === 0) this.#settling = undefined;
    const alerts = batches.flatMap((batch) =>
      held.includes(batch) ? [] : this.#announce(batch.incidents, heard, now),
    );
    const dueAt = Math.min(...this.#all.map((incident) => incident.dueAt), ...held.map(({ heldUntil }) => heldUntil));
    return { alerts, dueAt: dueAt + this.#asleepMs, pollAll };
  }

  get #all(): Incident[] {
    return [...this.#incidents.values()];
  }

  #moving(): boolean {
    return this.#all.some(({ leaving, returning }) => leaving || returning);
  }

  #summary(settling: Settling, heard: readonly RankedCluster[], { notifications }: Settings, now: number): Batch {
    const { confirmSeconds, recoverSeconds } = notifications;
    const woke = settling.occasion === 'wake';
    const unsettled =
      heard.some(({ cluster }) => isConnecting(cluster)) ||
      this.#all.some(({ dueAt, change }) => dueAt < Infinity || (woke && change?.level === 'lost'));
    const longest = woke
      ? WAKE_MS + Math.max(confirmSeconds, recoverSeconds) * SECOND
      : START_MS + confirmSeconds * SECOND;
    settling.since ??= now;
    return {
      incidents: this.#all.filter(({ change }) => change),
      heldUntil: unsettled ? settling.since + longest : -Infinity,
    };
  }

  /** Each context notices a lost or restored network at its own next poll, so those changes wait for one another. */
  #batches(heard: readonly RankedCluster[], { intervalSeconds }: Settings): Batch[] {
    const changed = this.#all.filter(({ change }) => change);
    const lost = changed.filter(({ change }) => change?.level === 'lost');
    const back = changed.filter(({ change }) => change?.kind === 'regained');
    const others = changed.filter((incident) => !lost.includes(incident) && !back.includes(incident));
    const stillAway = this.#all.some(
      (one) => one.awaited && !one.change && back.some(({ lostWith }) => lostWith === one.lostWith),
    );
    const batch = (incidents: Incident[], waiting: boolean): Batch => {
      const first = Math.min(...incidents.map(({ change }) => change?.at ?? Infinity));
      return { incidents, heldUntil: waiting ? first + intervalSeconds * SECOND + SILENCE_MS : -Infinity };
    };
    return [
      batch(others, false),
      batch(lost, lost.length > 0 && this.#mayLoseMore(lost, heard)),
      batch(back, stillAway),
    ];
  }

  #observe(heard: readonly RankedCluster[], settings: Settings, now: number): void {
    const servers = new Map<string, RankedCluster[]>();
    for (const ranked of heard) {
      const server = ranked.cluster.server || ranked.cluster.context;
      servers.set(server, [...(servers.get(server) ?? []), ranked]);
      const troubled = ranked.lost || ranked.findings.length > 0;
      if (troubled && !this.#incidents.has(server)) this.#incidents.set(server, new Incident());
    }
    for (const [server, incident] of this.#incidents) {
      const members = servers.get(server);
      if (members) incident.observe(members, settings.notifications, now);
      if (!members || incident.over) this.#incidents.delete(server);
    }
  }

  /** Another loss is being confirmed, or a remote cluster has not answered since the last one. */
  #mayLoseMore(lost: Incident[], heard: readonly RankedCluster[]): boolean {
    if (this.#all.some((one) => one.leaving && !one.change)) return true;
    const since = Math.max(...lost.map(({ lostSince = 0 }) => lostSince)) + this.#asleepMs;
    return (
      lost.some(({ change }) => change?.ranked.cluster.remote) &&
      heard.some(({ cluster: { remote, status, seenAt = 0 } }) => remote && status !== 'unknown' && seenAt <= since)
    );
  }

  #announce(batch: Incident[], heard: readonly RankedCluster[], now: number): Alert[] {
    // Tokens of one sign-in run out one by one, and the first message said what to do.
    const knownSignIns = heard.flatMap(({ cluster: { server, connection } }) =>
      connection.signIn && this.#incidents.get(server)?.awaited ? [connection.signIn.group] : [],
    );
    const changes = batch
      .flatMap(({ change }) => change ?? [])
      .filter(
        ({ kind, ranked }) =>
          kind !== 'lost' || !knownSignIns.some((group) => group === ranked.cluster.connection.signIn?.group),
      );
    for (const incident of batch) {
      if (incident.change?.level === 'lost') incident.lostWith = now;
      incident.tell(now);
    }
    const [first, ...rest] = changes;
    return first ? [alertFor([first, ...rest])] : [];
  }
}
