/** History on real files, on a machine whose clocks the test moves. */
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { HistoryFiles } from '../../electron/history/files.ts';
import { History } from '../../electron/history/history.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { MINUTE } from '../../shared/time.ts';
import type { GapReason } from '../../shared/window.ts';

export const START = Date.parse('2027-01-04T00:00:00Z');

export const inMinutes = (spans) =>
  spans.map(({ from, to, status, reason }) => [(from - START) / MINUTE, (to - START) / MINUTE, reason ?? status]);

export const filesIn = (folder: string) =>
  readdirSync(folder)
    .sort()
    .map((name) => path.join(folder, name));

export const bytesIn = (folder: string) => filesIn(folder).reduce((sum, file) => sum + statSync(file).size, 0);

/** One run of the app, begun this many minutes after START. */
export function runHistory(folder: string, minute: number, clockErrorMs = 0) {
  const problems: string[] = [];
  const now = () => ({ wallTime: START + minute * MINUTE + clockErrorMs, uptime: minute * MINUTE });
  const history = History.open(new HistoryFiles(folder, (problem) => problems.push(problem)), now);
  const entries = async (context = 'prod') => (await history.timeline(context))().reverse();
  return {
    history,
    problems,
    entries,
    /** Reports these states each minute, as the app does. */
    hold(minutes: number, ...clusters: ClusterState[]) {
      for (const end = minute + minutes; minute < end; minute = Math.min(end, minute + 1)) history.record(clusters);
    },
    skip: (minutes: number) => (minute += minutes),
    setClockError: (ms: number) => (clockErrorMs = ms),
    stop: (reason: GapReason = 'quit') => history.interrupt(reason),
    strip: (context = 'prod') => inMinutes(history.strip(context, now().wallTime)),
    timeline: async (context = 'prod') => inMinutes(await entries(context)),
  };
}
