import { messageOf } from '../../shared/wording.ts';
import { selectionName, type Selection } from './kind.ts';

/** Why objects could not be read. A kind that is not installed leaves no gap: it just has no objects. */
export interface Gap {
  /** `stale` covers every failure but a missing permission. `omitted` is what a dump or a setting leaves out. */
  cause: 'forbidden' | 'stale' | 'loading' | 'omitted';
  /** Fit to be the summary of an `unknown` check; names the missing permission. */
  message: string;
}

/** The read is permitted and has not succeeded, so the verdict may change without the cluster changing. */
export function isUnread(gap: Gap | undefined): boolean {
  return gap?.cause === 'stale' || gap?.cause === 'loading';
}

export function loading(selection: Selection): Gap {
  return { cause: 'loading', message: `Still reading ${selectionName(selection)}` };
}

export function forbidden(selection: Selection): Gap {
  const verb = selection.kind.names ? 'get' : 'list';
  return { cause: 'forbidden', message: `No permission to ${verb} ${selectionName(selection)}` };
}

export function stale(selection: Selection, error: unknown): Gap {
  return { cause: 'stale', message: `Cannot read ${selectionName(selection)}: ${messageOf(error)}` };
}
