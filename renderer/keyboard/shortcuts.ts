import { MOD } from './accelerator.ts';

export const SHORTCUTS = {
  switcher: { keys: `${MOD}+K`, title: 'Go to a cluster or run a command' },
  filter: { keys: `${MOD}+F`, title: 'Filter the list' },
  back: { keys: 'Esc', title: 'Clear the filter, or go back' },
  settings: { keys: `${MOD}+,`, title: 'Settings' },
  recheckAll: { keys: `${MOD}+Shift+R`, title: 'Re-check all clusters' },
  // Not Z: one press too many while undoing typing would retarget every terminal.
  undo: { keys: `${MOD}+Shift+Enter`, title: 'Undo the context switch' },
  help: { keys: `${MOD}+/`, title: 'Keyboard shortcuts' },
  close: { keys: `${MOD}+W`, title: 'Close the window' },
  use: { keys: `${MOD}+Enter`, title: 'Use this context', ofCluster: true },
  recheck: { keys: `${MOD}+R`, title: 'Re-check', ofCluster: true },
  report: { keys: `${MOD}+Shift+C`, title: 'Copy report', ofCluster: true },
  pin: { keys: `${MOD}+P`, title: 'Pin or unpin', ofCluster: true },
  configure: { keys: `${MOD}+E`, title: 'Context settings', ofCluster: true },
  checks: { keys: `${MOD}+1`, title: 'Show checks', ofCluster: true },
  nodes: { keys: `${MOD}+2`, title: 'Show nodes', ofCluster: true },
  timeline: { keys: `${MOD}+3`, title: 'Show timeline', ofCluster: true },
} as const;

export type Shortcut = keyof typeof SHORTCUTS;
