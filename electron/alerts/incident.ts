/** One server's trouble over time, compared with what the user was last told. */
import type { CheckId } from '../../shared/health.ts';
import type { NotificationSettings } from '../../shared/settings.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import { isConnecting, type KeyedFinding, type RankedCluster } from '../fleet/ranking.ts';

export const FLAP_WINDOW_MS = 30 * MINUTE;
export const FLAP_COUNT = 3;
/**
 * Trouble that was just announced and comes straight back may be the start of flapping. Three even ups and downs fit in
 * the window only if each is shorter than this, so a relapse that lasts longer is announced in its own right.
 */
const RELAPSE_MS = 8 * MINUTE;

export type ChangeKind = 'problem' | 'lost' | 'flapping' | 'recovered' | 'regained';
type ProblemLevel = 'critical' | 'degraded' | 'lost';

/** Something confirmed that the user has not been told. */
export interface Change {
  kind: ChangeKind;
  /** Absent for good news. */
  level?: ProblemLevel;
  /** The context that shows it best. */
  ranked: RankedCluster;
  /** The findings that are news, worst first. */
  findings: KeyedFinding[];
  /** When it was confirmed. */
  at: number;
}

interface OpenProblem {
  level: ProblemLevel;
  ranked: RankedCluster;
  /** Absent for the level as such, which holds while the findings under it come and go. */
  about?: KeyedFinding;
  since: number;
}

interface Told {
  lastPresent: number;
  check?: CheckId;
}

const SIGHT = 'lost';
const WORST_FIRST: readonly ProblemLevel[] = ['critical', 'degraded', 'lost'];
/** What is critical is degraded too, so easing from the one to the other is no news. */
const COVERED: Record<ProblemLevel, readonly ProblemLevel[]> = {
  critical: ['critical', 'degraded'],
  degraded: ['degraded'],
  lost: ['lost'],
};

export class Incident {
  /** When to look again, if no snapshot comes first. */
  dueAt = Infinity;
  change: Change | undefined;
  /** When its loss was announced: those that went in one message come back in one. */
  lostWith: number | undefined;
  #causes = new Map<string, OpenProblem>();
  readonly #told = new Map<string, Told>();
  /** When each recent incident was confirmed. */
  #starts: number[] = [];
  #open: { at: number; announced: boolean; lostOnly: boolean } | undefined;
  #flappingTold = false;
  #clearSince: number | undefined;

  /** Nothing is wrong, and nothing that was wrong still matters. */
  get over(): boolean {
    return this.#causes.size === 0 && !this.#open && this.#starts.length === 0 && this.#told.size === 0;
  }

  get lostSince(): number | undefined {
    return this.#causes.get(SIGHT)?.since;
  }

  /** Out of sight, and not yet announced as such. */
  get leaving(): boolean {
    return this.#causes.has(SIGHT) && !(this.#open?.announced && this.#told.has(SIGHT));
  }

  /** Announced as lost, and not yet as back. */
  get awaited(): boolean {
    return Boolean(this.#open?.announced && this.#open.lostOnly);
  }

  get returning(): boolean {
    return this.awaited && this.#clearSince !== undefined;
  }

  /** What was seen before sleep confirms nothing after it. */
  restartTimers(): void {
    this.#causes.clear();
    this.#clearSince = undefined;
  }

  /** `members` are the contexts on this server. Sets `change` and `dueAt`. */
  observe(members: readonly RankedCluster[], settings: NotificationSettings, now: number): void {
    this.change = undefined;
    this.dueAt = Infinity;
    this.#gatherCauses(members, now);
    const undecided = this.#undecided(members);
    this.#forgetSnoozed(members);
    this.#forgetOld(undecided && this.#open !== undefined, now);
    if (this.#causes.size > 0 || undecided) this.#clearSince = undefined;
    if (this.#causes.size > 0) this.#weighTrouble(settings.confirmSeconds * SECOND, now);
    else if (!undecided) this.#weighRecovery(members, settings.recoverSeconds * SECOND, now);
  }

  /** Records that `change` was announced. */
  tell(now: number): void {
    const { change } = this;
    this.change = undefined;
    if (!change || !this.#open) return;
    if (!change.level) {
      this.#open = undefined;
      return;
    }
    // The message speaks for all that is wrong by now, unless that is worse and still unconfirmed.
    const covered = COVERED[this.#told.has('critical') && change.level !== 'lost' ? 'critical' : change.level];
    for (const [key, { level, about }] of this.#causes) {
      if (covered.includes(level)) this.#told.set(key, { lastPresent: now, check: about?.check });
    }
    this.#flappingTold ||= change.kind === 'flapping';
    this.#open.lostOnly &&= change.level === 'lost';
    this.#open.announced ||= change.kind !== 'flapping';
  }

  #gatherCauses(members: readonly RankedCluster[], now: number): void {
    const before = this.#causes;
    this.#causes = new Map();
    const add = (level: ProblemLevel, ranked: RankedCluster, about?: KeyedFinding): void => {
      const key = about ? `${level} ${about.key}` : level;
      if (!this.#causes.has(key)) this.#causes.set(key, { level, ranked, about, since: before.get(key)?.since ?? now });
    };
    for (const ranked of members) {
      if (ranked.lost) add('lost', ranked);
      for (const about of ranked.findings) {
        const worst = about.finding.level;
        if (worst !== 'critical' && worst !== 'degraded') break;
        for (const level of COVERED[worst]) {
          add(level, ranked, about);
          add(level, ranked);
        }
      }
    }
  }

  /** A snoozed finding has not recovered, and is news again when its snooze ends. */
  #forgetSnoozed(members: readonly RankedCluster[]): void {
    for (const { finding } of members.flatMap(({ snoozes }) => snoozes)) {
      if (finding === undefined || !this.#told.delete(`degraded ${finding}`)) continue;
      this.#told.delete(`critical ${finding}`);
      if (this.#causes.size > 0) continue;
      this.#told.clear();
      this.#open = undefined;
      this.#starts.pop();
    }
  }

  #forgetOld(keepAll: boolean, now: number): void {
    for (const [key, told] of this.#told) {
      if (keepAll || this.#causes.has(key)) told.lastPresent = now;
      else if (now - told.lastPresent > FLAP_WINDOW_MS) this.#told.delete(key);
    }
    this.#starts = this.#starts.filter((at) => now - at <= FLAP_WINDOW_MS);
    if (this.#starts.length === 0) this.#flappingTold = false;
  }

  /** A check that failed has not recovered while it cannot look, or is back inside a grace period. */
  #undecided(members: readonly RankedCluster[]): boolean {
    const failed = new Set([...this.#told.values()].map(({ check }) => check));
    const visible = members.filter(({ cluster }) => cluster.status !== 'unknown');
    return (
      visible.length === 0 ||
      members.some(({ cluster, unused }) => isConnecting(cluster) && !unused) ||
      [...failed].some((id) => {
        const statuses = visible.map(({ cluster }) => cluster.checks.find((check) => check.id === id)?.status);
        return statuses.includes('progressing') || statuses.every((status) => status === 'unknown');
      })
    );
  }

  #reached(at: number, now: number): boolean {
    if (at > now) this.dueAt = Math.min(this.dueAt, at);
    return at <= now;
  }

  #weighTrouble(confirmMs: number, now: number): void {
    const confirmed = [...this.#causes].filter(([, { since }]) => this.#reached(since + confirmMs, now));
    if (confirmed.length === 0) return;
    if (!this.#open) {
      this.#open = { at: now, announced: false, lostOnly: true };
      this.#starts.push(now);
    }
    const { at: openedAt, announced } = this.#open;
    const muffled = this.#flappingTold && !announced;
    const news = confirmed.filter(([key]) => !this.#told.has(key) && (!muffled || key === 'critical'));

    if (!announced && !muffled && this.#starts.length >= FLAP_COUNT) this.#propose(confirmed, openedAt, 'flapping');
    else if (news[0]) this.#propose(news, news[0][1].since + confirmMs);
    else if (!announced && this.#reached(openedAt + RELAPSE_MS, now)) this.#propose(confirmed, openedAt + RELAPSE_MS);
  }

  #propose(news: [string, OpenProblem][], at: number, kind?: ChangeKind): void {
    const ofLevel = (among: Iterable<[string, OpenProblem]>, wanted: ProblemLevel): OpenProblem[] =>
      [...among].map(([, cause]) => cause).filter(({ level }) => level === wanted);
    const causes = WORST_FIRST.map((level) => ofLevel(news, level)).find(({ length }) => length > 0) ?? [];
    if (!causes[0]) return;
    const { level, ranked } = causes[0];
    const named = causes.some(({ about }) => about) ? causes : ofLevel(this.#causes, level);
    const findings = named.flatMap(({ about }) => about ?? []);
    this.change = { kind: kind ?? (level === 'lost' ? 'lost' : 'problem'), level, ranked, findings, at };
  }

  #weighRecovery(members: readonly RankedCluster[], recoverMs: number, now: number): void {
    const ranked = members.find(({ cluster }) => cluster.status !== 'unknown');
    if (!this.#open || !ranked) return;
    this.#clearSince ??= now;
    const at = this.#clearSince + recoverMs;
    if (!this.#reached(at, now)) return;
    if (this.#open.announced) {
      this.change = { kind: this.#open.lostOnly ? 'regained' : 'recovered', ranked, findings: [], at };
      return;
    }
    this.#open = undefined;
    // Trouble that was over while it was being held, as after each wake, is no incident to the user.
    if (this.#told.size === 0) this.#starts.pop();
  }
}
