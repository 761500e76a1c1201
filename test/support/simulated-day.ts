/** The real engine and alert rules on a fake clock, over clusters in memory. */
import { onTestFinished } from 'vitest';
import { AlertRunner, unsavedMemory, type MemoryStore } from '../../electron/alerts/alert-runner.ts';
import type { FleetSource } from '../../electron/fleet/fleet-source.ts';
import type { LastKnown, LastKnownStore } from '../../electron/fleet/last-known.ts';
import { startLiveFleet } from '../../electron/fleet/live-fleet.ts';
import type { RankedCluster } from '../../electron/fleet/ranking.ts';
import { contextsOf } from '../../electron/kubeconfig/contexts.ts';
import { parseKubeconfig } from '../../electron/kubeconfig/parse.ts';
import { EMPTY_ALERT_MEMORY, type Alert } from '../../shared/alerts.ts';
import { DEFAULT_CONTEXT_SETTINGS, DEFAULT_SETTINGS, type ContextSettings } from '../../shared/settings.ts';
import type { SnoozeLength } from '../../shared/snooze.ts';
import { DAY, SECOND, timestamp } from '../../shared/time.ts';
import { fakeClock, type FakeClock } from './fake-clock.ts';
import { fakeCluster } from './fake-cluster.ts';
import { kubeconfigText } from './kubeconfig.ts';

export type SimulatedCluster = ReturnType<typeof simulatedCluster>;

/** A context, and its settings. Its user has the context's name. */
export interface SimulatedContext extends Partial<ContextSettings> {
  /** Contexts that name the same cluster reach it; by default each has its own. */
  cluster?: string;
  /** By default each cluster has its own. */
  server?: string;
}

interface Options {
  nodes?: number;
  /** The clusters are too old to say which they are. */
  old?: boolean;
  /** Called at each start. */
  openMemory?: () => MemoryStore;
  /** Stands between the alert rules and the engine. */
  intercept?: (fleet: FleetSource) => ConstructorParameters<typeof AlertRunner>[0]['fleet'];
}

export const workers = (count: number) => Array.from({ length: count }, (_, index) => `worker-${index + 1}`);

/** A healthy cluster of workers, and the ways in which the days break it. */
function simulatedCluster(clock: FakeClock, serverTime: () => number, { nodes = 5, old }: Options) {
  const server = fakeCluster(clock, { serverTime, old });
  const creationTimestamp = timestamp(serverTime() - 30 * DAY);
  const condition = (type: string, status: string, message = '') => ({
    type,
    status,
    message,
    lastTransitionTime: timestamp(serverTime()),
  });
  const node = (name: string, ready = condition('Ready', 'True'), { metadata = {}, spec = {} } = {}) => ({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, creationTimestamp, ...metadata },
    spec,
    status: { conditions: [ready] },
  });
  const deployment = (id: string, conditions: object[]) => {
    const [namespace, name] = id.split('/');
    const metadata = { namespace, name, creationTimestamp };
    return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { replicas: 0 }, status: { conditions } };
  };
  const longReady = { ...condition('Ready', 'True'), lastTransitionTime: creationTimestamp };
  server.put(...workers(nodes).map((name) => node(name, longReady)));
  let down = new Set<string>();

  return {
    ...server,
    creationTimestamp,
    condition,
    node,
    /** Exactly these nodes are not ready from now on. That is critical once they are more than half. */
    nodesDown(...names: string[]) {
      const [before, after] = [down, (down = new Set(names))];
      for (const name of before) if (!after.has(name)) server.put(node(name));
      for (const name of after) if (!before.has(name)) server.put(node(name, condition('Ready', 'False', 'down')));
    },
    /** `id` is `NAMESPACE/NAME`. */
    breakDeployment: (id: string) => server.put(deployment(id, [condition('ReplicaFailure', 'True', 'over quota')])),
    fixDeployment: (id: string) => server.put(deployment(id, [])),
  };
}

function lastKnownInMemory(): LastKnownStore {
  let stored: ReadonlyMap<string, LastKnown> = new Map();
  let latest = () => stored;
  return {
    get: (context) => stored.get(context),
    update: (all) => void (latest = all),
    flush: () => void (stored = latest()),
  };
}

/** Masthead starts at once. No context is the current one. */
export function simulatedDay(contexts: Record<string, SimulatedContext>, options: Options = {}) {
  const clock = fakeClock();
  const [startedAt, startDate] = [clock.now(), clock.wallTime()];
  let sleptMs = 0;
  const serverTime = () => startDate + clock.now() - startedAt + sleptMs;
  const clusterOf = (context: string) => contexts[context].cluster ?? context;
  const clusterNames = new Set(Object.keys(contexts).map(clusterOf));
  const clusters = Object.fromEntries(
    [...clusterNames].map((name) => [name, simulatedCluster(clock, serverTime, options)]),
  );

  let settings = DEFAULT_SETTINGS;
  const setSettings = (context: string, change: Partial<ContextSettings>) => {
    const own = { ...DEFAULT_CONTEXT_SETTINGS, ...settings.contexts[context], ...change };
    settings = { ...settings, contexts: { ...settings.contexts, [context]: own } };
  };
  // As with Teleport, the TLS server name chooses among the clusters at one URL.
  const accesses = Object.entries(contexts).map(([context, { cluster = context, server, ...own }]) => {
    setSettings(context, own);
    const entry = { server: server ?? `https://${cluster}.test`, 'tls-server-name': cluster };
    return [context, { cluster: entry, user: { token: context } }];
  });
  const entries = contextsOf(parseKubeconfig(kubeconfigText(Object.fromEntries(accesses)), '/config'));
  const nowhere = { locations: { merged: [], extra: [] }, searched: [], problems: [], paths: [] };
  const kubeconfig = { ...nowhere, contexts: entries, current: '', incomplete: false };

  const alerts: (Alert & { second: number })[] = [];
  const lastKnown = lastKnownInMemory();
  const unsaved = unsavedMemory(EMPTY_ALERT_MEMORY);
  let rankedClusters: RankedCluster[] = [];

  function start() {
    const fleet = startLiveFleet({
      clock,
      settings,
      lastKnown,
      fixed: kubeconfig,
      environment: Promise.resolve({}),
      scope: { transportTo: (url, { tlsServerName }) => clusters[tlsServerName].transport(url) },
      report(problem) {
        throw new Error(problem);
      },
    });
    const memory = options.openMemory?.() ?? unsaved;
    const runner = new AlertRunner({
      clock,
      memory,
      fleet: options.intercept?.(fleet) ?? fleet,
      settings: () => settings,
      looked: (latest) => (rankedClusters = latest),
      send: (alert) => alerts.push({ ...alert, second: day.second() }),
    });
    runner.look();
    return { fleet, runner, memory };
  }

  const reconfigure = () => {
    day.fleet.configure(settings);
    day.runner.look();
  };
  const day = {
    ...start(),
    clock,
    clusters,
    alerts,
    titles: () => alerts.map(({ title }) => title),
    /** Since the day began, without the time asleep. */
    second: () => Math.floor((clock.now() - startedAt) / SECOND),
    ranked: (context: string) => rankedClusters.find(({ cluster }) => cluster.context === context)!,
    pass: (ms: number) => clock.advance(ms),
    configure(context: string, change: Partial<ContextSettings>) {
      setSettings(context, change);
      reconfigure();
    },
    /** Exactly these contexts are missing from the kubeconfig from now on. */
    hideContexts(...hidden: string[]) {
      kubeconfig.contexts = entries.filter(({ id }) => !hidden.includes(id));
      reconfigure();
    },
    setNamespace(context: string, namespace: string) {
      kubeconfig.contexts = kubeconfig.contexts.map((entry) =>
        entry.id === context ? { ...entry, namespace } : entry,
      );
      reconfigure();
    },
    snooze(context: string, length: SnoozeLength, finding?: string) {
      day.runner.snooze({ context, finding }, length);
    },
    moveWallClock: (ms: number) => clock.setWallTime(clock.wallTime() + ms),
    /** `announced` is false for a machine that sleeps without telling its programs. */
    sleep(ms: number, announced = true) {
      if (announced) {
        day.runner.sleep();
        day.fleet.suspend();
      }
      sleptMs += ms;
      day.moveWallClock(ms);
      if (announced) {
        day.fleet.resume();
        day.runner.wake();
      }
    },
    quit() {
      day.runner.close();
      day.fleet.close();
    },
    start: () => void Object.assign(day, start()),
    async restart(afterMs = 5 * SECOND) {
      day.quit();
      await day.pass(afterMs);
      day.start();
    },
  };
  onTestFinished(day.quit);
  return day;
}

/** A day whose first two minutes are over, and with them the start. */
export async function settledDay(...given: Parameters<typeof simulatedDay>) {
  const day = simulatedDay(...given);
  await day.pass(120 * SECOND);
  return day;
}

/** A settled day with the one context `prod`. */
export async function onProd(context: SimulatedContext = {}, options: Options = {}) {
  const day = await settledDay({ prod: context }, options);
  const { prod } = day.clusters;
  /** For each stretch in turn, exactly these nodes are down. */
  async function hold(...stretches: [nodesDown: string[], ms: number][]) {
    for (const [nodes, ms] of stretches) {
      prod.nodesDown(...nodes);
      await day.pass(ms);
    }
  }
  return { day, prod, hold };
}
