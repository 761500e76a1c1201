/** Random timelines, and a record of what was really the case in each of their seconds. */
import fc from 'fast-check';
import type { ContextSettings } from '../../../shared/settings.ts';
import { DAY, HOUR, SECOND } from '../../../shared/time.ts';
import { settledDay } from '../../support/simulated-day.ts';

/** Both are at one URL. */
export const CLUSTERS = { east: ['east1', 'east2'], west: ['west1', 'west2'] };
export type ClusterName = keyof typeof CLUSTERS;

/** Each is keyed by a word that a notification about it holds. */
export const FAULTS = {
  'worker-1': { id: 'Node//worker-1', check: 'nodes.ready', resource: 'nodes' },
  cart: { id: 'Deployment/shop/cart', check: 'workloads', resource: 'deployments', namespace: 'shop' },
  ledger: { id: 'Deployment/pay/ledger', check: 'workloads', resource: 'deployments', namespace: 'pay' },
  etcd: { id: 'APIServer//kube-apiserver', check: 'api.ready', resource: undefined },
};
export type Fault = keyof typeof FAULTS;

export interface ContextFacts extends Pick<ContextSettings, 'monitor' | 'ignore' | 'namespaces' | 'quiet'> {
  hidden: boolean;
  refused?: { resource: string; status: number };
}

export interface ClusterFacts {
  faults: Fault[];
  network: 'up' | 'down' | 'silent';
  /** `until` is a second of the timeline. */
  snoozes: { fault?: Fault; at: number; until?: number; context: string }[];
}

export interface Facts {
  clusters: Record<ClusterName, ClusterFacts>;
  contexts: Record<string, ContextFacts>;
  paused: boolean;
  /** `away`: not running, for so long that the next start sums up afresh. `busy`: restarting, or just woken. */
  app: 'running' | 'busy' | 'away';
}

const cluster = fc.constantFrom<ClusterName>('east', 'east', 'west');
const context = fc.constantFrom('east1', 'east2', 'east1', 'east2', 'west1', 'west2');
const fault = fc.constantFrom(...(Object.keys(FAULTS) as Fault[]));
const kind = (name: string, fields = {}) => fc.record<Record<string, unknown>>({ do: fc.constant(name), ...fields });
const target = { context, fault: fc.option(fault, { nil: undefined, freq: 2 }) };
const change = fc.constantFrom<Partial<ContextFacts>>(
  { ignore: ['workloads'] },
  { ignore: ['nodes.ready'] },
  { namespaces: ['pay'] },
  { namespaces: [] },
  { monitor: 'reachability' },
  { monitor: 'off' },
  { quiet: true },
  { monitor: 'full', ignore: [], namespaces: ['shop', 'pay'], quiet: false },
);
const refused = fc.record({ resource: fc.constantFrom('nodes', 'deployments'), status: fc.constantFrom(403, 500) });

const action = fc.oneof(
  { weight: 8, arbitrary: kind('toggle', { cluster, fault }) },
  { weight: 2, arbitrary: kind('heal', { cluster }) },
  { weight: 3, arbitrary: kind('configure', { context, change }) },
  { weight: 3, arbitrary: kind('snooze', { ...target, length: fc.constantFrom('hour', 'level-change') }) },
  { weight: 2, arbitrary: kind('network', { cluster, network: fc.constantFrom('up', 'down', 'silent') }) },
  { weight: 2, arbitrary: kind('restart', { seconds: fc.constantFrom(2, 2, 600, 3700) }) },
  kind('refuse', { context, refused: fc.option(refused, { nil: undefined }) }),
  kind('unsnooze', target),
  kind('hide', { context }),
  fc.oneof(kind('sleep'), kind('jump', { ms: fc.constantFrom(60 * DAY, -HOUR) }), kind('pause')),
);

export const timelines = fc.array(fc.tuple(action, fc.constantFrom(1, 4, 20, 60, 240, 240, 720)), {
  minLength: 1,
  maxLength: 25,
  size: 'max',
});

const clusterOf = (name: string) => name.slice(0, -1) as ClusterName;

/** Gives the notifications, and the facts of each second. It ends with every fault fixed. */
export async function play(steps) {
  const own = (namespaces: string[]) => ({ monitor: 'full' as const, ignore: [], namespaces, quiet: false });
  const settings = { east1: own(['shop']), east2: own(['shop', 'pay']), west1: own(['pay']), west2: own(['shop']) };
  const each = (make) => Object.fromEntries(Object.entries(settings).map(([name, it]) => [name, make(it, name)]));
  const day = await settledDay(each((it, name) => ({ ...it, cluster: clusterOf(name), server: 'https://one.test' })));
  const well = (): ClusterFacts => ({ faults: [], network: 'up', snoozes: [] });
  const facts: Facts = {
    clusters: { east: well(), west: well() },
    contexts: each((it) => ({ ...it, hidden: false })),
    paused: false,
    app: 'running',
  };
  const seconds: Facts[] = Array(day.second()).fill(structuredClone(facts));

  async function pass(count: number, app: Facts['app'] = 'running') {
    const snapshot = structuredClone({ ...facts, app });
    for (let second = 0; second < count; second++) seconds.push(snapshot);
    await day.pass(count * SECOND);
  }

  function setFault(name: ClusterName, which: Fault, broken: boolean) {
    const [server, state] = [day.clusters[name], facts.clusters[name]];
    state.faults = [...state.faults.filter((it) => it !== which), ...(broken ? [which] : [])];
    if (which === 'etcd') server.failReadiness(...(broken ? ['etcd'] : []));
    else if (which === 'worker-1') server.nodesDown(...(broken ? [which] : []));
    else server[broken ? 'breakDeployment' : 'fixDeployment'](FAULTS[which].id.replace('Deployment/', ''));
  }

  function endSnooze(step) {
    const state = facts.clusters[clusterOf(step.context)];
    state.snoozes = state.snoozes.filter((it) => it.fault !== step.fault);
  }

  /** Only a context that has said which cluster it reaches can stand for the cluster. */
  const identified = (name: string) => day.ranked(name)?.cluster.clusterId !== undefined;

  const actions = {
    toggle: (step) => setFault(step.cluster, step.fault, !facts.clusters[step.cluster].faults.includes(step.fault)),
    heal(step) {
      for (const which of facts.clusters[step.cluster].faults) setFault(step.cluster, which, false);
    },
    configure(step) {
      Object.assign(facts.contexts[step.context], step.change);
      day.configure(step.context, step.change);
    },
    snooze(step) {
      if (!identified(step.context)) return;
      endSnooze(step);
      const at = seconds.length;
      const snooze = { fault: step.fault, context: step.context, at };
      facts.clusters[clusterOf(step.context)].snoozes.push(
        step.length === 'hour' ? { ...snooze, until: at + 3600 } : snooze,
      );
      day.snooze(step.context, step.length, FAULTS[step.fault]?.id);
    },
    unsnooze(step) {
      if (!identified(step.context)) return;
      endSnooze(step);
      day.runner.unsnooze({ context: step.context, finding: FAULTS[step.fault]?.id });
    },
    network(step) {
      const server = day.clusters[step.cluster];
      facts.clusters[step.cluster].network = step.network;
      if (step.network === 'up') server.comeBack();
      else server[step.network === 'down' ? 'goDown' : 'goSilent']();
    },
    refuse(step) {
      facts.contexts[step.context].refused = step.refused;
      day.clusters[clusterOf(step.context)].refuse(({ user, resource }) => {
        const rule = facts.contexts[user].refused;
        return rule && rule.resource === resource ? rule.status : undefined;
      });
      // A 403 is otherwise believed for many minutes.
      day.fleet.recheck();
    },
    hide(step) {
      facts.contexts[step.context].hidden = !facts.contexts[step.context].hidden;
      day.hideContexts(...Object.keys(settings).filter((name) => facts.contexts[name].hidden));
    },
    async restart(step) {
      day.quit();
      await pass(step.seconds, step.seconds > 3600 ? 'away' : 'busy');
      day.start();
    },
    async sleep() {
      day.sleep(2 * HOUR);
      for (const state of Object.values(facts.clusters)) state.snoozes = state.snoozes.filter(({ until }) => !until);
      await pass(1, 'busy');
    },
    async jump(step) {
      day.moveWallClock(step.ms);
      await pass(150, 'busy');
      day.moveWallClock(-step.ms);
    },
    pause() {
      facts.paused = !facts.paused;
      day.runner.setPaused(facts.paused);
    },
  };

  for (const [step, wait] of steps) {
    await actions[step.do](step);
    await pass(wait);
  }
  await pass(300);
  for (const name of Object.keys(CLUSTERS)) {
    actions.heal({ cluster: name });
    actions.network({ cluster: name, network: 'up' });
  }
  await pass(300);
  day.quit();
  return { alerts: day.alerts, seconds };
}
