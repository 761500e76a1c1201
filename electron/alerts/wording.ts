/** The words of a notification. */
import type { Alert } from '../../shared/alerts.ts';
import { duration } from '../../shared/time.ts';
import type { IconState, Route } from '../../shared/window.ts';
import { clipped, counted, grouped, listed, plainLine } from '../../shared/wording.ts';
import { FLAP_COUNT, FLAP_WINDOW_MS, type Change, type ChangeKind } from './incident.ts';
import { ICON_ORDER, type KeyedFinding } from '../fleet/ranking.ts';

const MOST_LINES = 3;
const LONGEST_LINE = 160;
const LONGEST_NAME = 40;
const FLAPPING = `${FLAP_COUNT} incidents in ${duration(FLAP_WINDOW_MS)}. No more alerts unless it gets worse or stays broken.`;

const nameOf = ({ ranked }: Change): string => clipped(ranked.label, LONGEST_NAME);
const isGood = ({ level }: Change): boolean => level === undefined;

function body(lines: string[]): string {
  const shown =
    lines.length > MOST_LINES + 1
      ? [...lines.slice(0, MOST_LINES), `and ${grouped(lines.length - MOST_LINES)} more`]
      : lines;
  return shown.map((line) => clipped(plainLine(line), LONGEST_LINE)).join('\n');
}

function iconOf(change: Change): IconState {
  if (change.level !== 'lost') return change.level ?? 'healthy';
  return change.ranked.rank === 'critical' ? 'critical' : 'unknown';
}

function findingLine({ finding: { kind, namespace, name, message } }: KeyedFinding): string {
  return message.includes(name) ? message : `${kind} ${namespace ? `${namespace}/` : ''}${name}: ${message}`;
}

function causes({ findings, ranked: { cluster } }: Change): string[] {
  return findings.length > 0 ? findings.map(findingLine) : [cluster.connection.message || cluster.summary];
}

function single(change: Change): [title: string, lines: string[]] {
  const name = nameOf(change);
  switch (change.kind) {
    case 'problem':
      return [`${name} is ${iconOf(change)}`, causes(change)];
    case 'lost': {
      const need = change.ranked.cluster.connection.signIn?.need;
      if (iconOf(change) === 'critical')
        return [`${name} is unreachable`, [...causes(change), 'Other clusters still answer.']];
      return [need ? `${name} needs ${need}` : `Lost sight of ${name}`, causes(change)];
    }
    case 'flapping':
      return [`${name} is flapping`, [...causes(change).slice(0, 1), FLAPPING]];
    case 'recovered':
      return [`${name} has recovered`, causes(change)];
    case 'regained':
      return [`${name} is back in sight`, causes(change)];
  }
}

function merged(changes: Change[]): [title: string, lines: string[]] {
  const all = (kind: ChangeKind): boolean => changes.every((change) => change.kind === kind);
  const clusters = counted(changes.length, 'cluster');
  const names = listed(changes.map(nameOf));
  if (all('regained')) return [`${clusters} are back in sight`, [names]];
  if (changes.every(isGood)) return [`${clusters} have recovered`, [names]];
  if (all('flapping')) return [`${clusters} are flapping`, [names, FLAPPING]];
  if (all('lost')) {
    const connections = changes.map(({ ranked }) => ranked.cluster.connection);
    const [need, ...otherNeeds] = new Set(connections.map(({ signIn }) => signIn?.need));
    if (need && otherNeeds.length === 0) return [`${clusters} need ${need}`, [names]];
    const network = connections.every(({ state }) => state === 'unreachable');
    return [`Lost sight of ${clusters}`, network ? [names, 'Check the network or the VPN.'] : [names]];
  }
  const troubled = changes.filter((change) => !isGood(change)).length;
  return [
    `${counted(troubled, 'cluster needs', 'clusters need')} attention`,
    changes.map((change) => {
      const [title] = single(change);
      return change.findings.length > 0 ? `${title}: ${change.ranked.cluster.summary}` : title;
    }),
  ];
}

export function alertFor(changes: [Change, ...Change[]]): Alert {
  const [worst] = changes.sort((a, b) => ICON_ORDER.indexOf(iconOf(a)) - ICON_ORDER.indexOf(iconOf(b)));
  const alone = changes.length === 1;
  const [title, lines] = alone ? single(worst) : merged(changes);
  const route: Route = alone
    ? { view: 'cluster', context: worst.ranked.cluster.context, check: worst.findings[0]?.check }
    : { view: 'fleet' };
  return { title: plainLine(title), body: body(lines), icon: iconOf(worst), route };
}
