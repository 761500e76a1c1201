import type { SavedIncidents } from './alerts.ts';
import type { Level, Status } from './health.ts';

export const SNOOZE_LENGTHS = ['hour', 'tomorrow', 'level-change'] as const;
export type SnoozeLength = (typeof SNOOZE_LENGTHS)[number];

export interface SnoozeTarget {
  context: string;
  /** A finding's `id`; without it, the whole cluster. */
  finding?: string;
}

export interface Snooze extends SnoozeTarget {
  /** Once it is known, the snooze covers every context of this cluster. */
  clusterId?: string;
  /** Without it, the snooze lasts until the level changes. */
  until?: number;
  /** Without `until`: the finding's level, or the cluster's status, when it was snoozed. */
  level?: Level | Status;
  /** Without `until`: the `newsIds` of the findings as they were then or, at the level `unknown`, the unknown contexts. */
  covers?: string[];
}

/** What the alerts keep across restarts. */
export interface AlertMemory {
  snoozes: Snooze[];
  paused: boolean;
  /** When each remote cluster's status was last known, to the hour. */
  seen: [context: string, at: number][];
  /** Absent while there is no recent incident. */
  incidents?: SavedIncidents;
}

export const EMPTY_ALERT_MEMORY: AlertMemory = { snoozes: [], paused: false, seen: [] };

/** A cluster has a status, and a finding has a level. */
export function snoozeLengthWords(length: SnoozeLength, finding?: string): string {
  if (length === 'level-change') return `until its ${finding === undefined ? 'status' : 'level'} changes`;
  return length === 'hour' ? 'for an hour' : 'until tomorrow';
}
