/** The tray menu as data. On Linux it is the main interface, so it is complete without the window. */
import { PROMPT_TITLE, signInGroups, signInPrompts } from '../../shared/sign-ins.ts';
import { counted, grouped } from '../../shared/wording.ts';
import type { RankedCluster } from '../fleet/ranking.ts';
import { caption, clusterEntry, shortName, switchEntry } from './cluster-menu.ts';
import { entry, sections, type MenuEntry } from './menu-entry.ts';
import type { Situation } from './overview.ts';

/** With the fixed entries, this fits a small laptop's screen. */
const MOST_UNFOLDED = 12;
const PAGE_LENGTH = 25;
const MOST_COMMANDS = 3;
const OPEN_FLEET = { open: { view: 'fleet' } } as const;

function signInEntries(rankedClusters: readonly RankedCluster[]): MenuEntry[] {
  const clusters = rankedClusters.map(({ label, cluster: { connection } }) => ({ label, connection }));
  const prompts = signInPrompts(clusters).map((prompt) =>
    entry(PROMPT_TITLE, { items: sections(caption(prompt), [entry('Show in the window', { action: OPEN_FLEET })]) }),
  );
  const groups = signInGroups(clusters).map(({ group, need, labels, commands }) => {
    const unlisted = commands.length - MOST_COMMANDS;
    return entry(`${counted(labels.length, 'cluster needs', 'clusters need')} ${need}`, {
      items: sections(
        [
          ...commands.slice(0, MOST_COMMANDS).flatMap(caption),
          unlisted > 0 && entry(`and ${counted(unlisted, 'more command')}`, { action: OPEN_FLEET }),
        ],
        [
          entry('Connect', { action: { call: 'connect', payload: { group } } }),
          entry(commands.length > 1 ? 'Copy commands' : 'Copy command', {
            action: { call: 'copyText', payload: { text: commands.join('\n') } },
          }),
        ],
      ),
    });
  });
  return [...prompts, ...groups];
}

function folded(label: string, rankedClusters: RankedCluster[], now: number): MenuEntry | false {
  const entries = rankedClusters.map((ranked) => clusterEntry(ranked, now, true));
  const pages = Array.from({ length: Math.ceil(entries.length / PAGE_LENGTH) }, (_, page) => {
    const [from, to] = [page * PAGE_LENGTH, Math.min(entries.length, (page + 1) * PAGE_LENGTH)];
    const ends = [rankedClusters[from], rankedClusters[to - 1]].map((ranked) => shortName(ranked?.label ?? ''));
    return entry(ends.join(' … '), { items: entries.slice(from, to) });
  });
  return entries.length > 0 && entry(label, { items: pages.length > 1 ? pages : entries });
}

function clusterEntries(rankedClusters: readonly RankedCluster[], now: number): (MenuEntry | false)[] {
  const long = rankedClusters.length > MOST_UNFOLDED;
  const idle = rankedClusters.filter(({ unused }) => long && unused);
  const active = rankedClusters.filter(({ unused }) => !long || !unused);
  const kept = ({ cluster }: RankedCluster, index: number): boolean => index < MOST_UNFOLDED || cluster.current;
  const rest = active.filter((ranked, index) => !kept(ranked, index));
  const allHealthy = rest.every(({ cluster }) => cluster.status === 'healthy');
  return [
    ...active.filter(kept).map((ranked) => clusterEntry(ranked, now)),
    folded(`${grouped(rest.length)} more${allHealthy ? ', all healthy' : ''}`, rest, now),
    folded(`${grouped(idle.length)} not connected`, idle, now),
  ];
}

export function menuModel(situation: Situation, now: number): MenuEntry[] {
  const { rankedClusters, summary, demo, loaded, switched, warnings, kubeconfig, notificationsPaused } = situation;
  const previous = rankedClusters.find(({ cluster }) => cluster.context === switched?.from);
  const undo = { call: 'undoSwitch', payload: undefined } as const;
  const empty = loaded && rankedClusters.length === 0;

  return sections(
    [
      entry(summary, { action: OPEN_FLEET }),
      ...[...warnings, ...kubeconfig.problems].slice(0, 3).map((text) => entry(`⚠ ${text}`, { action: OPEN_FLEET })),
    ],
    signInEntries(rankedClusters),
    clusterEntries(rankedClusters, now),
    [
      previous && switchEntry(`Undo switch: back to ${shortName(previous.label)}`, previous, undo),
      entry('Open Masthead', { action: OPEN_FLEET }),
      !empty && entry('Re-check all', { action: { call: 'recheck', payload: {} } }),
      entry('Pause notifications', {
        checked: notificationsPaused,
        action: { call: 'pauseNotifications', payload: { paused: !notificationsPaused } },
      }),
      (demo || empty) &&
        entry(demo ? 'Leave the demo' : 'Try the demo', { action: { call: 'setDemo', payload: { enabled: !demo } } }),
    ],
    [
      entry('Settings…', { action: { open: { view: 'settings' } } }),
      entry('Quit Masthead', { action: { call: 'quit', payload: undefined } }),
    ],
  );
}
