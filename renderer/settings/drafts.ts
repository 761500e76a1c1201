/**
 * Typing that has not been saved, kept for when its field is shown again. The page's storage is held in memory by the
 * main process, so it outlasts the window and ends with the app.
 */
import { ui } from '../ui-state.svelte.ts';

export interface Draft {
  text: string;
  /** What the field held before. Once that has changed, the draft was saved or is out of date. */
  base: string;
  error?: string | undefined;
}

export interface DraftSlot {
  read: () => Draft | undefined;
  write: (draft: Draft | undefined) => void;
}

export function draftSlot(path: readonly string[]): DraftSlot {
  const key = JSON.stringify([ui.overview.demo, ...path]);
  return {
    read: () => (JSON.parse(localStorage.getItem(key) ?? 'null') as Draft | null) ?? undefined,
    write: (draft) => (draft ? localStorage.setItem(key, JSON.stringify(draft)) : localStorage.removeItem(key)),
  };
}
