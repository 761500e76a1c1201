import { severity, statusWords, type CheckResult, type CheckStatus, type Finding } from '../../shared/health.ts';
import { counted, objectName } from '../../shared/wording.ts';
import type { Judged } from './exit-code.ts';
import { styled, type Style } from './terminal.ts';

const MOST_FINDINGS_SHOWN = 10;

const MARKS: Record<CheckStatus, [mark: string, style: Style]> = {
  healthy: ['✓', 'green'],
  progressing: ['…', 'blue'],
  degraded: ['▲', 'yellow'],
  critical: ['✗', 'red'],
  unknown: ['?', 'magenta'],
  skipped: ['-', 'dim'],
};

function headline({ context, status, partial, summary, connection }: Judged): string {
  const [mark, style] = MARKS[status];
  const word = statusWords({ status, connection });
  const note = partial && status !== 'unknown' ? ' (partial)' : '';
  return `${styled(style, mark)} ${styled('bold', context)}  ${styled(style, word + note)}  ${styled(undefined, summary)}`;
}

function findingLines({ level, kind, namespace, name, message, since, lastSeen, command }: Finding): string[] {
  const subject = objectName({ kind, namespace, name });
  const times = [since && `since ${since}`, lastSeen && `last seen ${lastSeen}`].filter(Boolean).join(', ');
  const when = times && styled('dim', ` (${times})`);
  const what = `      ${styled(level === 'notice' ? 'dim' : 'bold', subject)}: ${styled(undefined, message)}${when}`;
  return level === 'notice' ? [what] : [what, `        ${styled('cyan', command)}`];
}

function checkLines({ id, status, summary, findings }: CheckResult): string[] {
  const [mark, style] = MARKS[status];
  const more = findings.length - MOST_FINDINGS_SHOWN;
  return [
    `  ${styled(style, mark)} ${id.padEnd(25)} ${styled(status === 'skipped' ? 'dim' : undefined, summary)}`,
    ...findings.slice(0, MOST_FINDINGS_SHOWN).flatMap(findingLines),
    ...(more > 0 ? [styled('dim', `      and ${counted(more, 'more finding')}; -o json lists them all`)] : []),
  ];
}

/** `whole` adds the checks that pass or do not apply. */
export function verdictText(cluster: Judged, whole: boolean): string {
  // Unconnected, every check would only repeat the headline.
  const seen = cluster.connection.state === 'connected';
  const shown = cluster.checks.filter(({ status }) =>
    status === 'unknown' ? seen : (whole && seen) || severity(status) > severity('healthy'),
  );
  const worstFirst = shown.toSorted((one, other) => severity(other.status) - severity(one.status));
  return [headline(cluster), ...worstFirst.flatMap(checkLines)].join('\n');
}
