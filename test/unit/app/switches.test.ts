import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ContextSwitch } from '../../../electron/app/context-switch.ts';
import { openMonitorModes, rememberModes, setMonitored } from '../../../electron/app/monitor-switch.ts';
import { startLiveFleet } from '../../../electron/fleet/live-fleet.ts';
import { SettingsStore } from '../../../electron/settings/store.ts';
import { CAUTIOUS_SETTINGS, settingsFor } from '../../../shared/settings.ts';
import { folderWith } from '../../support/files.ts';
import { writeKubeconfig } from '../../support/kubeconfig.ts';

describe('switching context', () => {
  const NEVER_CONTACTED = { cluster: { server: 'https://127.0.0.1:1' }, user: { token: 'unused' } };

  async function start() {
    const kubeconfig = writeKubeconfig({ first: NEVER_CONTACTED, second: NEVER_CONTACTED });
    const environment = Promise.resolve({ ...process.env, KUBECONFIG: kubeconfig });
    const fleet = startLiveFleet({ settings: CAUTIOUS_SETTINGS, environment, report: expect.fail });
    onTestFinished(() => fleet.close());
    await expect.poll(() => fleet.state().loaded).toBe(true);
    const current = () => fleet.state().clusters.find((cluster) => cluster.current)?.context;
    return { kubeconfig, fleet, current, contextSwitch: new ContextSwitch(fleet, () => undefined) };
  }

  test('a double click on "Use this context" can still be undone', async () => {
    const { contextSwitch, current } = await start();
    await Promise.all([contextSwitch.use('second'), contextSwitch.use('second')]);
    expect(contextSwitch.undoable).toEqual({ from: 'first', to: 'second' });
    await contextSwitch.undo();
    expect([current(), contextSwitch.undoable]).toEqual(['first', undefined]);
  });

  test('undo is not offered for a context that has been deleted', async () => {
    const { contextSwitch, kubeconfig, fleet } = await start();
    await contextSwitch.use('second');
    writeFileSync(kubeconfig, readFileSync(writeKubeconfig({ second: NEVER_CONTACTED })));
    await expect.poll(() => fleet.state().clusters, { timeout: 30_000 }).toMatchObject([{ current: true }]);
    expect(contextSwitch.undoable).toBeUndefined();
    await expect(contextSwitch.undo()).rejects.toThrow('There is no switch to undo.');
  });
});

describe('stopping and starting monitoring', () => {
  const SETTINGS = 'contexts:\n  edge:\n    monitor: reachability # metered link\n';

  async function start(folder: string) {
    const store = await SettingsStore.open(path.join(folder, 'config.yaml'));
    const modes = openMonitorModes(folder, expect.fail);
    rememberModes(store, modes);
    onTestFinished(store.watch(() => rememberModes(store, modes)));
    return {
      store,
      set: (context: string, monitored: boolean) => setMonitored(store, modes, context, monitored),
      mode: (context: string) => settingsFor(store.settings, context).monitor,
    };
  }

  test('brings back each context’s own mode, after double clicks and a restart', async () => {
    const folder = folderWith({ 'config.yaml': SETTINGS });
    const first = await start(folder);
    await Promise.all(['edge', 'edge', 'prod'].map((context) => first.set(context, false)));
    expect(['edge', 'prod'].map(first.mode)).toEqual(['off', 'off']);
    const second = await start(folder);
    for (const context of ['edge', 'edge', 'prod']) await second.set(context, true);
    expect(['edge', 'prod'].map(second.mode)).toEqual(['reachability', 'full']);
    expect(readFileSync(second.store.file, 'utf8')).toContain(SETTINGS);
  });

  test('brings back the latest mode, however monitoring was turned off', async () => {
    const { store, set, mode } = await start(folderWith({ 'config.yaml': SETTINGS }));
    for (const latest of ['full', 'reachability']) {
      for (const value of [latest, 'off']) await store.edit([{ path: ['contexts', 'edge', 'monitor'], value }]);
      await set('edge', true);
      expect(mode('edge')).toBe(latest);
    }
  });

  test('forgets nothing during a run with invalid settings', async () => {
    const folder = folderWith({ 'config.yaml': SETTINGS });
    const first = await start(folder);
    await first.set('edge', false);
    const stopped = readFileSync(first.store.file);
    writeFileSync(first.store.file, 'contxts: {}');
    await expect((await start(folder)).set('edge', true)).rejects.toThrow('Not saved');
    writeFileSync(first.store.file, stopped);
    const third = await start(folder);
    await third.set('edge', true);
    expect(third.mode('edge')).toBe('reachability');
  });
});
