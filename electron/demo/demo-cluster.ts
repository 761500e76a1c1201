import { isDeepStrictEqual } from 'node:util';
import type { ClusterState, LastSeen, WarningEvent } from '../../shared/fleet.ts';
import type { Connection } from '../../shared/health.ts';
import { settingsFor, type Settings } from '../../shared/settings.ts';
import { DAY, timestamp } from '../../shared/time.ts';
import { judge } from '../checks/engine/judge.ts';
import type { Observation } from '../objects/observation.ts';
import { completeStore } from '../objects/store.ts';
import { ROUND, type Episode, type SampleCluster } from './sample-fleet.ts';
import { sampleObjects, storeOf, type SampleObjects } from './sample-objects.ts';

const CONNECTED: Connection = { state: 'connected', message: '' };

/** What the user has done to the demo so far, and when they are looking. */
export interface Moment {
  startedAt: number;
  now: number;
  settings: Settings;
  current: string;
  /** The sign-in groups that have been connected. */
  signedIn: ReadonlySet<string>;
}

function connectionOf(sample: SampleCluster, moment: Moment): Connection {
  if (settingsFor(moment.settings, sample.name).monitor === 'off')
    return { state: 'paused', message: 'Monitoring is off' };
  const { connection = CONNECTED } = sample.outage ?? {};
  return connection.signIn && moment.signedIn.has(connection.signIn.group) ? CONNECTED : connection;
}

/** Those that are under way, with `from` as a time of day. */
function episodesAt({ episodes = [] }: SampleCluster, { startedAt, now }: Moment): Episode[] {
  const elapsed = Math.max(0, now - startedAt) % ROUND;
  return episodes
    .filter(({ from, until = ROUND }) => elapsed >= from && elapsed < until)
    .map(({ failure, from, until, age = 0 }) => ({
      failure,
      from: from - age + (until === undefined ? startedAt : now - elapsed),
    }));
}

function objectsAt(sample: SampleCluster, moment: Moment): SampleObjects {
  return episodesAt(sample, moment).reduce(
    (objects, { failure, from }) => failure.strike(objects, from),
    sampleObjects(sample.layout, moment.startedAt),
  );
}

export function observe(sample: SampleCluster, moment: Moment, connection = connectionOf(sample, moment)): Observation {
  const { startedAt, now } = moment;
  const objects = connection.state === 'connected' ? storeOf(objectsAt(sample, moment)) : completeStore([]);
  return {
    now,
    connection,
    objects,
    settings: settingsFor(moment.settings, sample.name),
    kubectl: { context: sample.name },
    api: {
      lookup: { result: 'resolved', host: new URL(sample.server).hostname },
      readiness: { result: 'ready', through: 'readyz' },
      serverCertificate: { from: startedAt - 41 * DAY, to: startedAt + 324 * DAY },
    },
  };
}

function lastSeenOf(sample: SampleCluster, moment: Moment, at: number): LastSeen {
  const { status, summary } = judge(observe(sample, moment, CONNECTED)).verdict;
  return { status, summary, at };
}

/** Gives `before` itself if nothing has changed. */
export function stateOf(sample: SampleCluster, moment: Moment, before?: ClusterState): ClusterState {
  const { name, server, layout, latencyMs, outage } = sample;
  const observation = observe(sample, moment);
  const { connection, settings } = observation;
  const { verdict, nodes } = judge(observation);
  const lostAt = outage?.seenAgo === undefined ? undefined : moment.startedAt - outage.seenAgo;
  const known =
    connection.state === 'connected'
      ? { nodes, latencyMs, version: layout.version, seenAt: moment.now }
      : lostAt !== undefined &&
        connection.state !== 'paused' && {
          seenAt: lostAt,
          lastSeen: lastSeenOf(sample, moment, lostAt),
        };
  const remote = new URL(server).hostname !== '127.0.0.1';
  const current = name === moment.current;
  const state = { ...verdict, ...known, context: name, name, server, remote, current, connection, settings };
  return before && isDeepStrictEqual(before, state) ? before : state;
}

export function eventsOf(sample: SampleCluster, moment: Moment, name: string): WarningEvent[] {
  const objects = objectsAt(sample, moment);
  return episodesAt(sample, moment)
    .flatMap(({ failure }) => failure.events?.(objects, name) ?? [])
    .map((event) => ({ ...event, lastSeen: timestamp(moment.now) }));
}
