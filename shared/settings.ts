import type { CheckId } from './health.ts';
import { listed } from './wording.ts';

export type MonitorMode = 'full' | 'reachability' | 'off';

export interface ExpectedResource {
  /** `resource.group`, such as `clusters.postgresql.cnpg.io`. */
  kind: string;
  namespace?: string;
  condition?: string;
}

export interface Expectations {
  nodes?: string[];
  controlPlane?: number | string[];
  groups?: Record<string, number>;
  apps?: string[];
  pods?: { namespace: string; selector: string }[];
  resources?: ExpectedResource[];
}

export interface ContextSettings {
  monitor: MonitorMode;
  alias?: string;
  pinned: boolean;
  production: boolean;
  quiet: boolean;
  ignore: CheckId[];
  namespaces: string[];
  expect: Expectations;
  machines?: { context?: string; namespace: string };
}

export interface NotificationSettings {
  enabled: boolean;
  confirmSeconds: number;
  recoverSeconds: number;
}

export interface Settings {
  kubeconfigs: string[];
  intervalSeconds: number;
  notifications: NotificationSettings;
  /** An Electron accelerator that opens the window from anywhere. */
  shortcut?: string;
  contexts: Record<string, ContextSettings>;
  /** For the contexts that have no entry in `contexts`, in place of the defaults. It never comes from the file. */
  otherContexts?: ContextSettings;
}

/** Sets one value in the settings file; without `value`, removes it so that the default applies. */
export interface SettingsEdit {
  path: string[];
  value?: unknown;
}

export const DEFAULT_CONTEXT_SETTINGS: ContextSettings = {
  monitor: 'full',
  pinned: false,
  production: false,
  quiet: false,
  ignore: [],
  namespaces: [],
  expect: {},
};

export const DEFAULT_SETTINGS: Settings = {
  kubeconfigs: [],
  intervalSeconds: 30,
  notifications: { enabled: true, confirmSeconds: 10, recoverSeconds: 30 },
  contexts: {},
};

/** For when the user's settings cannot be known: any context might be production, or one that must not be contacted. */
export const CAUTIOUS_SETTINGS: Settings = {
  ...DEFAULT_SETTINGS,
  otherContexts: { ...DEFAULT_CONTEXT_SETTINGS, monitor: 'off', production: true },
};

export function settingsFor(settings: Settings, context: string): ContextSettings {
  // A context may be called `constructor`.
  const own = Object.hasOwn(settings.contexts, context) ? settings.contexts[context] : undefined;
  return own ?? settings.otherContexts ?? DEFAULT_CONTEXT_SETTINGS;
}

/** The keys under `contexts` that name no context. Their settings do nothing, which a misspelt name would hide. */
export function unmatchedContextKeys(settings: Settings, contextIds: readonly string[]): string[] {
  const known = new Set(contextIds);
  return Object.keys(settings.contexts).filter((key) => !known.has(key));
}

export function unmatchedKeysWarning(settings: Settings, contextIds: readonly string[]): string | undefined {
  const keys = unmatchedContextKeys(settings, contextIds).map((key) => `"${key}"`);
  if (keys.length === 0) return undefined;
  const subject = keys.length === 1 ? 'a context with that name' : 'contexts with those names';
  return `The settings for ${listed(keys, 5)} have no effect, because no kubeconfig has ${subject}.`;
}
