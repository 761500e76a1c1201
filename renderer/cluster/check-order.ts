import { severity, type CheckResult } from '../../shared/health.ts';

export interface CheckSections {
  failing: CheckResult[];
  unknown: CheckResult[];
  passing: CheckResult[];
  skipped: CheckResult[];
}

export function checkSections(checks: readonly CheckResult[]): CheckSections {
  const sections: CheckSections = { failing: [], unknown: [], passing: [], skipped: [] };
  for (const check of checks.toSorted((a, b) => severity(b.status) - severity(a.status))) {
    const { status } = check;
    sections[status === 'healthy' ? 'passing' : status === 'unknown' || status === 'skipped' ? status : 'failing'].push(
      check,
    );
  }
  return sections;
}

/** Checks that are unknown for the same reason become one row, so that the reason is given once. */
export function mergedByReason(checks: readonly CheckResult[]): (CheckResult & { members?: string[] })[] {
  return checks.flatMap((check) => {
    const same = checks.filter(({ summary, findings }) => summary === check.summary && findings.length === 0);
    if (same.length < 2 || !same.includes(check)) return [check];
    return same[0] === check
      ? [{ ...check, title: `${same.length} checks`, members: same.map(({ title }) => title) }]
      : [];
  });
}
