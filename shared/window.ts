/** What the window and the menu are shown. Times are milliseconds on this machine's clock. */
import type { ClusterState, KubeconfigState } from './fleet.ts';
import type { CheckId, CheckResult, Finding, NodeRow, Status } from './health.ts';
import type { Settings } from './settings.ts';
import type { Snooze } from './snooze.ts';

export type IconState = 'critical' | 'degraded' | 'unknown' | 'progressing' | 'healthy' | 'none';

/** A stretch of one status. Time that no span covers is a gap. */
export interface StatusSpan {
  from: number;
  to: number;
  status: Status;
}

/** Why history has no status for a stretch of time. */
export const GAP_REASONS = [
  'asleep',
  'quit',
  'killed',
  'frozen',
  'demo',
  'connecting',
  'not-monitored',
  'not-in-kubeconfig',
  'clock-changed',
  'not-saved',
  'not-recorded',
] as const;
export type GapReason = (typeof GAP_REASONS)[number];

export type PastFinding = Pick<Finding, 'id' | 'level' | 'kind' | 'namespace' | 'name' | 'reason' | 'message'>;

export interface PastStatus {
  status: Status;
  summary: string;
  /** A few of the degraded and critical findings. */
  findings: PastFinding[];
  /** How many more there were. */
  unlisted: number;
}

export type PastState = PastStatus | { status: 'gap'; reason: GapReason };

/** A stretch in which the status and its causes stayed the same, or a gap. */
export type TimelineEntry = PastState & { from: number; to: number };

export interface ClusterSummary extends Omit<ClusterState, 'checks'> {
  /** The alias, or the name with ARNs and GKE prefixes shortened; unique in the fleet. */
  label: string;
  /** Checks that are progressing or worse, worst first; the last known ones while the cluster is unknown. */
  failing: Pick<CheckResult, 'id' | 'title' | 'status' | 'summary'>[];
  /** Unknown, and neither pinned, production, current nor recently connected. */
  unused: boolean;
  /** The names of the objects that have findings, for the filter. */
  affected: string[];
  snoozes: Snooze[];
  /** The last 24 hours, oldest first. */
  strip: StatusSpan[];
}

export interface Overview {
  loaded: boolean;
  demo: boolean;
  icon: IconState;
  /** One line for the whole fleet. */
  summary: string;
  /** This machine has no network. */
  offline: boolean;
  /** Worst first. */
  clusters: ClusterSummary[];
  kubeconfig: KubeconfigState;
  notificationsPaused: boolean;
  /** The last switch made here, while it can be undone. */
  switched?: { from: string; to: string };
  /** Masthead's own problems: invalid settings, a damaged history file, an unexpected error. */
  warnings: string[];
}

export interface ClusterDetail {
  context: string;
  /** Without a connection, these are the last known checks, and `checksAsOf` says from when. */
  checks: CheckResult[];
  checksAsOf?: number;
  nodes: NodeRow[];
  /** Newest first, with no time left out. The first is still going on. */
  timeline: TimelineEntry[];
}

export interface Preferences {
  settings: Settings;
  file: string;
  /** Why the file is not in force; edits are refused until it is fixed. */
  problem?: string;
  /** Every check, for choosing which to ignore. */
  checks: Pick<CheckResult, 'id' | 'title'>[];
  launchAtLogin: boolean;
  /** Why the global shortcut could not be registered. */
  shortcutProblem?: string;
  version: string;
  platform: 'darwin' | 'win32' | 'linux';
}

export type Route =
  { view: 'fleet' } | { view: 'cluster'; context: string; check?: CheckId } | { view: 'settings'; context?: string };
