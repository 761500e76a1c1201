import type { IncidentRecord, OpenIncident, ProblemLevel } from '../../shared/alerts.ts';
import { isProblem } from '../../shared/health.ts';
import type { NotificationSettings } from '../../shared/settings.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import type { KeyedFinding, RankedCluster } from '../fleet/ranking.ts';
import { FLAP_WINDOW_MS, ProblemLog } from './problem-log.ts';
import { IMPLIED_LEVELS, keyOf, type Problem } from './problems.ts';

export const FLAP_COUNT = 3;
/**
 * A problem that was just announced and comes straight back may be the start of flapping. Three even ups and downs fit
 * in the window only if each is shorter than this, so a relapse that lasts longer is announced in its own right.
 */
const RELAPSE_MS = 8 * MINUTE;
/** The wait between the notifications of one incident doubles from the first of these to the second. */
const REPEAT_MS = { first: MINUTE, longest: 30 * MINUTE };
/** Applications that lose one dependency go down some seconds apart. This is the longest wait for the rest. */
const GATHER_MS = MINUTE;
const WORST_FIRST: readonly ProblemLevel[] = ['critical', 'degraded', 'unknown'];

export type ChangeKind = 'problem' | 'unknown' | 'flapping' | 'recovered' | 'known';

/** Something confirmed that has not been announced. */
export interface Change {
  kind: ChangeKind;
  /** Absent for good news. */
  level?: ProblemLevel;
  /** The context that the notification names. */
  source: RankedCluster;
  /** The findings that are news, worst first. */
  findings: KeyedFinding[];
  /** When it was confirmed. */
  at: number;
}

const repeatMs = (repeats: number): number => Math.min(REPEAT_MS.first * 2 ** repeats, REPEAT_MS.longest);

/** Compares problems over time with what was announced: either one cluster's findings, or one context's unknown status. */
export class Incident {
  /** When to look again, if no snapshot comes first. */
  dueAt = Infinity;
  change: Change | undefined;
  readonly #log = new ProblemLog();
  #present: readonly Problem[] = [];
  /** Since when each problem has held, and each level as such, which holds while the findings under it come and go. */
  #since = new Map<string, number>();
  #clearSince: number | undefined;
  #open: OpenIncident | undefined;
  #starts: number[] = [];
  #flappingAnnounced = false;

  get record(): IncidentRecord {
    return {
      problems: this.#log.records,
      open: this.#open,
      starts: this.#starts,
      flappingAnnounced: this.#flappingAnnounced,
    };
  }

  /** Nothing is wrong, and nothing that was wrong still matters. */
  get over(): boolean {
    return this.#log.empty && !this.#open && this.#starts.length === 0;
  }

  /** The last notification, until the incident closes. */
  get announced(): OpenIncident['announced'] {
    return this.#open?.announced;
  }

  get unknownSince(): number | undefined {
    return this.#since.get('unknown');
  }

  get recovering(): boolean {
    return this.announced !== undefined && this.#clearSince !== undefined;
  }

  /** Takes over an incident that was saved, or that turns out to be about the same cluster. */
  adopt({ problems, open, starts, flappingAnnounced }: IncidentRecord): void {
    this.#log.add(problems);
    if (!this.announced) this.#open = open ?? this.#open;
    if (starts.length > this.#starts.length) this.#starts = starts;
    this.#flappingAnnounced ||= flappingAnnounced;
  }

  /** What was seen before sleep confirms nothing after it. */
  restartTimers(): void {
    this.#since.clear();
    this.#clearSince = undefined;
  }

  /** Sets `change` and `dueAt`. */
  observe(present: Problem[], contexts: readonly RankedCluster[], settings: NotificationSettings, now: number): void {
    this.change = undefined;
    this.dueAt = Infinity;
    this.#present = present;
    const keys = present.flatMap((problem) => [keyOf(problem), problem.level]);
    this.#since = new Map(keys.map((key) => [key, this.#since.get(key) ?? now]));
    this.#starts = this.#starts.filter((at) => now - at <= FLAP_WINDOW_MS);
    if (this.#starts.length === 0) this.#flappingAnnounced = false;

    const { fate, seenBy } = this.#log.update(present, contexts, now);
    this.#clearSince = present.length === 0 && fate === 'ended' ? (this.#clearSince ?? now) : undefined;
    if (present.length > 0) this.#weighProblems(settings.confirmSeconds * SECOND, now);
    else if (fate === 'withdrawn') this.#closeUnannounced(now);
    else if (fate === 'ended' && seenBy) this.#weighRecovery(seenBy, contexts, settings.recoverSeconds * SECOND, now);
  }

  /** Records that `change` was announced. */
  markAnnounced(now: number): void {
    const { change, announced } = this;
    this.change = undefined;
    if (!change || !this.#open) return;
    if (!change.level) {
      this.close(now);
      return;
    }
    // This now counts as a new incident, so what earlier ones announced is forgotten.
    if (!announced && change.kind !== 'flapping') this.#log.forgetAnnouncements();
    this.#log.markAnnounced(this.#presentUpTo(change.level));
    if (change.kind === 'flapping') {
      this.#flappingAnnounced = true;
      return;
    }
    const spreading = announced && now - announced.at < 2 * repeatMs(announced.repeats + 1);
    const repeats = spreading ? announced.repeats + 1 : 0;
    this.#open.announced = { at: now, context: change.source.cluster.context, repeats };
  }

  close(now: number): void {
    this.#log.endAll(this.#clearSince ?? now);
    this.#open = undefined;
    this.#clearSince = undefined;
    this.change = undefined;
  }

  #closeUnannounced(now: number): void {
    // What was snoozed, or was over while it was being held, as after each wake, does not count towards flapping.
    if (this.#open && !this.#log.anyAnnounced()) this.#starts.pop();
    this.close(now);
  }

  #reached(at: number, now: number): boolean {
    if (at > now) this.dueAt = Math.min(this.dueAt, at);
    return at <= now;
  }

  /** A notification speaks for all that is wrong by then, unless that is worse and still unconfirmed. */
  #presentUpTo(level: ProblemLevel): Problem[] {
    return IMPLIED_LEVELS[level].flatMap((implied) => this.#present.filter((problem) => problem.level === implied));
  }

  /** When to stop waiting for more applications to go down. */
  #gatheredAt(confirmMs: number): number {
    const times = this.#present
      .filter((problem) => problem.about?.finding.down && !this.#log.wasAnnounced(problem))
      .map((problem) => this.#since.get(keyOf(problem)) ?? 0)
      .sort((a, b) => a - b);
    return Math.min((times.at(-1) ?? -Infinity) + confirmMs, (times[0] ?? 0) + GATHER_MS);
  }

  #weighProblems(confirmMs: number, now: number): void {
    const confirmedAt = (key: string): number => (this.#since.get(key) ?? Infinity) + confirmMs;
    const isConfirmed = (key: string): boolean => this.#reached(confirmedAt(key), now);
    const level = WORST_FIRST.find(isConfirmed);
    if (!level || (level === 'degraded' && !this.#reached(this.#gatheredAt(confirmMs), now))) return;
    if (!this.#open) {
      this.#open = { confirmedAt: now };
      this.#starts.push(now);
    }
    const { confirmedAt: openedAt, announced } = this.#open;
    const risen = !this.#log.anyAnnounced(level);
    const news = this.#present.filter((problem) => !this.#log.wasAnnounced(problem)).map(keyOf);
    const [firstNews = risen ? level : undefined] = news.filter(isConfirmed);

    if (announced) {
      // It is about to be announced as critical.
      const rising = level === 'degraded' && this.#since.has('critical') && !this.#log.anyAnnounced('critical');
      const at = risen ? confirmedAt(level) : announced.at + repeatMs(announced.repeats);
      if (firstNews !== undefined && !rising && this.#reached(at, now)) this.#propose(level, at);
    } else if (!this.#flappingAnnounced && this.#starts.length >= FLAP_COUNT) {
      this.#propose(level, openedAt, 'flapping');
    } else if (firstNews !== undefined && (!this.#flappingAnnounced || (risen && level === 'critical'))) {
      this.#propose(level, confirmedAt(firstNews));
    } else if (this.#reached(openedAt + RELAPSE_MS, now)) {
      this.#propose(level, openedAt + RELAPSE_MS);
    }
  }

  #propose(level: ProblemLevel, at: number, kind: ChangeKind = level === 'unknown' ? 'unknown' : 'problem'): void {
    const problems = this.#presentUpTo(level);
    const news = problems.filter((problem) => !this.#log.wasAnnounced(problem));
    const named = news.length > 0 ? news : problems;
    const findings = new Map(named.flatMap(({ about }) => (about ? [[about.key, about] as const] : [])));
    if (named[0]) this.change = { kind, level, source: named[0].source, findings: [...findings.values()], at };
  }

  #weighRecovery(seenBy: RankedCluster, contexts: readonly RankedCluster[], recoverMs: number, now: number): void {
    const at = (this.#clearSince ?? now) + recoverMs;
    if (this.#open && !this.#reached(at, now)) return;
    const wasUnknown = this.#log.anyAnnounced('unknown');
    const named = contexts.find(({ cluster }) => cluster.context === this.announced?.context);
    const source = [named, seenBy, ...contexts].find((it) => it && !it.silent && it.cluster.status !== 'unknown');
    // No problem is present, so whatever still makes it degraded is snoozed or quiet.
    const stillBroken = !wasUnknown && contexts.some(({ cluster }) => isProblem(cluster.status));
    if (!this.announced || !source || stillBroken) {
      this.#closeUnannounced(now);
      return;
    }
    this.change = { kind: wasUnknown ? 'known' : 'recovered', source, findings: [], at };
  }
}
