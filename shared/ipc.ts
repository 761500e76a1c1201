/** Everything that passes between the window and the main process. */
import type { PresentState, WarningEvent } from './fleet.ts';
import type { Finding } from './health.ts';
import type { SettingsEdit } from './settings.ts';
import type { SnoozeLength, SnoozeTarget } from './snooze.ts';
import type { ClusterDetail, Overview, Preferences, Route } from './window.ts';

type Call<Payload, Result = undefined> = { payload: Payload; result: Result };
type OfCluster = { context: string };

export interface Calls {
  /** The window's first call: all that it needs to draw itself. */
  open: Call<undefined, { overview: Overview; preferences: Preferences; route: Route }>;
  /** Names the cluster on show, or none; `detail` events follow for it. */
  show: Call<{ context?: string }, ClusterDetail | undefined>;
  warningEvents: Call<OfCluster & { finding: Finding['id'] }, WarningEvent[]>;
  presentState: Call<OfCluster, PresentState>;
  /** The window asks first if the context is marked as production. */
  useContext: Call<OfCluster>;
  undoSwitch: Call<undefined>;
  /** Without a context, all of them. */
  recheck: Call<{ context?: string }>;
  /** Starting again brings back the `monitor` setting that the context had. */
  setMonitored: Call<OfCluster & { monitored: boolean }>;
  connect: Call<{ group: string }>;
  snooze: Call<SnoozeTarget & { length: SnoozeLength }>;
  unsnooze: Call<SnoozeTarget>;
  pauseNotifications: Call<{ paused: boolean }>;
  testNotification: Call<undefined>;
  editSettings: Call<{ edits: SettingsEdit[] }>;
  revealSettingsFile: Call<undefined>;
  /** Opens the system's picker; no result if cancelled. */
  chooseKubeconfig: Call<{ folder: boolean }, string | undefined>;
  setLaunchAtLogin: Call<{ enabled: boolean }>;
  setDemo: Call<{ enabled: boolean }>;
  copyText: Call<{ text: string }>;
  copyReport: Call<OfCluster>;
  copyDiagnostics: Call<undefined>;
  closeWindow: Call<undefined>;
  quit: Call<undefined>;
}

export interface Events {
  overview: Overview;
  detail: ClusterDetail;
  preferences: Preferences;
  navigate: Route;
}

/** Electron would put its own words before the message of an error that is thrown across. */
export type CallResult<Result> = { result: Result } | { error: string };

export const CALL_CHANNEL = 'masthead:call';
export const EVENT_CHANNEL = 'masthead:event';

/** `window.masthead`. A call that fails rejects with an Error whose message is fit to show. */
export interface Bridge {
  call<Name extends keyof Calls>(name: Name, payload: Calls[Name]['payload']): Promise<Calls[Name]['result']>;
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void;
}
