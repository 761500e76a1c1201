import { History } from '../../electron/history/history.ts';
import { HistoryFiles } from '../../electron/history/files.ts';
import { DAY, MINUTE } from '../../shared/time.ts';
import { folderWith } from '../support/files.ts';
import { reportGrowth } from './command-line.ts';
import { median } from './measure.ts';

/** 300 contexts, each of which changes its status about five times a day. */
async function openAfter(days: number) {
  const [folder, now] = [folderWith(), Date.now()];
  let at = now - days * DAY;
  const open = () => History.open(new HistoryFiles(folder, console.error), () => ({ wallTime: at, uptime: at }));
  const writing = open();
  const connection = { state: 'connected', message: '' } as const;
  const clusters = Array.from({ length: 300 }, (_, index) => ({
    context: `context-${index}`,
    status: 'healthy',
    summary: '1 of 6 nodes is not ready',
    connection,
    checks: [],
  }));
  for (let turn = 0; at < now; at += MINUTE) {
    const cluster = clusters[turn++ % clusters.length];
    cluster.status = cluster.status === 'healthy' ? 'degraded' : 'healthy';
    writing.record(clusters as never);
  }
  const runs = [];
  for (let round = 0; round < 5; round++) {
    globalThis.gc!();
    const [started, heap] = [performance.now(), process.memoryUsage().heapUsed];
    const history = open();
    const timeline = await history.timeline('context-7');
    const took = performance.now() - started;
    globalThis.gc!();
    // Each timeline is kept, or the next round would count its release.
    runs.push({ took, held: (process.memoryUsage().heapUsed - heap) / 2 ** 20, timeline });
  }
  return { ms: median(runs.map(({ took }) => took)), megabytes: median(runs.map(({ held }) => held)) };
}

export async function growHistory() {
  reportGrowth('opening a timeline, 3 to 30 days', 10, await openAfter(3), await openAfter(30));
}
