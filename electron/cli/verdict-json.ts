import type { Judged } from './exit-code.ts';

/** Only the public fields, in their documented order. */
export function reportOf({ context, current, status, partial, summary, connection, checks }: Judged): object {
  const { state, message, reason } = connection;
  return {
    context,
    current,
    status,
    partial,
    summary,
    connection: { state, message, reason },
    checks: checks.map(({ title, findings, ...check }) => ({
      ...check,
      findings: findings.map(({ id, evidence, down, ...finding }) => finding),
    })),
  };
}
