import type { ClusterState, FleetState } from '../../shared/fleet.ts';
import { settingsFor, type Settings } from '../../shared/settings.ts';
import { timestamp } from '../../shared/time.ts';
import { systemClock } from '../system/clock.ts';
import { openSettings } from './inputs.ts';
import { openFleet } from './live.ts';
import type { Flags } from './options.ts';
import { complain, print, printJson, styled } from './terminal.ts';
import { reportOf } from './verdict-json.ts';
import { verdictText } from './verdict-text.ts';
import { ClusterNews } from './watch-news.ts';

/** It matters if the status of a context that was named becomes unknown, as it does for a pinned one. */
function pinning(named: string[], settings: Settings): Settings {
  const pinned = named.map((id) => [id, { ...settingsFor(settings, id), pinned: true }] as const);
  return { ...settings, contexts: { ...settings.contexts, ...Object.fromEntries(pinned) } };
}

/** Runs until it is interrupted. */
export async function watch(flags: Flags): Promise<never> {
  const store = await openSettings(flags);
  const settings = (): Settings => pinning(flags.context ?? [], store.settings);
  const fleet = await openFleet(flags, settings(), false);
  store.watch(() => (store.problem === undefined ? fleet.configure(settings()) : complain(store.problem)));
  if (flags.notify) (await import('./watch-notifications.ts')).notifyOnChanges(fleet, settings, complain);

  const printCluster = (cluster: ClusterState): void => {
    if (flags.output === 'json') printJson(reportOf(cluster), 0);
    else print(`${styled('dim', timestamp(systemClock.wallTime()))} ${verdictText(cluster, false)}`);
  };
  const newsByContext = new Map<string, ClusterNews>();
  process.on('exit', () => newsByContext.forEach((news) => news.flush()));
  let problems: string[] | undefined;
  const show = ({ loaded, clusters, kubeconfig }: FleetState): void => {
    if (!loaded) return;
    // The first ones were reported when the contexts were chosen.
    for (const problem of kubeconfig.problems) if (problems?.includes(problem) === false) complain(problem);
    problems = kubeconfig.problems;
    for (const cluster of clusters) {
      const news = newsByContext.get(cluster.context) ?? new ClusterNews(systemClock, printCluster);
      newsByContext.set(cluster.context, news);
      news.update(cluster);
    }
  };
  fleet.subscribe(show);
  show(fleet.state());
  // With every context turned off, nothing else would keep the process alive.
  return new Promise(() => setInterval(() => undefined, 2 ** 30));
}
