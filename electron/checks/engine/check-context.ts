import { gapIn, type ClusterObjects } from '../../objects/cluster-objects.ts';
import { KIND_NAMES, type KindName, type Named } from '../../objects/kinds.ts';
import type { Observation } from '../../objects/observation.ts';
import { graceTimer, type GraceTimer } from './grace-timer.ts';

/** An observation while it is being judged. */
export interface CheckContext extends Observation {
  clock: GraceTimer;
  facts: Map<unknown, unknown>;
}

/** A stale mirror still holds its last objects, and those must neither alarm nor comfort. */
function withoutGaps(objects: ClusterObjects): ClusterObjects {
  const current = KIND_NAMES.filter((kind) => objects.gaps.some((gap) => gap.kind === kind)).map((kind) => {
    const all: readonly Named[] = objects[kind];
    return [kind, all.filter(({ namespace }) => !gapIn(objects, kind, namespace || undefined))];
  });
  return { ...objects, ...(Object.fromEntries(current) as Partial<ClusterObjects>) };
}

export function checkContext(observation: Observation): CheckContext {
  const { objects, paired, now } = observation;
  return {
    ...observation,
    objects: withoutGaps(objects),
    paired: paired && { ...paired, objects: withoutGaps(paired.objects) },
    clock: graceTimer(now),
    facts: new Map(),
  };
}

/** Something that several checks need: worked out once a judgement, and only if one of them asks. */
export function sharedFact<T>(workOut: (cluster: CheckContext) => T): (cluster: CheckContext) => T {
  return (cluster) => {
    if (!cluster.facts.has(workOut)) cluster.facts.set(workOut, workOut(cluster));
    return cluster.facts.get(workOut) as T;
  };
}

/** Why one of `kinds` cannot be seen in one of `namespaces` or, without them, across the cluster. */
export function whyUnseen(
  objects: ClusterObjects,
  kinds: readonly KindName[],
  namespaces: readonly (string | undefined)[] = [undefined],
): string | undefined {
  return namespaces.flatMap((namespace) => kinds.map((kind) => gapIn(objects, kind, namespace))).find(Boolean)?.message;
}
