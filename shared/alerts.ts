import type { Snooze } from './snooze.ts';
import type { IconState, Route } from './window.ts';

/** Plain text: one line in the title, a few in the body. */
export interface Alert {
  title: string;
  body: string;
  icon: IconState;
  /** What a click opens. */
  route: Route;
}

export type ProblemLevel = 'critical' | 'degraded' | 'unknown';

/** A context that reported a problem, and so can see it end. */
export interface Reporter {
  context: string;
  /** A digest of the settings that decided what was checked, when it last read the problem. */
  scope: string;
  /** The context's own namespace, if the problem was in it. */
  namespace?: string;
  /** The wall time of that read. */
  readAt: number;
}

export interface ProblemRecord {
  /** One of a finding's `newsIds` or, at the level `unknown`, a context. */
  id: string;
  level: ProblemLevel;
  check?: string;
  reason?: string;
  reporters: Reporter[];
  announced: boolean;
  ended: boolean;
  /** When it ended or, until then, when one of its reporters was last in the kubeconfig. */
  at: number;
}

export interface OpenIncident {
  confirmedAt: number;
  /** The last notification. `repeats` counts those that came shortly before it. */
  announced?: { at: number; context: string; repeats: number };
}

export interface IncidentRecord {
  problems: ProblemRecord[];
  open?: OpenIncident;
  /** When each recent incident was confirmed. */
  starts: number[];
  flappingAnnounced: boolean;
}

/** The times in the records are on the planner's own clock, which read `now` at the wall time `savedAt`. */
export interface SavedIncidents {
  savedAt: number;
  now: number;
  records: [key: string, record: IncidentRecord][];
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
