import type { FleetState } from '../../shared/fleet.ts';
import { unmatchedKeysWarning, type Settings } from '../../shared/settings.ts';
import type { Overview } from '../../shared/window.ts';
import { iconState, worstFirst, type RankedCluster } from '../fleet/ranking.ts';
import { summaryLine } from './summary-line.ts';

/** All that the menu, the window and the diagnostics are made from. */
export interface FleetView extends Omit<Overview, 'clusters'> {
  /** Worst first. */
  clusters: RankedCluster[];
  settings: Settings;
}

interface Inputs extends Pick<FleetView, 'settings' | 'notificationsPaused' | 'switched' | 'warnings'> {
  fleet: FleetState;
  clusters: readonly RankedCluster[];
  settingsProblem?: string;
  hasNetwork: boolean;
}

/** While a kubeconfig is unread, any key may be for one of its contexts. */
function unmatchedWarning({ loaded, kubeconfig, clusters }: FleetState, settings: Settings): string | undefined {
  if (!loaded || kubeconfig.problems.length > 0) return undefined;
  const contexts = clusters.map(({ context }) => context);
  return unmatchedKeysWarning(settings, contexts);
}

export function fleetView({ fleet, clusters, settingsProblem, hasNetwork, warnings, ...rest }: Inputs): FleetView {
  const { loaded, demo, kubeconfig } = fleet;
  const remote = fleet.clusters.filter((cluster) => cluster.remote);
  const offline =
    !hasNetwork && remote.length > 0 && remote.every(({ connection }) => connection.state !== 'connected');
  return {
    ...rest,
    loaded,
    demo,
    offline,
    kubeconfig,
    clusters: worstFirst(clusters),
    icon: iconState(clusters),
    summary: summaryLine(clusters, { loaded, demo, offline }),
    warnings: [settingsProblem, ...warnings, unmatchedWarning(fleet, rest.settings)].filter(
      (text) => text !== undefined,
    ),
  };
}
