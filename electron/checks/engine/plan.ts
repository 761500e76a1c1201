/** Works out what to read of a cluster, from what its checks declare. */
import type { ContextSettings } from '../../../shared/settings.ts';
import { messageOf } from '../../../shared/wording.ts';
import type { Gap } from '../../objects/gap.ts';
import { kindKey, selectionKey, supersetsOf, type Kind } from '../../objects/kind.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { Observation } from '../../objects/observation.ts';
import { CHECKS } from '../check-list.ts';
import { checkContext, sharedFactFor, withReads, type CheckContext, type Read } from './check-context.ts';
import type { Check, Need, Needs } from './check.ts';

export interface PlannedCheck {
  check: Check;
  /** Why it does not run. */
  skipped?: string;
  /** Why its needs could not be worked out. */
  failure?: string;
  requires: Read[];
  reads: Read[];
  consults: Read[];
  /** What was read in order to work out the three lists above. */
  readToPlan: Read[];
}

export interface Plan {
  cluster: CheckContext;
  checks: PlannedCheck[];
  /** All that any check needs, each once. */
  needed: Read[];
}

/** The node count and the node table need these whichever checks are ignored. */
const ALWAYS_READ: Read[] = [{ kind: NODES }];

export function readName(read: Read): string {
  return selectionKey(read) + (read.paired ? ' of the cluster that holds the Machines' : '');
}

function needsFor(needs: Needs = [], settings: ContextSettings): readonly Need[] {
  return typeof needs === 'function' ? needs(settings) : needs;
}

/** Every kind that the checks can need with these settings, each once. */
export function kindsOf(checks: readonly Check[], settings: ContextSettings): Kind[] {
  const needs = checks.flatMap(({ requires, reads, consults }) =>
    [requires, reads, consults].flatMap((some) => needsFor(some, settings)),
  );
  return [...new Map([...ALWAYS_READ, ...needs].map(({ kind }) => [kindKey(kind), kind])).values()];
}

function whySkipped({ id, reachability, skip }: Check, settings: ContextSettings): string | undefined {
  if (settings.ignore.includes(id)) return 'Ignored in the settings';
  if (settings.monitor === 'reachability' && !reachability) return 'Only reachability is monitored';
  return skip?.(settings);
}

function readsOf(need: Need, cluster: CheckContext): Read[] {
  const { kind, namespaces, parts, when, paired, ifRead } = need;
  if ((paired && !cluster.paired) || when?.(cluster) === false) return [];
  const scopes = parts?.(cluster) ?? namespaces?.(cluster).map((namespace) => ({ namespace })) ?? [{}];
  return scopes.map((scope) => ({ ...scope, kind, paired, ifRead }));
}

/** Most needs are shared by several checks. */
const sharedReadsOf = sharedFactFor((cluster, need: Need) => readsOf(need, cluster));

function resolved(needs: Needs | undefined, cluster: CheckContext): Read[] {
  return [...new Set(needsFor(needs, cluster.settings))].flatMap((need) => sharedReadsOf(cluster, need));
}

function planCheck(check: Check, cluster: CheckContext): PlannedCheck {
  const nothing = { check, requires: [], reads: [], consults: [], readToPlan: [] };
  const skipped = whySkipped(check, cluster.settings);
  if (skipped !== undefined) return { ...nothing, skipped };
  try {
    const { value, reads } = withReads(cluster, () => ({
      requires: resolved(check.requires, cluster),
      reads: resolved(check.reads, cluster),
      consults: resolved(check.consults, cluster),
    }));
    return { check, ...value, readToPlan: reads };
  } catch (error) {
    return { ...nothing, failure: messageOf(error) };
  }
}

export function declaredBy({ requires, reads, consults }: PlannedCheck): Read[] {
  return [...requires, ...reads, ...consults];
}

/** Needs can depend on what has been read, so the plan is made again whenever objects change. */
export function planChecks(observation: Omit<Observation, 'connection'>, checks: readonly Check[] = CHECKS): Plan {
  const cluster = checkContext(observation);
  const planned = checks.map((check) => planCheck(check, cluster));
  const all = [...(observation.settings.monitor === 'full' ? ALWAYS_READ : []), ...planned.flatMap(declaredBy)].filter(
    ({ ifRead }) => !ifRead,
  );
  return { cluster, checks: planned, needed: [...new Map(all.map((read) => [readName(read), read])).values()] };
}

export function gapOf({ objects, paired }: CheckContext, read: Read): Gap | undefined {
  return (read.paired ? paired?.objects : objects)?.gap(read.kind, read.namespace, read.filter);
}

/** Objects are read by themselves only if no wider read holds them, or that read is forbidden. */
export function readsToMake({ cluster, needed }: Plan): Read[] {
  const permitted = new Set(needed.filter((read) => gapOf(cluster, read)?.cause !== 'forbidden').map(readName));
  return needed.filter(
    (read) =>
      !supersetsOf(read)
        .slice(1)
        .some((wider) => permitted.has(readName(wider))),
  );
}
