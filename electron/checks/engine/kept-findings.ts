/** A finding ends only when it is seen to end. */
import { DAY, timestamp } from '../../../shared/time.ts';
import type { TrackedFinding } from './findings.ts';
import type { GraceTimer } from './grace-timer.ts';
import type { CheckRun } from './run-check.ts';

/** A permission that was taken away may never come back, and the finding would then stay for good. */
const KEPT_WHILE_FORBIDDEN = DAY;

/** Those of `earlier` that are not among `present` only because something that they rest on cannot be read now. */
export function keptFindings(
  earlier: readonly TrackedFinding[],
  present: readonly TrackedFinding[],
  runs: readonly CheckRun[],
  timer: GraceTimer,
): TrackedFinding[] {
  const gapsByCheck = new Map(runs.filter(({ gaps }) => gaps.length > 0).map(({ check, gaps }) => [check.id, gaps]));
  if (gapsByCheck.size === 0) return [];
  const ids = new Set(present.map(({ finding }) => finding.id));

  return earlier.flatMap((tracked) => {
    const { finding, checks, seenAt, seenDespite } = tracked;
    if (finding.level === 'notice' || ids.has(finding.id)) return [];
    const hiding = (gapsByCheck.get(checks[0] ?? '') ?? []).filter(
      ({ key, namespace, hidesNothing }) =>
        !hidesNothing &&
        !seenDespite.includes(key) &&
        (!namespace || !finding.namespace || namespace === finding.namespace),
    );
    if (hiding.length === 0) return [];
    if (hiding.every(({ cause }) => cause === 'forbidden') && !timer.within(seenAt, KEPT_WHILE_FORBIDDEN)) return [];
    return [{ ...tracked, finding: { ...finding, lastSeen: timestamp(seenAt) } }];
  });
}
