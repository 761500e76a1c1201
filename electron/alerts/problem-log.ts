import type { ProblemLevel, ProblemRecord } from '../../shared/alerts.ts';
import { HOUR, MINUTE } from '../../shared/time.ts';
import type { RankedCluster } from '../fleet/ranking.ts';
import { keyOf, fateOf, reporterOf, type ProblemFate, type Problem } from './problems.ts';

/** A problem that returns within this time is not a new one. */
export const FLAP_WINDOW_MS = 30 * MINUTE;
/** How long a context that has left the kubeconfig is waited for. */
const MISSING_CONTEXT_MS = HOUR;

interface Assessment {
  fate: ProblemFate;
  /** The context that saw it end. */
  seenBy?: RankedCluster;
}

/** The recent problems of one incident: which were announced, and which were seen to end. */
export class ProblemLog {
  readonly #records = new Map<string, ProblemRecord>();

  get records(): ProblemRecord[] {
    return [...this.#records.values()];
  }

  get empty(): boolean {
    return this.#records.size === 0;
  }

  add(records: readonly ProblemRecord[]): void {
    for (const record of records) if (!this.wasAnnounced(record)) this.#records.set(keyOf(record), record);
  }

  wasAnnounced(problem: Pick<Problem, 'id' | 'level'>): boolean {
    return this.#records.get(keyOf(problem))?.announced ?? false;
  }

  /** Whether any problem was, or any at this level. */
  anyAnnounced(level?: ProblemLevel): boolean {
    return this.records.some((record) => record.announced && (level === undefined || record.level === level));
  }

  forgetAnnouncements(): void {
    for (const record of this.#records.values()) record.announced = false;
  }

  markAnnounced(problems: readonly Problem[]): void {
    for (const problem of problems) {
      const record = this.#records.get(keyOf(problem));
      if (record) record.announced = true;
    }
  }

  /**
   * Gives the fate of the problems that are no longer present, taken together. When the last ones end they stay
   * open until `endAll`, so that a recovery counts only while it can still be seen.
   */
  update(present: readonly Problem[], contexts: readonly RankedCluster[], now: number): Assessment {
    for (const problem of present) this.#report(problem, now);
    const reported = new Set(present.map(keyOf));
    const absent: [ProblemRecord, Assessment][] = [];
    for (const [key, record] of this.#records) {
      if (record.ended && now - record.at > FLAP_WINDOW_MS) this.#records.delete(key);
      else if (!record.ended && !reported.has(key)) absent.push([record, this.#assess(record, contexts, now)]);
    }
    const first = (wanted: ProblemFate): Assessment | undefined => absent.find(([, { fate }]) => fate === wanted)?.[1];
    const whole = first('pending') ?? first('withdrawn') ?? first('ended') ?? { fate: 'withdrawn' };
    const recovering = present.length === 0 && whole.fate === 'ended';
    for (const [record, { fate }] of absent) {
      if (fate === 'withdrawn') this.#records.delete(keyOf(record));
      else if (fate === 'ended' && !recovering) this.#end(record, now);
    }
    return whole;
  }

  endAll(at: number): void {
    for (const record of this.records) if (!record.ended) this.#end(record, at);
  }

  #end(record: ProblemRecord, at: number): void {
    if (record.announced) Object.assign(record, { ended: true, at, reporters: [] });
    else this.#records.delete(keyOf(record));
  }

  #report(problem: Problem, now: number): void {
    const { id, level, about, source } = problem;
    const { reporters = [], announced = false } = this.#records.get(keyOf(problem)) ?? {};
    const index = reporters.findIndex(({ context }) => context === source.cluster.context);
    reporters[index < 0 ? reporters.length : index] = reporterOf(problem, reporters[index]);
    this.#records.set(keyOf(problem), {
      id,
      level,
      check: about?.check,
      reason: about?.finding.reason,
      reporters,
      announced,
      ended: false,
      at: now,
    });
  }

  /** One reporter that sees it end is enough. */
  #assess(record: ProblemRecord, contexts: readonly RankedCluster[], now: number): Assessment {
    const assessments = record.reporters.map((reporter): Assessment => {
      const source = contexts.find(({ cluster }) => cluster.context === reporter.context);
      if (!source) return { fate: now - record.at > MISSING_CONTEXT_MS ? 'withdrawn' : 'pending' };
      const fate = fateOf(record, reporter, source);
      if (fate !== 'withdrawn') record.at = now;
      return { fate, seenBy: source };
    });
    record.reporters = record.reporters.filter((_, index) => assessments[index]?.fate !== 'withdrawn');
    const first = (wanted: ProblemFate): Assessment | undefined => assessments.find(({ fate }) => fate === wanted);
    return first('ended') ?? first('pending') ?? { fate: 'withdrawn' };
  }
}
