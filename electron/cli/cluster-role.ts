import { clusterRole } from '../checks/engine/cluster-role.ts';
import { readSettings } from './inputs.ts';
import type { Flags } from './options.ts';
import { print } from './terminal.ts';

/** The settings are read for the kinds that `expect.resources` adds. */
export async function printClusterRole(flags: Flags): Promise<void> {
  print(clusterRole(Object.values((await readSettings(flags)).contexts)));
}
