import { MINUTE } from '../../shared/time.ts';
import type { GapReason, TimelineEntry } from '../../shared/window.ts';

/** A restart takes a moment, and is not worth a row. */
const SHORTEST_GAP = MINUTE;

export const GAP_WORDS: Record<GapReason, { title: string; text: string }> = {
  asleep: { title: 'Asleep', text: 'This computer was asleep' },
  quit: { title: 'Not running', text: 'Masthead was not running' },
  killed: { title: 'Not running', text: 'Masthead or this computer stopped unexpectedly' },
  frozen: { title: 'Not running', text: 'Masthead was frozen, or this computer slept without telling Masthead' },
  demo: { title: 'Not monitored', text: 'Masthead was switched to the demo' },
  connecting: { title: 'Connecting', text: 'Waiting for the first answer from the cluster' },
  'not-monitored': { title: 'Not monitored', text: 'Monitoring was turned off for this context' },
  'not-in-kubeconfig': { title: 'Not monitored', text: 'The context was not in any kubeconfig' },
  'clock-changed': { title: 'No record', text: 'This computer’s clock was changed' },
  'not-saved': { title: 'No record', text: 'History could not be saved' },
  'not-recorded': { title: 'No record', text: 'The reason for this gap was not recorded' },
};

/** Newest first. The newest is the present, so it shows however short it is. */
export function timelineRows(entries: readonly TimelineEntry[]): TimelineEntry[] {
  return entries.filter(({ status, from, to }, index) => index === 0 || status !== 'gap' || to - from >= SHORTEST_GAP);
}
