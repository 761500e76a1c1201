import type { IncidentRecord, SavedIncidents } from '../../shared/alerts.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import type { NotificationSettings } from '../../shared/settings.ts';
import type { RankedCluster } from '../fleet/ranking.ts';
import { Incident } from './incident.ts';
import { findingProblems, unknownProblems, type Problem } from './problems.ts';

const contextKey = (context: string): string => `context ${context}`;
const unknownKey = (context: string): string => `unknown ${context}`;

/** A URL may serve many clusters, so a context stands alone until its cluster has said which it is. */
export function clusterKey({ clusterId, context }: ClusterState): string {
  return clusterId === undefined ? contextKey(context) : `cluster ${clusterId}`;
}

/** The fleet's incidents. Findings belong to a cluster, and an unknown status to one context, whose sign-in may be why. */
export class Incidents {
  readonly #byKey = new Map<string, Incident>();

  constructor(records: SavedIncidents['records']) {
    for (const [key, record] of records) this.#adopt(key, record);
  }

  get all(): Incident[] {
    return [...this.#byKey.values()];
  }

  get records(): SavedIncidents['records'] {
    return [...this.#byKey].map(([key, { record }]) => [key, record]);
  }

  ofFindings(cluster: ClusterState): Incident | undefined {
    return this.#byKey.get(clusterKey(cluster));
  }

  ofUnknownStatus({ context }: ClusterState): Incident | undefined {
    return this.#byKey.get(unknownKey(context));
  }

  observe(fleet: readonly RankedCluster[], settings: NotificationSettings, now: number): void {
    const groups = new Map<string, { contexts: RankedCluster[]; present: Problem[] }>();
    const add = (key: string, source: RankedCluster, problems: Problem[]): void => {
      const { contexts = [], present = [] } = groups.get(key) ?? {};
      groups.set(key, { contexts: [...contexts, source], present: [...present, ...problems] });
      if (problems.length > 0) this.#incident(key);
    };
    for (const source of fleet) {
      this.#identify(source.cluster);
      add(clusterKey(source.cluster), source, findingProblems(source));
      add(unknownKey(source.cluster.context), source, unknownProblems(source));
    }
    // These no longer say which cluster they reach, and may have reported any problem.
    const unmonitored = fleet.filter(({ cluster }) => cluster.connection.state === 'paused');
    for (const [key, incident] of this.#byKey) {
      const { contexts = [], present = [] } = groups.get(key) ?? {};
      incident.observe(present, [...contexts, ...unmonitored], settings, now);
      if (incident.over) this.#byKey.delete(key);
    }
  }

  #identify(cluster: ClusterState): void {
    const key = contextKey(cluster.context);
    const alone = this.#byKey.get(key);
    if (!alone || cluster.clusterId === undefined) return;
    this.#byKey.delete(key);
    this.#adopt(clusterKey(cluster), alone.record);
  }

  #adopt(key: string, record: IncidentRecord): void {
    this.#incident(key).adopt(record);
  }

  #incident(key: string): Incident {
    const incident = this.#byKey.get(key) ?? new Incident();
    this.#byKey.set(key, incident);
    return incident;
  }
}
