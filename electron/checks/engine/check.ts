import type { Level } from '../../../shared/health.ts';
import type { KubectlTarget } from '../../../shared/shell.ts';
import type { CheckContext } from './check-context.ts';

export interface Subject {
  kind: string;
  /** Empty or absent for what belongs to the whole cluster. */
  namespace?: string;
  name: string;
}

/** What one check sees of a cause. Symptoms with the same subject become one finding. */
export interface Symptom {
  level: Level;
  subject: Subject;
  reason: string;
  /** Never says how long ago: an unchanged cluster must give an unchanged verdict. */
  message: string;
  /** A few words that can stand as the cluster's summary. Symptoms that share one are counted once there. */
  headline: string;
  since?: number;
  /** The arguments of the kubectl command that shows more. */
  look: string[];
  /** Only where that command is for another cluster. */
  kubectl?: KubectlTarget;
  /** The subject owns pods, and so gets one finding across all checks. */
  ownsPods?: true;
}

export interface Outcome {
  summary: string;
  symptoms?: Symptom[];
  /** The check does not apply here. */
  skipped?: true;
  /** Why all or part of what the check needs could not be seen. */
  unseen?: string;
}

export type Check = (cluster: CheckContext) => Outcome;

export function skipped(why: string): Outcome {
  return { summary: why, skipped: true };
}

export function unknown(why: string): Outcome {
  return { summary: why, unseen: why };
}

export const NO_SERVER = skipped('A dump has no server to ask');
export const REACHABILITY_ONLY = skipped('Only reachability is monitored');

export function inNamespace(namespace: string | undefined, ...words: string[]): string[] {
  return namespace ? ['-n', namespace, ...words] : words;
}

export function describe(resource: string, { namespace, name }: Omit<Subject, 'kind'>): string[] {
  return inNamespace(namespace, 'describe', resource, ...(name.startsWith('-') ? ['--', name] : [name]));
}

export const LIST_NODES = ['get', 'nodes', '-o', 'wide'];
