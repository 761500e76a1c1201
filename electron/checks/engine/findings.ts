/** Turns the checks' symptoms into one finding for each cause. */
import { findingId, severity, type CheckId, type Finding, type ObjectRef } from '../../../shared/health.ts';
import { kubectlCommand, shellLine } from '../../../shared/shell.ts';
import { timestamp } from '../../../shared/time.ts';
import { byName, compareText } from '../phrases.ts';
import type { CheckContext } from './check-context.ts';
import type { Check, Symptom } from './check.ts';
import type { CheckRun } from './run-check.ts';

/** A finding refers to this many objects at most. */
const MOST_EVIDENCE = 20;

interface CheckSymptom {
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
  /** The reads that were already failing then. Their failure is no reason to keep it. */
  seenDespite: string[];
}

function mostTellingFirst(a: CheckSymptom, b: CheckSymptom): number {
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

interface Group {
  /** The symptoms of the finding's own subject. */
  own: [CheckSymptom, ...CheckSymptom[]];
  included: CheckSymptom[];
  /** The checks whose symptoms it explains. */
  explained: Set<Check>;
}

function groupByCause(reports: CheckSymptom[]): Map<string, Group> {
  const idOf = ({ symptom }: CheckSymptom): string => findingId(symptom.subject, symptom.topic);
  const causes = reports
    .filter(({ symptom }) => symptom.explains ?? symptom.includes)
    .sort((a, b) => compareText(idOf(a), idOf(b)));
  const includers = new Map(
    causes.flatMap((cause) => cause.symptom.includes?.map((ref) => [findingId(ref), cause] as const) ?? []),
  );
  const groups = new Map<string, Group>();
  // Causes go first, so that their groups are there for their effects.
  for (const report of new Set([...causes, ...reports])) {
    const id = idOf(report);
    const isCause = causes.includes(report);
    const includer = isCause ? undefined : includers.get(id);
    const cause = includer ?? (isCause ? undefined : causes.find(({ symptom }) => symptom.explains?.(report.symptom)));
    const group = groups.get(cause ? idOf(cause) : id);
    if (!group) groups.set(id, { own: [report], included: [], explained: new Set() });
    else if (includer) group.included.push(report);
    else if (cause) group.explained.add(report.check);
    else group.own.push(report);
  }
  return groups;
}

/** Each cause is listed under the check that saw it at its worst. */
export function findingsOf(runs: readonly CheckRun[], { kubectl, paired, now }: CheckContext): TrackedFinding[] {
  const groups = groupByCause(
    runs.flatMap(({ check, symptoms = [] }) => symptoms.map((symptom) => ({ check, symptom }))),
  );
  const gapKeys = new Map(runs.map(({ check, gaps }) => [check, gaps.map(({ key }) => key)]));
  const [ownKubectl, pairedKubectl] = [kubectlCommand(kubectl), kubectlCommand(paired?.kubectl ?? kubectl)];

  return [...groups].map(([id, { own, included, explained }]): TrackedFinding => {
    const [{ check, symptom }] = own.sort(mostTellingFirst);
    const reports = [
      ...own,
      ...included.sort((a, b) => mostTellingFirst(a, b) || byName(a.symptom.subject, b.symptom.subject)),
    ];
    const symptoms = reports.map((report) => report.symptom);
    const worse = included.find((report) => severity(report.symptom.level) > severity(symptom.level));
    const messages = [
      ...own.map((report) => report.symptom.message),
      ...included.map(({ symptom: { subject, message } }) => `${subject.kind} ${subject.name}: ${message}`),
    ];
    const since = symptoms.find((each) => each.since !== undefined)?.since;
    const finding = {
      id,
      level: (worse?.symptom ?? symptom).level,
      ...refTo(symptom.subject),
      reason: symptom.reason,
      // Two checks that judged the same pods would say the same thing twice.
      message: [...new Set(messages)].join('. '),
      ...(since === undefined ? undefined : { since: timestamp(since) }),
      command: `${symptom.paired ? pairedKubectl : ownKubectl} ${shellLine(symptom.command)}`,
      evidence: evidenceOf(symptoms),
      ...(symptoms.some(({ down }) => down) && { down: true as const }),
    };
    const checks = [...new Set([...reports.map((report) => report.check), ...explained])].map((each) => each.id);
    return { finding, checks, headline: symptom.headline, seenAt: now, seenDespite: gapKeys.get(check) ?? [] };
  });
}
