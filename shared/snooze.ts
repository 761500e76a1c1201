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

/** A cluster has a status, and a finding has a level. */
export function snoozeLengthWords(length: SnoozeLength, finding?: string): string {
  if (length === 'level-change') return `until its ${finding === undefined ? 'status' : 'level'} changes`;
  return length === 'hour' ? 'for an hour' : 'until tomorrow';
}
