import type { Level, Status } from './health.ts';

export type SnoozeLength = 'hour' | 'tomorrow' | 'level-change';

export interface SnoozeTarget {
  context: string;
  /** A finding's `id`; without it, the whole cluster. */
  finding?: string;
}

export interface Snooze extends SnoozeTarget {
  /** Without it, the snooze lasts until the level changes. */
  until?: number;
  /** Without `until`: the finding's level, or the cluster's status, when it was snoozed. */
  level?: Level | Status;
}

/** What the alerts keep across restarts. */
export interface AlertMemory {
  snoozes: Snooze[];
  paused: boolean;
  /** When each remote cluster could last be seen, to the hour. */
  seen: [context: string, at: number][];
}

export const EMPTY_ALERT_MEMORY: AlertMemory = { snoozes: [], paused: false, seen: [] };
