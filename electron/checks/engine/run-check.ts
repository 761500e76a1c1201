import { messageOf } from '../../../shared/wording.ts';
import type { Gap } from '../../objects/gap.ts';
import { supersetsOf } from '../../objects/kind.ts';
import { withReads, type CheckContext, type Read } from './check-context.ts';
import type { Check, Outcome } from './check.ts';
import { declaredBy, gapOf, readName, type PlannedCheck } from './plan.ts';

export const CHECK_FAILED = 'Masthead has a bug in this check';

/** One reason why a check could not see all that it needs. */
export interface CheckGap extends Gap {
  /** The same for as long as the same thing cannot be seen. */
  key: string;
  namespace?: string;
  /** Everything was read, so a finding that is missing has ended. */
  hidesNothing?: true;
}

export interface CheckRun extends Omit<Outcome, 'unknown' | 'absent'> {
  check: Check;
  gaps: CheckGap[];
}

export function notRun(check: Check, gap: CheckGap): CheckRun {
  return { check, summary: gap.message, gaps: [gap] };
}

function gapsIn(cluster: CheckContext, reads: Read[]): CheckGap[] {
  return reads.flatMap((read) => {
    const gap = gapOf(cluster, read);
    return gap ? [{ ...gap, key: readName(read), namespace: read.namespace }] : [];
  });
}

/** Objects that nobody asked the cluster for would look like objects that it does not have. */
function verifyReads(planned: PlannedCheck, reads: Read[]): void {
  const declared = new Set(declaredBy(planned).map(readName));
  const stray = reads.find((read) => !supersetsOf(read).some((wider) => declared.has(readName(wider))));
  if (stray) throw new Error(`it read ${readName(stray)}, which it does not declare`);
}

function runRule(planned: PlannedCheck, cluster: CheckContext): Outcome {
  const { check, failure, readToPlan } = planned;
  if (failure !== undefined) throw new Error(failure);
  const { value: outcome, reads } = withReads(cluster, () => check.run(cluster));
  verifyReads(planned, [...readToPlan, ...reads]);
  const stray = outcome.symptoms?.find(({ reason }) => !check.reasons.includes(reason));
  if (stray) throw new Error(`it gave the reason ${stray.reason}, which it does not declare`);
  return outcome;
}

export function runCheck(planned: PlannedCheck, cluster: CheckContext): CheckRun {
  const { check, skipped } = planned;
  if (skipped !== undefined) return { check, summary: skipped, skipped: true, gaps: [] };
  const required = gapsIn(cluster, planned.requires);
  const gaps = [...required, ...gapsIn(cluster, planned.reads)];
  if (required[0]) return { check, summary: required[0].message, gaps };
  try {
    const { unknown, absent, ...outcome } = runRule(planned, cluster);
    if (unknown !== undefined) gaps.unshift({ key: 'rule', cause: 'omitted', message: unknown });
    if (absent !== undefined) gaps.unshift({ key: 'absent', cause: 'omitted', message: absent, hidesNothing: true });
    return { ...outcome, check, gaps };
  } catch (error) {
    return notRun(check, { key: 'failure', cause: 'stale', message: `${CHECK_FAILED}: ${messageOf(error)}` });
  }
}
