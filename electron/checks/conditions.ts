import type { Level } from '../../shared/health.ts';
import type { Condition } from '../objects/metadata.ts';

interface Conditioned {
  readonly conditions: readonly Condition[];
}

export function conditionOf({ conditions }: Conditioned, type: string): Condition | undefined {
  for (const condition of conditions) if (condition.type === type) return condition;
  return undefined;
}

export function conditionWith(object: Conditioned, type: string, status: 'True' | 'False'): Condition | undefined {
  const condition = conditionOf(object, type);
  return condition?.status === status ? condition : undefined;
}

/** A cluster's own sentence, fit to be continued. */
export function quoted(text: string): string {
  const trimmed = text.trim();
  return trimmed.endsWith('.') ? trimmed.slice(0, -1) : trimmed;
}

/** "What is wrong: the message (TheReason)", with whichever of the two there are. */
export function explained(what: string, why: { reason?: string; message?: string } | undefined): string {
  const message = quoted(why?.message ?? '');
  return `${what}${message && `: ${message}`}${why?.reason ? ` (${why.reason})` : ''}`;
}

/** What an object says is wrong with it. */
export interface FailedState {
  level: Level;
  reason: string;
  what: string;
  why?: { reason?: string; message?: string };
  since?: number;
}
