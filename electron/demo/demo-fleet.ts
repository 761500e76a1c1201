import type { FleetState } from '../../shared/fleet.ts';
import { findingIn } from '../../shared/health.ts';
import { InputError } from '../../shared/input-error.ts';
import type { Settings } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { nodeRows, presentState } from '../checks/inventory.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';
import { eventsOf, observe, stateOf, type Moment } from './demo-cluster.ts';
import { SAMPLE_FLEET, type SampleCluster } from './sample-fleet.ts';

/** The story's episodes begin and end on multiples of this. */
const STEP = 15 * SECOND;
const FIRST_CONTEXT = 'staging';

/** The settings that the samples are meant to start with, as the `contexts` of a settings file. */
export const DEMO_CONTEXTS = Object.fromEntries(
  SAMPLE_FLEET.flatMap(({ name, settings }) => (settings ? [[name, settings]] : [])),
);

function sampleNamed(context: string): SampleCluster | undefined {
  return SAMPLE_FLEET.find(({ name }) => name === context);
}

/** Sample objects through the real checks. It touches no file and no network. */
export function startDemoFleet(settings: Settings): FleetSource {
  const startedAt = Date.now();
  const listeners = new Set<(state: FleetState) => void>();
  let moment: Moment = { startedAt, now: startedAt, settings, current: FIRST_CONTEXT, signedIn: new Set() };
  let state: FleetState = { loaded: true, demo: true, clusters: [], kubeconfig: { searched: [], problems: [] } };
  let timer: NodeJS.Timeout | undefined;

  const update = (change?: Partial<Moment>): void => {
    moment = { ...moment, ...change, now: Date.now() };
    state = { ...state, clusters: SAMPLE_FLEET.map((sample, index) => stateOf(sample, moment, state.clusters[index])) };
    for (const listener of listeners) listener(state);
  };
  const stop = (): void => clearTimeout(timer);
  const play = (): void => {
    stop();
    timer = setTimeout(play, STEP - ((Date.now() - startedAt) % STEP));
    update();
  };
  play();

  return {
    state: () => state,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    configure: (settings) => update({ settings }),
    nodes(context) {
      const sample = sampleNamed(context);
      return sample ? nodeRows(observe(sample, moment)) : [];
    },
    presentState(context) {
      const sample = sampleNamed(context);
      return sample ? presentState(observe(sample, moment)) : { controlPlane: 0, apps: [], nodes: [], groups: {} };
    },
    warningEvents(context, findingId) {
      const sample = sampleNamed(context);
      const cluster = state.clusters.find((each) => each.context === context);
      const finding = cluster && findingIn(cluster, findingId);
      return Promise.resolve(sample && finding ? eventsOf(sample, moment, finding.name) : []);
    },
    pollAll: () => update(),
    recheck: () => update(),
    connect: (group) => update({ signedIn: new Set([...moment.signedIn, group]) }),
    use(context) {
      if (!sampleNamed(context)) return Promise.reject(new InputError(`The demo has no context named ${context}`));
      const previous = moment.current;
      update({ current: context });
      return Promise.resolve(previous);
    },
    suspend: stop,
    resume: play,
    close() {
      stop();
      listeners.clear();
    },
  };
}
