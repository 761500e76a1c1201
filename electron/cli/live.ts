import { statSync } from 'node:fs';
import type { FleetState } from '../../shared/fleet.ts';
import type { Settings } from '../../shared/settings.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';
import { startLiveFleet } from '../fleet/live-fleet.ts';
import { chooseContexts, readKubeconfig } from './inputs.ts';
import type { Flags } from './options.ts';
import { complain } from './terminal.ts';

/** The app's own engine, on the contexts that the flags choose. */
export async function openFleet(flags: Flags, settings: Settings, once: boolean): Promise<FleetSource> {
  const kubeconfig = await readKubeconfig(flags, settings);
  const scope = {
    kubeconfig: flags.kubeconfig === undefined ? undefined : kubeconfig.locations.merged[0],
    contexts: chooseContexts(flags, kubeconfig),
    timeoutMs: flags.timeout,
    commandLine: { terminal: process.stdin.isTTY && process.stderr.isTTY },
    once,
  };
  const environment = Promise.resolve({ ...process.env });
  // A pipe, as from `<(…)`, can be read only once.
  const piped = kubeconfig.locations.merged.some((file) => statSync(file, { throwIfNoEntry: false })?.isFIFO());
  const fleet = startLiveFleet({
    settings,
    environment,
    report: complain,
    scope,
    fixed: once || piped ? kubeconfig : undefined,
  });
  passOnPrompts(fleet);
  return fleet;
}

/** A plugin that was not given the terminal may still be waiting for its device code to be entered. */
function passOnPrompts(fleet: FleetSource): void {
  const told = new Set<string>();
  fleet.subscribe(({ clusters }) => {
    for (const { reason, message } of clusters.map(({ connection }) => connection)) {
      if (reason !== 'PluginWaiting' || told.has(message)) continue;
      told.add(message);
      complain(message);
    }
  });
}

export function until(fleet: FleetSource, holds: (state: FleetState) => boolean): Promise<FleetState> {
  return new Promise((resolve) => {
    const look = (state: FleetState): void => {
      if (!state.loaded || !holds(state)) return;
      stop();
      resolve(state);
    };
    const stop = fleet.subscribe(look);
    look(fleet.state());
  });
}

export function firstVerdicts(fleet: FleetSource): Promise<FleetState> {
  return until(fleet, ({ clusters }) => clusters.every(({ connection }) => connection.state !== 'connecting'));
}
