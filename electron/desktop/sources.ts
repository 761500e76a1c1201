/** What the app runs on: the user's clusters and files, or the demo, which touches none of them. */
import path from 'node:path';
import type { Settings, SettingsEdit } from '../../shared/settings.ts';
import type { MemoryStore } from '../alerts/alert-runner.ts';
import { openAlertMemory } from '../alerts/memory-file.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';
import { openLastKnown } from '../fleet/last-known-file.ts';
import { HistoryFiles } from '../history/files.ts';
import { History } from '../history/history.ts';
import { SettingsStore } from '../settings/store.ts';
import { systemClock } from '../system/clock.ts';
import type { Paths } from '../system/paths.ts';

export interface SettingsSource {
  readonly settings: Settings;
  readonly problem: string | undefined;
  watch(changed: () => void): () => void;
  edit(edits: SettingsEdit[]): Promise<void>;
}

export interface Sources {
  fleet: FleetSource;
  store: SettingsSource;
  memory: MemoryStore;
  history: History;
}

export async function liveSources(paths: Paths, report: (problem: string) => void): Promise<Sources> {
  const { loginEnvironment } = await import('../system/login-environment.ts');
  const environment = loginEnvironment();
  const [{ startLiveFleet }, store, history] = await Promise.all([
    import('../fleet/live-fleet.ts'),
    SettingsStore.open(paths.settings),
    History.open(new HistoryFiles(path.join(paths.data, 'history'), report), Date.now()),
  ]);
  const lastKnown = openLastKnown(paths.data, systemClock, report);
  const fleet = startLiveFleet({ settings: store.settings, environment, report, lastKnown });
  return { fleet, store, history, memory: openAlertMemory(paths.data, report) };
}
