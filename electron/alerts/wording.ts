/** The words of a notification. */
import type { Alert } from '../../shared/alerts.ts';
import { isProblem } from '../../shared/health.ts';
import { duration } from '../../shared/time.ts';
import type { IconState, Route } from '../../shared/window.ts';
import { clipped, counted, grouped, listed, objectName, plainLine } from '../../shared/wording.ts';
import { ICON_ORDER, type KeyedFinding } from '../fleet/ranking.ts';
import { FLAP_COUNT, type Change, type ChangeKind } from './incident.ts';
import { FLAP_WINDOW_MS } from './problem-log.ts';

const MOST_LINES = 3;
const LONGEST_LINE = 160;
const LONGEST_NAME = 40;
const FLAPPING = `${FLAP_COUNT} incidents in ${duration(FLAP_WINDOW_MS)}. You will be notified again if it turns critical or stays broken.`;

export interface Announcement extends Change {
  /** Any context of its cluster is marked as production. */
  production: boolean;
}

type Text = [title: string, lines: string[]];

const isGood = ({ level }: Change): boolean => level === undefined;

function nameOf({ source, production }: Announcement): string {
  return clipped(source.label, LONGEST_NAME) + (production ? ' (production)' : '');
}

function body(lines: string[]): string {
  const shown =
    lines.length > MOST_LINES + 1
      ? [...lines.slice(0, MOST_LINES), `and ${grouped(lines.length - MOST_LINES)} more`]
      : lines;
  return shown.map((line) => clipped(plainLine(line), LONGEST_LINE)).join('\n');
}

function iconOf({ level, source }: Change): IconState {
  if (level !== 'unknown') return level ?? 'healthy';
  return source.rank === 'critical' ? 'critical' : 'unknown';
}

function findingLine({ finding }: KeyedFinding): string {
  const line = finding.message.includes(finding.name) ? finding.message : `${objectName(finding)}: ${finding.message}`;
  return finding.lastSeen === undefined ? line : `When last read: ${line}`;
}

/** How far the first finding's kind of problem has spread. The cluster's summary may be about something snoozed. */
function scaleLine({ findings: [first], source: { cluster, findings } }: Change): string[] {
  const alike = findings.filter(({ check, finding }) => check === first?.check && isProblem(finding.level));
  if (alike.length < 2) return [];
  if (cluster.nodes && first?.finding.reason === 'NodeNotReady') {
    const { ready, total } = cluster.nodes;
    return [`${grouped(total - ready)} of ${counted(total, 'node')} are not ready`];
  }
  const check = cluster.checks.find(({ id }) => id === first?.check);
  return check ? [`${check.title}: ${counted(alike.length, 'problem')}`] : [];
}

function causes(change: Change): string[] {
  const { findings, source } = change;
  if (findings.length > 0) return [...scaleLine(change), ...findings.map(findingLine)];
  const { connection, status, summary } = source.cluster;
  // The summary would name a problem that is snoozed.
  const snoozed = source.snoozes.length > 0 && status !== 'healthy' && status !== 'unknown';
  return [connection.message || (snoozed ? 'Its snoozed problems are not listed here' : summary)];
}

function single(change: Announcement): Text {
  const name = nameOf(change);
  switch (change.kind) {
    case 'problem':
      return [`${name} is ${iconOf(change)}`, causes(change)];
    case 'unknown': {
      const need = change.source.cluster.connection.signIn?.need;
      if (iconOf(change) === 'critical')
        return [`${name} is unreachable`, [...causes(change), 'Other clusters still answer.']];
      return [need ? `${name} needs ${need}` : `The status of ${name} is unknown`, causes(change)];
    }
    case 'flapping':
      return [`${name} is flapping`, [...causes(change).slice(0, 1), FLAPPING]];
    case 'recovered':
      return [`${name} has recovered`, causes(change)];
    case 'known':
      return [`The status of ${name} is known again`, causes(change)];
  }
}

function merged(changes: Announcement[]): Text {
  const all = (kind: ChangeKind): boolean => changes.every((change) => change.kind === kind);
  const clusters = counted(changes.length, 'cluster');
  const names = listed(changes.map(nameOf));
  if (all('known')) return [`The status of ${clusters} is known again`, [names]];
  if (all('recovered')) return [`${clusters} have recovered`, [names]];
  if (all('flapping')) return [`${clusters} are flapping`, [names, FLAPPING]];
  if (all('unknown')) {
    const connections = changes.map(({ source }) => source.cluster.connection);
    const [need, ...otherNeeds] = new Set(connections.map(({ signIn }) => signIn?.need));
    if (need && otherNeeds.length === 0) return [`${clusters} need ${need}`, [names]];
    const network = connections.every(({ state }) => state === 'unreachable');
    return [`The status of ${clusters} is unknown`, network ? [names, 'Check the network or the VPN.'] : [names]];
  }
  const bad = changes.filter((change) => !isGood(change)).length;
  return [
    bad > 0 ? `${counted(bad, 'cluster needs', 'clusters need')} attention` : `The status of ${clusters} has changed`,
    changes.map((change) => {
      const [title, [cause = '']] = single(change);
      return change.findings.length > 0 ? `${title}: ${cause}` : title;
    }),
  ];
}

export function alertFor(changes: [Announcement, ...Announcement[]]): Alert {
  const place = (change: Announcement): number => 2 * ICON_ORDER.indexOf(iconOf(change)) + Number(!change.production);
  const [worst] = changes.sort((a, b) => place(a) - place(b));
  const alone = changes.length === 1;
  const [title, lines] = alone ? single(worst) : merged(changes);
  const route: Route = alone
    ? { view: 'cluster', context: worst.source.cluster.context, check: worst.findings[0]?.check }
    : { view: 'fleet' };
  return { title: plainLine(title), body: body(lines), icon: iconOf(worst), route };
}
