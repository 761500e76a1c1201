/** Turns the checks' symptoms into one finding for each cause. */
import { findingId, severity, type CheckId, type Finding, type ObjectRef } from '../../../shared/health.ts';
import { kubectlCommand, shellLine } from '../../../shared/shell.ts';
import { timestamp } from '../../../shared/time.ts';
import { byName, compareText } from '../phrases.ts';
import type { CheckContext } from './check-context.ts';
import type { Check, Symptom } from './check.ts';
import type { CheckRun } from './run-check.ts';

/** Enough to show what the rest are like. */
const MOST_EVIDENCE = 20;

interface Report {
  check: Check;
  symptom: Symptom;
}

/** A finding, with what the engine needs to sum it up and to keep it while its objects cannot be read. */
export interface TrackedFinding {
  finding: Finding;
  /** The check that it is listed under, and then any others that saw it. */
  checks: CheckId[];
  headline: string;
  /** When it was last seen to hold, on the server's clock. */
  seenAt: number;
  /** The keys of the gaps that its check had then, and which it therefore does not rest on. */
  seenDespite: string[];
}

function mostTellingFirst(a: Report, b: Report): number {
  return (
    severity(b.symptom.level) - severity(a.symptom.level) ||
    Number(a.check.general ?? false) - Number(b.check.general ?? false)
  );
}

export function worstFindingFirst({ finding: a }: TrackedFinding, { finding: b }: TrackedFinding): number {
  return (
    (a.level === b.level ? 0 : severity(b.level) - severity(a.level)) ||
    compareText(a.namespace ?? '', b.namespace ?? '') ||
    byName(a, b) ||
    compareText(a.id, b.id)
  );
}

function refTo({ kind, namespace, name }: ObjectRef, paired?: true): ObjectRef {
  return { kind, ...(namespace ? { namespace } : undefined), name, ...(paired && { paired }) };
}

function evidenceOf(symptoms: Symptom[]): ObjectRef[] {
  const refs = symptoms.flatMap(({ subject, evidence = [subject], paired }) =>
    evidence.slice(0, MOST_EVIDENCE).map((ref) => refTo(ref, paired)),
  );
  return refs.length < 2 ? refs : [...new Map(refs.map((ref) => [findingId(ref), ref])).values()];
}

/** Each cause is listed under the check that saw it at its worst. */
export function findingsOf(runs: readonly CheckRun[], { kubectl, paired, now }: CheckContext): TrackedFinding[] {
  const groups = new Map<string, [Report, ...Report[]]>();
  for (const { check, symptoms = [] } of runs) {
    for (const symptom of symptoms) {
      const id = findingId(symptom.subject, symptom.topic);
      const group = groups.get(id);
      if (group) group.push({ check, symptom });
      else groups.set(id, [{ check, symptom }]);
    }
  }
  const gapKeys = new Map(runs.map(({ check, gaps }) => [check, gaps.map(({ key }) => key)]));
  const [ownKubectl, pairedKubectl] = [kubectlCommand(kubectl), kubectlCommand(paired?.kubectl ?? kubectl)];

  return [...groups].map(([id, reports]): TrackedFinding => {
    const [{ check, symptom }] = reports.sort(mostTellingFirst);
    const symptoms = reports.map((report) => report.symptom);
    const since = symptoms.find((each) => each.since !== undefined)?.since;
    const finding = {
      id,
      level: symptom.level,
      ...refTo(symptom.subject),
      reason: symptom.reason,
      // Two checks that judged the same pods would say the same thing twice.
      message: [...new Set(symptoms.map(({ message }) => message))].join('. '),
      ...(since === undefined ? undefined : { since: timestamp(since) }),
      command: `${symptom.paired ? pairedKubectl : ownKubectl} ${shellLine(symptom.command)}`,
      evidence: evidenceOf(symptoms),
    };
    const checks = [...new Set(reports.map((report) => report.check.id))];
    return { finding, checks, headline: symptom.headline, seenAt: now, seenDespite: gapKeys.get(check) ?? [] };
  });
}
