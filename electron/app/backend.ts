/** What the app runs on: the user's clusters and files, or the demo, which touches none of them. */
import path from 'node:path';
import type { MemoryStore } from '../alerts/alert-runner.ts';
import { openAlertMemory } from '../alerts/memory-file.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';
import { openLastKnown } from '../fleet/last-known-file.ts';
import { HistoryFiles } from '../history/files.ts';
import { History } from '../history/history.ts';
import { SettingsStore } from '../settings/store.ts';
import { systemClock } from '../system/clock.ts';
import type { Paths } from '../system/paths.ts';
import { openMonitorModes, type MonitorModes } from './monitor-switch.ts';
import type { SettingsSource } from './settings-source.ts';

export interface Backend {
  fleet: FleetSource;
  store: SettingsSource;
  alertMemory: MemoryStore;
  monitorModes: MonitorModes;
  history: History;
}

export async function liveBackend(paths: Paths, report: (problem: string) => void): Promise<Backend> {
  const { loginEnvironment } = await import('../system/login-environment.ts');
  const environment = loginEnvironment();
  const [{ startLiveFleet }, store] = await Promise.all([
    import('../fleet/live-fleet.ts'),
    SettingsStore.open(paths.settings),
  ]);
  const lastKnown = openLastKnown(paths.data, systemClock, report);
  return {
    store,
    history: History.open(new HistoryFiles(path.join(paths.data, 'history'), report)),
    alertMemory: openAlertMemory(paths.data, report),
    monitorModes: openMonitorModes(paths.data, report),
    fleet: startLiveFleet({ settings: store.settings, environment, report, lastKnown }),
  };
}
