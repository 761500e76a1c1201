/** Turns snapshots over time into notifications. It reads no clock and sets no timer. */
import type { Alert, SavedIncidents } from '../../shared/alerts.ts';
import type { Settings } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { isConnecting, type RankedCluster } from '../fleet/ranking.ts';
import type { Change, Incident } from './incident.ts';
import { clusterKey, Incidents } from './incidents.ts';
import { alertFor, type Announcement } from './wording.ts';

/** The staggered first polls, and the time-out of those that never answer. */
const START_MS = 30 * SECOND;
/** Wi-Fi and then a VPN need this long to come back after sleep. */
const WAKE_MS = 90 * SECOND;
/** A poll's time-out, with some to spare. */
const SILENCE_MS = 15 * SECOND;

interface AlertPlan {
  alerts: Alert[];
  /** When to plan again if no snapshot comes first; `Infinity` at rest. */
  dueAt: number;
  /** A cluster stopped or began to answer: polling the others now tells whether the cause is the network. */
  pollAll: boolean;
}

/** After a start or a wake, everything is held for one notification. */
interface Settling {
  occasion: 'start' | 'wake';
  since?: number;
}

/** Changes that go into one notification. */
interface Batch {
  incidents: Incident[];
  heldUntil: number;
}

const becomingUnknown = ({ unknownSince, announced }: Incident): boolean => unknownSince !== undefined && !announced;

/** A finding that was kept from before a start or a wake may be long over. */
const awaitsRead = (change: Change | undefined): boolean =>
  change?.findings.some(({ finding }) => finding.lastSeen !== undefined) ?? false;

export class Planner {
  readonly #incidents: Incidents;
  #settling: Settling | undefined = { occasion: 'start' };
  /** When each context's `seenAt`, which is a wall time, last changed. */
  #answers = new Map<string, { seenAt?: number; at: number }>();
  #wasChanging = false;

  constructor(records: SavedIncidents['records'] = []) {
    this.#incidents = new Incidents(records);
  }

  get records(): SavedIncidents['records'] {
    return this.#incidents.records;
  }

  woke(): void {
    this.#settling = { occasion: 'wake' };
    for (const incident of this.#incidents.all) incident.restartTimers();
  }

  plan(fleet: readonly RankedCluster[], settings: Settings, now: number): AlertPlan {
    const notifiable = fleet.filter(({ silent }) => !silent);
    this.#noteAnswers(notifiable, now);
    this.#incidents.observe(fleet, settings.notifications, now);
    this.#dropImpliedReturns(notifiable, now);
    const pollAll = !this.#settling && !this.#wasChanging && this.#connectionsChanging(notifiable);

    const batches = this.#settling
      ? [this.#summary(this.#settling, notifiable, settings, now)]
      : this.#batches(notifiable, settings);
    const held = batches.filter(({ heldUntil }) => heldUntil > now);
    if (held.length === 0) this.#settling = undefined;
    const alerts = batches.flatMap((batch) => (held.includes(batch) ? [] : this.#announce(batch, fleet, now)));
    this.#wasChanging = this.#connectionsChanging(notifiable);
    const dueAt = Math.min(...this.#incidents.all.map((it) => it.dueAt), ...held.map(({ heldUntil }) => heldUntil));
    return { alerts, dueAt, pollAll };
  }

  #noteAnswers(notifiable: readonly RankedCluster[], now: number): void {
    this.#answers = new Map(
      notifiable.map(({ cluster: { context, seenAt } }) => {
        const before = this.#answers.get(context);
        return [context, before && before.seenAt === seenAt ? before : { seenAt, at: now }];
      }),
    );
  }

  /** "Known again" would sound like good news of a broken cluster, and adds nothing to "has recovered". */
  #dropImpliedReturns(notifiable: readonly RankedCluster[], now: number): void {
    for (const { cluster } of notifiable) {
      const [unknown, findings] = [this.#incidents.ofUnknownStatus(cluster), this.#incidents.ofFindings(cluster)];
      const implied = findings?.change ?? (unknown?.change && findings?.announced);
      if (unknown?.recovering && implied) unknown.close(now);
    }
  }

  #connectionsChanging(notifiable: readonly RankedCluster[]): boolean {
    return notifiable.some(({ cluster }) => {
      const incident = this.#incidents.ofUnknownStatus(cluster);
      return incident && (becomingUnknown(incident) || incident.recovering);
    });
  }

  #summary(settling: Settling, notifiable: readonly RankedCluster[], { notifications }: Settings, now: number): Batch {
    const { confirmSeconds, recoverSeconds } = notifications;
    const { all } = this.#incidents;
    const woke = settling.occasion === 'wake';
    const unsettled =
      notifiable.some(({ cluster }) => isConnecting(cluster)) ||
      all.some(({ dueAt, change }) => dueAt < Infinity || awaitsRead(change) || (woke && change?.level === 'unknown'));
    const longest = woke
      ? WAKE_MS + Math.max(confirmSeconds, recoverSeconds) * SECOND
      : START_MS + confirmSeconds * SECOND;
    settling.since ??= now;
    return {
      incidents: all.filter(({ change }) => change),
      heldUntil: unsettled ? settling.since + longest : -Infinity,
    };
  }

  /** Each context notices a lost or restored network at its own next poll, so those changes wait for one another. */
  #batches(notifiable: readonly RankedCluster[], { intervalSeconds }: Settings): Batch[] {
    const { all } = this.#incidents;
    const changed = all.filter(({ change }) => change);
    const unknown = changed.filter(({ change }) => change?.level === 'unknown');
    const known = changed.filter(({ change }) => change?.kind === 'known');
    const others = changed.filter((incident) => !unknown.includes(incident) && !known.includes(incident));
    // Those that were announced in one notification come back in one.
    const othersMayReturn = all.some(
      (other) => other.announced && !other.change && known.some((it) => it.announced?.at === other.announced?.at),
    );
    const batch = (incidents: Incident[], waiting: boolean): Batch => {
      const first = Math.min(...incidents.map(({ change }) => change?.at ?? Infinity));
      return { incidents, heldUntil: waiting ? first + intervalSeconds * SECOND + SILENCE_MS : -Infinity };
    };
    return [
      batch(others, false),
      batch(unknown, unknown.length > 0 && this.#othersMayFollow(unknown, notifiable)),
      batch(known, othersMayReturn),
    ];
  }

  /** Another unknown status is being confirmed, or a remote cluster has not answered since the last one began. */
  #othersMayFollow(unknown: Incident[], notifiable: readonly RankedCluster[]): boolean {
    if (this.#incidents.all.some((incident) => becomingUnknown(incident) && !incident.change)) return true;
    const since = Math.max(...unknown.map(({ unknownSince = -Infinity }) => unknownSince));
    const notHeardFrom = ({ cluster: { context, remote, status } }: RankedCluster): boolean =>
      remote && status !== 'unknown' && (this.#answers.get(context)?.at ?? since) <= since;
    return unknown.some(({ change }) => change?.source.cluster.remote) && notifiable.some(notHeardFrom);
  }

  #announce({ incidents }: Batch, fleet: readonly RankedCluster[], now: number): Alert[] {
    if (incidents.length === 0) return [];
    // Tokens of one sign-in run out one by one, and the first notification said what to do.
    const signIns = fleet.flatMap(({ cluster }) =>
      cluster.connection.signIn && this.#incidents.ofUnknownStatus(cluster)?.announced
        ? [cluster.connection.signIn.group]
        : [],
    );
    const isRepeat = ({ kind, source }: Change): boolean =>
      kind === 'unknown' && signIns.some((group) => group === source.cluster.connection.signIn?.group);
    const production = new Set(
      fleet.flatMap(({ cluster }) => (cluster.settings.production ? clusterKey(cluster) : [])),
    );

    const announcements = new Map<string, Announcement>();
    for (const incident of incidents) {
      const { change } = incident;
      incident.markAnnounced(now);
      if (!change || isRepeat(change)) continue;
      // The contexts of one cluster are named once, by the one with the worst rank.
      const cluster = clusterKey(change.source.cluster);
      const key = `${change.kind} ${String(change.level)} ${cluster}`;
      if (!announcements.has(key) || change.source.rank === 'critical')
        announcements.set(key, { ...change, production: production.has(cluster) });
    }
    const [first, ...rest] = announcements.values();
    return first ? [alertFor([first, ...rest])] : [];
  }
}
