/** The tray menu as data. On Linux it is the main interface, so it is complete without the window. */
import { PROMPT_TITLE, signInGroups, signInPrompts } from '../../shared/sign-ins.ts';
import { counted, grouped } from '../../shared/wording.ts';
import type { RankedCluster } from '../fleet/ranking.ts';
import { caption, clusterEntry, shortName, switchEntry } from './cluster-menu.ts';
import type { FleetView } from './fleet-view.ts';
import { entry, sections, shortened, type MenuEntry } from './menu-entry.ts';
import { categoryOf, UNUSED } from './summary-line.ts';

/** With the fixed entries, this fits a small laptop's screen. */
const MOST_UNFOLDED = 12;
const PAGE_LENGTH = 25;
const MOST_COMMANDS = 3;
const MOST_WARNINGS = 3;
const LONGEST_WARNING = 64;
const OPEN_FLEET = { open: { view: 'fleet' } } as const;
const OPEN_SETTINGS = { open: { view: 'settings' } } as const;

/** A short line whose submenu holds the whole message. */
function messageEntry(title: string, message: string): MenuEntry {
  return entry(title, { items: sections(caption(message), [entry('Show in the window', { action: OPEN_FLEET })]) });
}

function signInEntries(clusters: readonly RankedCluster[]): MenuEntry[] {
  const connections = clusters.map(({ label, cluster: { connection } }) => ({ label, connection }));
  const prompts = signInPrompts(connections).map((prompt) => messageEntry(PROMPT_TITLE, prompt));
  const groups = signInGroups(connections).map(({ group, need, labels, commands }) => {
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

function folded(label: string, clusters: RankedCluster[], now: number): MenuEntry | false {
  const entries = clusters.map((each) => clusterEntry(each, now, true));
  const pages = Array.from({ length: Math.ceil(entries.length / PAGE_LENGTH) }, (_, page) => {
    const [from, to] = [page * PAGE_LENGTH, Math.min(entries.length, (page + 1) * PAGE_LENGTH)];
    const ends = [clusters[from], clusters[to - 1]].map((each) => shortName(each?.label ?? ''));
    return entry(ends.join(' … '), { items: entries.slice(from, to) });
  });
  return entries.length > 0 && entry(label, { items: pages.length > 1 ? pages : entries });
}

function clusterEntries(clusters: readonly RankedCluster[], now: number): (MenuEntry | false)[] {
  const foldable = clusters.length > MOST_UNFOLDED ? clusters.filter(({ cluster }) => !cluster.current) : [];
  const unused = foldable.filter((each) => categoryOf(each) === UNUSED);
  const notMonitored = foldable.filter((each) => categoryOf(each) === 'not monitored');
  const idle = new Set([...unused, ...notMonitored]);
  const active = clusters.filter((each) => !idle.has(each));
  const unfolded = ({ cluster }: RankedCluster, index: number): boolean => index < MOST_UNFOLDED || cluster.current;
  const rest = active.filter((each, index) => !unfolded(each, index));
  const allHealthy = rest.every((each) => categoryOf(each) === 'healthy');
  return [
    ...active.filter(unfolded).map((each) => clusterEntry(each, now)),
    folded(`${grouped(rest.length)} more${allHealthy ? ', all healthy' : ''}`, rest, now),
    folded(`${grouped(unused.length)} unknown, not used lately`, unused, now),
    folded(`${grouped(notMonitored.length)} not monitored`, notMonitored, now),
  ];
}

function warningEntries(warnings: readonly string[]): (MenuEntry | false)[] {
  const unlisted = warnings.length - MOST_WARNINGS;
  return [
    ...warnings.slice(0, MOST_WARNINGS).map((text) => messageEntry(`⚠ ${shortened(text, LONGEST_WARNING)}`, text)),
    unlisted > 0 && entry(`and ${counted(unlisted, 'more warning')}`, { action: OPEN_FLEET }),
  ];
}

function notificationsEntry({ settings, notificationsPaused: paused }: FleetView): MenuEntry {
  if (!settings.notifications.enabled) return entry('Notifications are off in Settings…', { action: OPEN_SETTINGS });
  return entry('Pause notifications', {
    checked: paused,
    action: { call: 'pauseNotifications', payload: { paused: !paused } },
  });
}

export function menuModel(view: FleetView, now: number): MenuEntry[] {
  const { clusters, summary, demo, loaded, switched, warnings, kubeconfig } = view;
  const previous = clusters.find(({ cluster }) => cluster.context === switched?.from);
  const undo = { call: 'undoSwitch', payload: undefined } as const;
  const empty = loaded && clusters.length === 0;

  return sections(
    [entry(summary, { action: OPEN_FLEET }), ...warningEntries([...warnings, ...kubeconfig.problems])],
    signInEntries(clusters),
    clusterEntries(clusters, now),
    [
      previous && switchEntry(`Undo switch: back to ${shortName(previous.label)}`, previous, undo),
      entry('Open Masthead', { action: OPEN_FLEET }),
      !empty && entry('Re-check all', { action: { call: 'recheck', payload: {} } }),
      notificationsEntry(view),
      (demo || empty) &&
        entry(demo ? 'Leave the demo' : 'Try the demo', { action: { call: 'setDemo', payload: { enabled: !demo } } }),
    ],
    [
      entry('Settings…', { action: OPEN_SETTINGS }),
      entry('Quit Masthead', { action: { call: 'quit', payload: undefined } }),
    ],
  );
}
