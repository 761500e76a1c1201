import type { Connection } from '../../shared/health.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import type { KubectlTarget } from '../../shared/shell.ts';
import { gapOf, planChecks, readsToMake, type Plan } from '../checks/engine/plan.ts';
import { ClusterClient } from '../kube/sync/cluster-client.ts';
import { isUnread, type Gap } from '../objects/gap.ts';
import type { Observation, StateMemory } from '../objects/observation.ts';
import { ObjectStore } from '../objects/store.ts';
import type { Clock } from '../system/clock.ts';
import { ObjectSource } from './object-source.ts';

/** A context to read from: its client, or why it has none. */
export interface Target {
  client: ClusterClient | Connection;
  kubectl: KubectlTarget;
}

export interface Assignment {
  own: Target;
  namespace: string;
  settings: ContextSettings;
  /** With the `machines` setting, where the Machines are. */
  paired?: Target;
}

export interface Observed {
  observation: Observation;
  plan: Plan;
  /** Something that the checks need has been asked for, and has neither arrived nor failed. */
  loading: boolean;
}

const READING: Connection = { state: 'connecting', message: 'Reading the cluster' };

export function clientOf(target: Target | undefined): ClusterClient | undefined {
  return target && target.client instanceof ClusterClient ? target.client : undefined;
}

function connectionOf({ client }: Target): Connection {
  return client instanceof ClusterClient ? client.connection : client;
}

function unreadable(gap: Gap): ObjectStore {
  return new ObjectStore([], [], () => gap);
}

/** Keeps one context's clients reading what its checks need, and puts the result together. */
export class ClusterObserver {
  readonly #clock: Clock;
  readonly #changed: () => void;
  #assignment: Assignment;
  #own: ObjectSource | undefined;
  #paired: ObjectSource | undefined;
  /** The first lists since connecting have all arrived or failed. */
  #settled = false;
  #reassigned = false;

  constructor(assignment: Assignment, clock: Clock, changed: () => void) {
    this.#clock = clock;
    this.#changed = changed;
    this.#assignment = assignment;
    this.assign(assignment);
  }

  get assignment(): Assignment {
    return this.#assignment;
  }

  get seenAt(): number | undefined {
    return this.#own?.seenAt;
  }

  assign(assignment: Assignment): void {
    const { own, paired, settings } = assignment;
    if (this.#own?.client !== clientOf(own) || settings.monitor !== this.#assignment.settings.monitor) {
      this.#settled = false;
    }
    this.#assignment = assignment;
    this.#reassigned = true;
    this.#own = this.#sourceFor(own, this.#own, () => this.#assignment.namespace || 'default');
    this.#paired = this.#sourceFor(paired, this.#paired, () => 'default');
  }

  close(): void {
    this.#own?.close();
    this.#paired?.close();
  }

  /** Reads what the checks need by now, and gives what has been read. */
  sync(memory: StateMemory): Observed {
    for (;;) {
      const observation = { ...this.#snapshot(), memory };
      const plan = planChecks(observation);
      const gaps = plan.needed.map((read) => gapOf(plan.cluster, read));
      // What is needed depends on what has been read, so a failed read must not end the reading of anything else.
      const keep = this.#reassigned ? 'none' : gaps.some(isUnread) ? 'all' : 'recent';
      this.#reassigned = false;
      const reads = readsToMake(plan);
      const added = [
        this.#own?.read(
          reads.filter(({ paired }) => !paired),
          keep,
        ),
        this.#paired?.read(
          reads.filter(({ paired }) => paired),
          keep,
        ),
      ];
      if (added.includes(true)) continue;

      const loading = gaps.some((gap) => gap?.cause === 'loading');
      const connected = observation.connection.state === 'connected';
      this.#settled = connected && (this.#settled || !loading);
      // A verdict on half of the first lists would flicker; but a server that is not ready may never send them.
      const waiting = connected && !this.#settled && observation.api?.readiness.result !== 'failing';
      return { observation: waiting ? { ...observation, connection: READING } : observation, plan, loading };
    }
  }

  #sourceFor(
    target: Target | undefined,
    before: ObjectSource | undefined,
    namespace: () => string,
  ): ObjectSource | undefined {
    const client = clientOf(target);
    if (client === before?.client) return before;
    before?.close();
    return client && new ObjectSource(client, { namespace, changed: this.#changed });
  }

  #snapshot(): Observation {
    const { own, settings, namespace } = this.#assignment;
    const connection = connectionOf(own);
    const given = {
      connection,
      settings,
      namespace: namespace || undefined,
      kubectl: own.kubectl,
      paired: this.#pairedSnapshot(),
    };
    if (this.#own) {
      const { api, apiObservation, discovery } = this.#own.client;
      return {
        ...given,
        now: api.now(),
        api: { ...apiObservation, serverVersion: discovery.serverVersion },
        objects: this.#own.snapshot(),
      };
    }
    const unknown = { result: 'unknown', why: connection.message } as const;
    const objects = unreadable({ cause: 'omitted', message: connection.message });
    return { ...given, now: this.#clock.wallTime(), api: { lookup: unknown, readiness: unknown }, objects };
  }

  #pairedSnapshot(): Observation['paired'] {
    const { paired } = this.#assignment;
    if (!paired) return undefined;
    const { kubectl } = paired;
    const { state, message } = connectionOf(paired);
    if (this.#paired && state === 'connected') return { kubectl, objects: this.#paired.snapshot() };
    const cause = state === 'connecting' ? 'loading' : state === 'paused' ? 'omitted' : 'stale';
    const why = `The context ${kubectl.context ?? ''}, which holds the Machines, cannot be read. ${message}`;
    return { kubectl, objects: unreadable({ cause, message: why }) };
  }
}
