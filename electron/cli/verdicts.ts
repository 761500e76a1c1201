import type { NodeRow } from '../../shared/health.ts';
import { InputError } from '../../shared/input-error.ts';
import { settingsFor, type Settings } from '../../shared/settings.ts';
import type { Judged } from './exit-code.ts';
import { readSettings } from './inputs.ts';
import type { Flags } from './options.ts';
import { complain } from './terminal.ts';

export interface Verdicts {
  clusters: readonly Judged[];
  nodes: (context: string) => NodeRow[];
  /** `--all` could not cover everything, because a kubeconfig file is broken. */
  incomplete: boolean;
  /** `--wait` ran out of time. */
  gaveUp?: boolean;
}

async function fromDump(sources: string[], { context: names = [], at }: Flags, settings: Settings): Promise<Verdicts> {
  if (names.length > 1) throw new InputError('A dump is one cluster, so --from takes at most one --context.');
  const [{ observeDump }, { judge }, { nodeRows }] = await Promise.all([
    import('../dump/observe-dump.ts'),
    import('../checks/engine/judge.ts'),
    import('../checks/inventory.ts'),
  ]);
  const context = names[0] ?? 'dump';
  // Saved objects are judged in full, however the live cluster of that name is monitored.
  const own = { ...settingsFor(settings, context), monitor: 'full' as const };
  const observation = await observeDump(sources, { settings: own, context: names[0], at, note: complain });
  const { verdict, unread } = judge(observation);
  const cluster = { context, current: false, connection: observation.connection, ...verdict, unread };
  return { clusters: [cluster], nodes: () => nodeRows(observation), incomplete: false };
}

async function fromClusters(flags: Flags, settings: Settings): Promise<Verdicts> {
  if (flags.at !== undefined)
    throw new InputError("--at goes with --from: a live cluster is judged at its server's time.");
  const { firstVerdicts, openFleet } = await import('./live.ts');
  const { wait } = flags;
  const fleet = await openFleet(
    flags,
    wait === undefined ? settings : { ...settings, intervalSeconds: 1 },
    wait === undefined,
  );
  const gaveUp = wait !== undefined && !(await (await import('./wait.ts')).waitUntilHealthy(fleet, settings, wait));
  const { clusters, kubeconfig } = wait === undefined ? await firstVerdicts(fleet) : fleet.state();
  return {
    clusters,
    gaveUp,
    nodes: (context) => fleet.nodes(context),
    incomplete: Boolean(flags.all) && kubeconfig.problems.length > 0,
  };
}

export async function obtainVerdicts(flags: Flags): Promise<Verdicts> {
  const settings = await readSettings(flags);
  return flags.from ? fromDump(flags.from, flags, settings) : fromClusters(flags, settings);
}
