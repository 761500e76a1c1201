import type { Connection } from '../../shared/health.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import type { KubectlTarget } from '../../shared/shell.ts';
import type { Collection, Query } from '../kube/api/query.ts';
import type { Reader, ClusterClient } from '../kube/sync/cluster-client.ts';
import { noObjects } from '../objects/cluster-objects.ts';
import type { Observation } from '../objects/observation.ts';
import { gather, unseen } from './gather.ts';
import { DISCOVERED_KINDS, MACHINE_KINDS, planCluster, planMachines, type Known } from './plan.ts';

/** A context to read from: its session, or why it has none. */
export interface Source {
  session: ClusterClient | Connection;
  kubectl: KubectlTarget;
}

export interface Assignment {
  source: Source;
  namespace: string;
  settings: ContextSettings;
  /** With the `machines` setting, where the Machines are. */
  machines?: Source;
}

const READING: Connection = { state: 'connecting', message: 'Reading the cluster' };

export function sessionOf(source: Source | undefined): ClusterClient | undefined {
  return source && 'client' in source.session ? source.session : undefined;
}

function connectionOf({ session }: Source): Connection {
  return 'client' in session ? session.connection : session;
}

/** Keeps one context's sessions reading what its checks need, and puts the result together. */
export class ClusterObserver {
  #assignment: Assignment;
  readonly #reader: Reader;
  readonly #machineReader: Reader;
  #collections: Collection[] = [];
  #settled = false;

  constructor(assignment: Assignment, changed: () => void) {
    this.#assignment = assignment;
    this.#reader = { namespace: 'default', changed };
    this.#machineReader = { namespace: 'default', changed };
  }

  get assignment(): Assignment {
    return this.#assignment;
  }

  /** When the oldest of the data was known to be current. */
  get seenAt(): number | undefined {
    const polledAt = sessionOf(this.#assignment.source)?.polledAt;
    return polledAt && Math.min(polledAt, ...this.#collections.map(({ readAt }) => readAt ?? Infinity));
  }

  assign(assignment: Assignment): void {
    const { source, machines, settings } = this.#assignment;
    const moved = sessionOf(source) !== sessionOf(assignment.source);
    if (moved) sessionOf(source)?.leave(this.#reader);
    if (sessionOf(machines) !== sessionOf(assignment.machines)) sessionOf(machines)?.leave(this.#machineReader);
    if (moved || settings.monitor !== assignment.settings.monitor) this.#settled = false;
    this.#assignment = assignment;
  }

  close(): void {
    sessionOf(this.#assignment.source)?.leave(this.#reader);
    sessionOf(this.#assignment.machines)?.leave(this.#machineReader);
  }

  observe(): Observation {
    const { source, settings, namespace } = this.#assignment;
    const session = sessionOf(source);
    const connection = connectionOf(source);
    const paired = this.#observeMachines();
    const given = { settings, namespace: namespace || undefined, kubectl: source.kubectl, paired };
    if (!session) {
      const unknown = { result: 'unknown', why: connection.message } as const;
      return {
        ...given,
        now: Date.now(),
        connection,
        api: { lookup: unknown, readiness: unknown },
        objects: noObjects(),
      };
    }

    this.#reader.namespace = namespace || 'default';
    this.#collections = read(session, this.#reader, (known) => planCluster(known, settings, this.#reader.namespace));
    const objects = gather(this.#collections, session.discovery, settings.monitor === 'full' ? DISCOVERED_KINDS : []);
    const { api } = session;
    // A verdict on half of the first lists would flicker; but a server that is not ready may never send them.
    const loading = [...objects.gaps, ...(paired?.objects.gaps ?? [])].some(({ cause }) => cause === 'loading');
    const connected = connection.state === 'connected';
    this.#settled = connected && (this.#settled || !loading);
    const waiting = connected && !this.#settled && api.readiness.result !== 'failing';
    return { ...given, now: session.client.now(), connection: waiting ? READING : connection, api, objects };
  }

  #observeMachines(): Observation['paired'] {
    const { machines, settings } = this.#assignment;
    if (!machines || !settings.machines) return undefined;
    const { namespace } = settings.machines;
    const { kubectl } = machines;
    const session = sessionOf(machines);
    const collections = session && read(session, this.#machineReader, (known) => planMachines(known, namespace));
    const { state, message } = connectionOf(machines);
    if (collections && state === 'connected')
      return { kubectl, objects: gather(collections, session.discovery, MACHINE_KINDS) };
    const why = `The context ${kubectl.context ?? ''}, which holds the Machines, cannot be read. ${message}`;
    return {
      kubectl,
      objects: { ...noObjects(), gaps: unseen(MACHINE_KINDS, state === 'connecting' ? 'loading' : 'stale', why) },
    };
  }
}

function read(session: ClusterClient, reader: Reader, plan: (known: Known) => Query[]): Collection[] {
  return session.read(
    reader,
    plan({ groups: session.discovery.groups, collection: (query) => session.collection(query) }),
  );
}
