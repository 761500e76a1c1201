/** Turns the checks' symptoms into one finding a cause. */
import { severity, type CheckId, type Finding } from '../../../shared/health.ts';
import { kubectlCommand, shellLine, type KubectlTarget } from '../../../shared/shell.ts';
import { timestamp } from '../../../shared/time.ts';
import type { Symptom } from './check.ts';
import { byName, compareText } from '../phrases.ts';

/** These judge whatever pods there are. At the same level, a check with something particular to say goes first. */
const GENERAL_CHECKS: CheckId[] = ['system.pods', 'workloads'];

interface Sighting {
  check: CheckId;
  symptom: Symptom;
}

export interface Cause extends Sighting {
  /** Every sighting of the cause, the one that it is reported as first. */
  sightings: Sighting[];
}

function worstFirst(a: Sighting, b: Sighting): number {
  return a.symptom.level === b.symptom.level ? 0 : severity(b.symptom.level) - severity(a.symptom.level);
}

function mostTellingFirst(a: Sighting, b: Sighting): number {
  return worstFirst(a, b) || GENERAL_CHECKS.indexOf(a.check) - GENERAL_CHECKS.indexOf(b.check);
}

function inReadingOrder(a: Sighting, b: Sighting): number {
  const one = a.symptom.subject;
  const other = b.symptom.subject;
  return (
    worstFirst(a, b) ||
    compareText(one.namespace ?? '', other.namespace ?? '') ||
    byName(one, other) ||
    compareText(one.kind, other.kind)
  );
}

/** Each cause under the check that saw it at its worst; the worst causes first. */
export function causesOf(symptoms: ReadonlyMap<CheckId, readonly Symptom[]>): Cause[] {
  const groups = new Map<string, [Sighting, ...Sighting[]]>();
  for (const [check, seen] of symptoms) {
    for (const symptom of seen) {
      const { kind, namespace = '', name } = symptom.subject;
      const key = `${symptom.ownsPods ? '' : check}/${kind}/${namespace}/${name}`;
      const group = groups.get(key);
      if (group) group.push({ check, symptom });
      else groups.set(key, [{ check, symptom }]);
    }
  }
  return [...groups.values()]
    .map((sightings): Cause => {
      const [{ check, symptom }] = sightings.sort(mostTellingFirst);
      return { check, symptom, sightings };
    })
    .sort(inReadingOrder);
}

/** What each sighting adds. Two checks that judged the same pods would say the same thing twice. */
function messageOf({ symptom, sightings }: Cause): string {
  if (sightings.length === 1) return symptom.message;
  return [...new Set(sightings.map((it) => it.symptom.message))].join('. ');
}

export function findingWriter(target: KubectlTarget): (cause: Cause) => Finding {
  const kubectl = kubectlCommand(target);
  return (cause) => {
    const { level, subject, reason, look, kubectl: elsewhere } = cause.symptom;
    const since = cause.sightings.find(({ symptom }) => symptom.since !== undefined)?.symptom.since;
    return {
      level,
      kind: subject.kind,
      ...(subject.namespace ? { namespace: subject.namespace } : undefined),
      name: subject.name,
      reason,
      message: messageOf(cause),
      ...(since === undefined ? undefined : { since: timestamp(since) }),
      command: elsewhere ? kubectlCommand(elsewhere, ...look) : `${kubectl} ${shellLine(look)}`,
    };
  };
}
