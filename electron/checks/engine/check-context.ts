import type { Selection } from '../../objects/kind.ts';
import type { Observation } from '../../objects/observation.ts';
import type { ObjectReader } from '../../objects/store.ts';
import { graceTimer, type GraceTimer } from './grace-timer.ts';

/** One read by a check or a fact. */
export interface Read extends Selection {
  paired?: true;
  ifRead?: true;
}

/** What a check or a fact has read, itself and through the facts that it used. */
interface ReadLog {
  reads: Read[];
  facts: Set<ReadLog>;
}

/** All that a check is given. One is made for each judgement, and the checks share it. */
export interface CheckContext extends Omit<Observation, 'connection'> {
  timer: GraceTimer;
}

interface ReadTracker {
  log: ReadLog;
  facts: Map<unknown, { value: unknown; log: ReadLog }>;
}

const trackers = new WeakMap<CheckContext, ReadTracker>();

const newLog = (): ReadLog => ({ reads: [], facts: new Set() });

function logging(objects: ObjectReader, tracker: ReadTracker, paired?: true): ObjectReader {
  return {
    list(kind, namespace, filter) {
      tracker.log.reads.push({ kind, namespace, filter, paired });
      return objects.list(kind, namespace, filter);
    },
    gap(kind, namespace, filter) {
      tracker.log.reads.push({ kind, namespace, filter, paired });
      return objects.gap(kind, namespace, filter);
    },
    serves: (group) => objects.serves(group),
  };
}

export function checkContext(observation: Omit<Observation, 'connection'>): CheckContext {
  const { objects, paired, now } = observation;
  const tracker: ReadTracker = { log: newLog(), facts: new Map() };
  const cluster = {
    ...observation,
    objects: logging(objects, tracker),
    paired: paired && { ...paired, objects: logging(paired.objects, tracker, true) },
    timer: graceTimer(now),
  };
  trackers.set(cluster, tracker);
  return cluster;
}

function logged<T>(tracker: ReadTracker, work: () => T): { value: T; log: ReadLog } {
  const [outer, log] = [tracker.log, newLog()];
  tracker.log = log;
  try {
    return { value: work(), log };
  } finally {
    tracker.log = outer;
  }
}

function trackerOf(cluster: CheckContext): ReadTracker {
  const tracker = trackers.get(cluster);
  if (!tracker) throw new Error('a check was given a copy of its context');
  return tracker;
}

/** Runs `work`, and gives every read that its result rests on. */
export function withReads<T>(cluster: CheckContext, work: () => T): { value: T; reads: Read[] } {
  const { value, log } = logged(trackerOf(cluster), work);
  // A Set's iterator reaches what is added on the way.
  const logs = new Set([log]);
  for (const { facts } of logs) for (const fact of facts) logs.add(fact);
  return { value, reads: [...logs].flatMap(({ reads }) => reads) };
}

/** Something that several checks need: worked out once a judgement, and only if one of them asks. */
export function sharedFact<T>(workOut: (cluster: CheckContext) => T): (cluster: CheckContext) => T {
  return (cluster) => {
    const tracker = trackerOf(cluster);
    let fact = tracker.facts.get(workOut);
    if (!fact) tracker.facts.set(workOut, (fact = logged(tracker, () => workOut(cluster))));
    // Every check that uses a fact must declare what it reads, not only the first to ask.
    tracker.log.facts.add(fact.log);
    return fact.value as T;
  };
}

/** A `sharedFact` for each value of `key`, such as a namespace. */
export function sharedFactFor<T, Key = string>(
  workOut: (cluster: CheckContext, key: Key) => T,
): (cluster: CheckContext, key: Key) => T {
  const factsOf = sharedFact(() => new Map<Key, (cluster: CheckContext) => T>());
  return (cluster, key) => {
    const facts = factsOf(cluster);
    const fact = facts.get(key) ?? sharedFact(() => workOut(cluster, key));
    facts.set(key, fact);
    return fact(cluster);
  };
}
