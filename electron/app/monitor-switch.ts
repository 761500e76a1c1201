/** "Stop monitoring" and "Start monitoring". `monitor: off` takes the place of the mode, so that is kept elsewhere. */
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { settingsFor } from '../../shared/settings.ts';
import { StoredRecord } from '../system/stored-record.ts';
import type { SettingsSource } from './settings-source.ts';

/** The contexts whose `monitor` is `reachability`, or was when it was last on. */
const schema = z.object({ version: z.literal(1), reachability: z.array(z.string()) });
type Stored = z.infer<typeof schema>;

export type MonitorModes = Pick<StoredRecord<Stored>, 'value' | 'save'>;

export function openMonitorModes(folder: string, report: (problem: string) => void): MonitorModes {
  return new StoredRecord(path.join(folder, 'monitor-modes.json'), schema, { version: 1, reachability: [] }, report);
}

export function unsavedMonitorModes(): MonitorModes {
  const modes = {
    value: { version: 1, reachability: [] } as Stored,
    save: (next: Stored) => void (modes.value = next),
  };
  return modes;
}

/** For every change of the settings, since monitoring is also turned off by hand and on the settings page. */
export function rememberModes({ settings, problem }: SettingsSource, modes: MonitorModes): void {
  if (problem) return;
  const known = modes.value.reachability;
  const reachability = Object.entries(settings.contexts)
    .filter(([context, { monitor }]) => monitor === 'reachability' || (monitor === 'off' && known.includes(context)))
    .map(([context]) => context);
  if (!isDeepStrictEqual(reachability, known)) modes.save({ version: 1, reachability });
}

export async function setMonitored(
  store: SettingsSource,
  modes: MonitorModes,
  context: string,
  monitored: boolean,
): Promise<void> {
  if (monitored === (settingsFor(store.settings, context).monitor !== 'off') && !store.problem) return;
  // Without a value the key is removed, and the default is `full`.
  const earlier = modes.value.reachability.includes(context) ? 'reachability' : undefined;
  await store.edit([{ path: ['contexts', context, 'monitor'], value: monitored ? earlier : 'off' }]);
}
