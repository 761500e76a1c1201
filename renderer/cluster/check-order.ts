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
