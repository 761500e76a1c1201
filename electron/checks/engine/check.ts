import type { CheckId, Level, ObjectRef } from '../../../shared/health.ts';
import type { ContextSettings } from '../../../shared/settings.ts';
import { isUnread } from '../../objects/gap.ts';
import type { Kind, Selection } from '../../objects/kind.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import type { CheckContext } from './check-context.ts';

/** What one check sees of a cause. Symptoms with the same subject and topic become one finding. */
export interface Symptom {
  level: Level;
  subject: ObjectRef;
  /** Only where one object can have findings of several checks at once, such as a node that is unready and unexpected. */
  topic?: string;
  reason: string;
  /** Never says how long ago: an unchanged cluster must give an unchanged verdict. */
  message: string;
  /** A few words that can stand as the cluster's summary. Symptoms that share one are counted once there. */
  headline: string;
  since?: number;
  /** The arguments of the kubectl command that shows more. */
  command: string[];
  /** The objects whose events and logs can explain it. By default, the subject. */
  evidence?: ObjectRef[];
  /** Its subject has no ready pod. That is news even at the same level, and counts in the cluster's summary. */
  down?: true;
  /** Whether another symptom is only an effect of this one, and so gets no finding of its own. */
  explains?: (other: Symptom) => boolean;
  /** Objects whose own symptoms are told as part of this one's finding. */
  includes?: ObjectRef[];
  /** The subject is in the cluster that the `machines` setting names. */
  paired?: true;
}

export interface Outcome {
  summary: string;
  symptoms?: Symptom[];
  /** The check does not apply here. */
  skipped?: true;
  /** Why the rule cannot tell, although all that it needs was read. */
  unknown?: string;
  /** What the settings name and the cluster lacks. That makes the check unknown too, but hides no earlier finding. */
  absent?: string;
}

/** Objects that a check reads. */
export interface Need {
  kind: Kind;
  /** The default is the whole cluster. It may look at the settings, and at the other objects that the check needs. */
  namespaces?: (cluster: CheckContext) => readonly string[];
  /** In place of `namespaces`, where only some of the objects are needed. */
  parts?: (cluster: CheckContext) => readonly Omit<Selection, 'kind'>[];
  /** It is never asked for on this check's behalf, but used where it has been read anyway, as in a dump. */
  ifRead?: true;
  /** The default is always. */
  when?: (cluster: CheckContext) => boolean;
  /** In the cluster that the `machines` setting names. */
  paired?: true;
}

/** A function if the kinds depend on the settings. */
export type Needs = readonly Need[] | ((settings: ContextSettings) => readonly Need[]);

/** The read plan, the ClusterRole, a dump's contents and the window's titles all follow from these declarations. */
export interface Check {
  id: CheckId;
  title: string;
  reasons: readonly string[];
  /** Why it does not apply with these settings. Nothing is then read for it. */
  skip?: (settings: ContextSettings) => string | undefined;
  /** It judges the server's own answers, and so also runs under `monitor: reachability`. */
  reachability?: true;
  /** If one of these cannot be read, the check is unknown and its rule is not run. */
  requires?: Needs;
  /** If one of these cannot be read, the rule runs on the rest, and the check is unknown unless it finds a problem. */
  reads?: Needs;
  /** These only refine the result, so the check does without any that cannot be read. */
  consults?: Needs;
  /** It reports on whatever pods there are, so at the same level a check with something particular to say goes first. */
  general?: true;
  /** Pure. Reading anything that is not declared above makes the check fail. */
  run: (cluster: CheckContext) => Outcome;
}

export function skipped(why: string): Outcome {
  return { summary: why, skipped: true };
}

export function unknown(why: string): Outcome {
  return { summary: why, unknown: why };
}

export const NO_SERVER = skipped('A dump has no server to ask');

export const inSystemNamespace = (): string[] => [SYSTEM_NAMESPACE];

/** For `reads`: ignores a missing permission, but makes the check unknown if the read fails otherwise. */
export function whileFailing(needs: readonly Need[]): Need[] {
  return needs.map((need) => ({ ...need, when: ({ objects }) => isUnread(objects.gap(need.kind)) }));
}
