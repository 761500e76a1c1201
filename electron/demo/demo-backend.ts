import { EMPTY_ALERT_MEMORY } from '../../shared/alerts.ts';
import type { Settings, SettingsEdit } from '../../shared/settings.ts';
import { unsavedMemory } from '../alerts/alert-runner.ts';
import type { Backend } from '../app/backend.ts';
import { unsavedMonitorModes } from '../app/monitor-switch.ts';
import type { SettingsSource } from '../app/settings-source.ts';
import { History } from '../history/history.ts';
import { SettingsStore } from '../settings/store.ts';
import { editSettings, parseSettings } from '../settings/text.ts';
import type { Paths } from '../system/paths.ts';
import { DEMO_CONTEXTS, startDemoFleet } from './demo-fleet.ts';
import { sampleDay } from './demo-history.ts';

/** Settings that can be tried out, and are gone with the demo. */
class UnsavedSettings implements SettingsSource {
  settings: Settings;
  readonly problem = undefined;
  #text: string;
  #changed: (() => void) | undefined;

  constructor({ intervalSeconds, notifications, shortcut }: Settings) {
    this.#text = JSON.stringify({ intervalSeconds, notifications, shortcut, contexts: DEMO_CONTEXTS });
    this.settings = parseSettings(this.#text, '');
  }

  watch(changed: () => void): () => void {
    this.#changed = changed;
    return () => (this.#changed = undefined);
  }

  edit(edits: SettingsEdit[]): Promise<void> {
    const text = editSettings(this.#text, edits);
    this.settings = parseSettings(text, 'The demo’s settings');
    this.#text = text;
    this.#changed?.();
    return Promise.resolve();
  }
}

export async function demoBackend(paths: Paths): Promise<Backend> {
  const store = new UnsavedSettings((await SettingsStore.open(paths.settings)).settings);
  const fleet = startDemoFleet(store.settings);
  const { clusters } = fleet.state();
  const seen = clusters.flatMap(({ context, lastSeen }): [string, number][] =>
    lastSeen ? [[context, lastSeen.at]] : [],
  );
  return {
    fleet,
    store,
    alertMemory: unsavedMemory({ ...EMPTY_ALERT_MEMORY, seen }),
    monitorModes: unsavedMonitorModes(),
    history: new History(sampleDay(clusters, Date.now())),
  };
}
