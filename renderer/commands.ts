/** What the user can ask for. Buttons, menus, the switcher and the keys all draw on this. */
import { tick } from 'svelte';
import type { ClusterSummary } from '../shared/window.ts';
import { SNOOZE_LENGTHS, snoozeLengthWords, type Snooze, type SnoozeTarget } from '../shared/snooze.ts';
import { clipped, plainLine } from '../shared/wording.ts';
import { SHORTCUTS, type Shortcut } from './keyboard/shortcuts.ts';
import type { IconName } from './parts/icons.ts';
import { ui, TABS, type Tab } from './ui-state.svelte.ts';

export interface Command {
  title: string;
  icon: IconName;
  keys?: string;
  run: () => void;
}

function withShortcut(
  shortcut: Shortcut,
  icon: IconName,
  run: () => void,
  title: string = SHORTCUTS[shortcut].title,
): Command {
  return { title, icon, keys: SHORTCUTS[shortcut].keys, run };
}

/** Every way of pointing kubectl at a cluster comes through here, so that production is always asked about. */
function switchTo(context: string, call: (done: string) => void): void {
  const cluster = ui.cluster(context);
  const label = clipped(plainLine(cluster?.label ?? context), 200);
  const proceed = (): void => call(`${ui.overview.demo ? 'The demo' : 'kubectl'} now uses ${label}`);
  const text = `kubectl will use ${label} in every open terminal.`;
  if (cluster?.settings.production)
    ui.confirm({ title: 'Switch to a production cluster?', text, verb: 'Switch context', proceed });
  else proceed();
}

/** Nothing for the context that is current already. */
export function useCommand({ context, current, exportLine }: ClusterSummary): Command | undefined {
  if (exportLine !== undefined) {
    const done = 'Copied. Paste it in a terminal to use this context there.';
    return withShortcut('use', 'terminal', () => ui.act('copyText', { text: exportLine }, done), 'Copy export line');
  }
  if (current) return undefined;
  return withShortcut('use', 'terminal', () => switchTo(context, (done) => ui.act('useContext', { context }, done)));
}

export function undoCommand(from: string): Command {
  return withShortcut('undo', 'undo', () => switchTo(from, (done) => ui.act('undoSwitch', undefined, done)));
}

export function recheckCommand({ context }: ClusterSummary): Command {
  return withShortcut('recheck', 'refresh', () => ui.act('recheck', { context }, 'Checking again'));
}

export function reportCommand({ context }: ClusterSummary): Command {
  return withShortcut('report', 'copy', () => ui.act('copyReport', { context }, 'Report copied as Markdown'));
}

export function snoozeCommands(target: SnoozeTarget, snoozes: readonly Snooze[]): Command[] {
  if (snoozes.some(({ finding }) => finding === target.finding)) {
    return [{ title: 'End snooze', icon: 'bell', run: () => ui.act('unsnooze', target) }];
  }
  return SNOOZE_LENGTHS.map((length) => ({
    title: `Snooze ${snoozeLengthWords(length, target.finding)}`,
    icon: 'moon',
    run: () => ui.act('snooze', { ...target, length }),
  }));
}

export function monitorCommand({ context, settings }: ClusterSummary): Command {
  const off = settings.monitor === 'off';
  return {
    title: off ? 'Start monitoring' : 'Stop monitoring',
    icon: off ? 'play' : 'pause',
    run: () => ui.act('setMonitored', { context, monitored: off }),
  };
}

export function moreCommands(cluster: ClusterSummary): Command[] {
  const { context, settings, snoozes } = cluster;
  const edits = [{ path: ['contexts', context, 'pinned'], value: !settings.pinned }];
  return [
    ...snoozeCommands({ context }, snoozes),
    withShortcut('pin', 'pin', () => ui.act('editSettings', { edits }), settings.pinned ? 'Unpin' : 'Pin'),
    monitorCommand(cluster),
    withShortcut('configure', 'settings', () => ui.go({ view: 'settings', context })),
  ];
}

const TAB_ICONS: Record<Tab, IconName> = { checks: 'check', nodes: 'list', timeline: 'clock' };

export async function showTab(context: string, tab: Tab): Promise<void> {
  ui.go({ view: 'cluster', context });
  ui.tab = tab;
  await tick();
  document.getElementById(`tab-${tab}`)?.focus();
}

export function clusterCommands(cluster: ClusterSummary): Command[] {
  const use = useCommand(cluster);
  const tabs = TABS.map((tab) => withShortcut(tab, TAB_ICONS[tab], () => void showTab(cluster.context, tab)));
  return [...(use ? [use] : []), recheckCommand(cluster), reportCommand(cluster), ...tabs, ...moreCommands(cluster)];
}

export const OPEN_SWITCHER = withShortcut('switcher', 'search', () => (ui.overlay = { kind: 'switcher' }));
export const OPEN_SHORTCUTS = withShortcut('help', 'keyboard', () => (ui.overlay = { kind: 'shortcuts' }));
export const OPEN_SETTINGS = withShortcut('settings', 'settings', () => ui.go({ view: 'settings' }));
export const GO_BACK = withShortcut('back', 'back', () => ui.back(), 'Back');
export const RECHECK_ALL = withShortcut('recheckAll', 'refresh', () => ui.act('recheck', {}, 'Checking again'));
export const COPY_DIAGNOSTICS: Command = {
  title: 'Copy diagnostics',
  icon: 'copy',
  run: () => ui.act('copyDiagnostics', undefined, 'Diagnostics copied'),
};

export function closeWindow(): void {
  ui.act('closeWindow', undefined);
}

export function appCommands(): Command[] {
  const { notificationsPaused: paused, demo, switched } = ui.overview;
  return [
    ...(switched ? [undoCommand(switched.from)] : []),
    { title: 'All clusters', icon: 'list', run: () => ui.go({ view: 'fleet' }) },
    RECHECK_ALL,
    {
      title: paused ? 'Resume notifications' : 'Pause notifications',
      icon: paused ? 'bell' : 'quiet',
      run: () => ui.act('pauseNotifications', { paused: !paused }),
    },
    OPEN_SETTINGS,
    OPEN_SHORTCUTS,
    {
      title: demo ? 'Leave the demo' : 'Try the demo',
      icon: 'play',
      run: () => setDemo(!demo),
    },
    COPY_DIAGNOSTICS,
    withShortcut('close', 'close', closeWindow),
    { title: 'Quit Masthead', icon: 'power', run: () => ui.act('quit', undefined) },
  ];
}

export function setDemo(enabled: boolean): void {
  ui.go({ view: 'fleet' });
  ui.act('setDemo', { enabled });
}
