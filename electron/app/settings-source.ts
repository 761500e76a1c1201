import type { SettingsStore } from '../settings/store.ts';

/** The settings file, or the demo's unsaved settings. */
export type SettingsSource = Readonly<Pick<SettingsStore, 'settings' | 'problem' | 'watch' | 'edit'>>;
