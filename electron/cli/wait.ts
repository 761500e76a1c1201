import { setTimeout as sleep } from 'node:timers/promises';
import { severity } from '../../shared/health.ts';
import type { Settings } from '../../shared/settings.ts';
import { duration, SECOND } from '../../shared/time.ts';
import { listed } from '../../shared/wording.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';
import { EXIT, exitCodeFor, monitoredOf, type Judged } from './exit-code.ts';
import { until } from './live.ts';
import { complain } from './terminal.ts';

/** Each step lasts three polls. */
const INTERVALS_SECONDS = [1, 2, 4, 8, 15];
const POLLS_A_STEP = 3;

function awaited({ context, summary, checks, connection }: Judged): string {
  const failing = checks.filter(
    ({ status }) => connection.state === 'connected' && severity(status) > severity('healthy'),
  );
  return `${context}: ${summary}${failing.length > 0 ? ` (${listed(failing.map(({ id }) => id))})` : ''}`;
}

/** Says what it waits for whenever that changes, and polls less and less often while problems last. */
export async function waitUntilHealthy(fleet: FleetSource, settings: Settings, mostMs: number): Promise<boolean> {
  const started = performance.now();
  let told = new Set<string>();
  const healthy = until(fleet, ({ clusters }) => {
    const open = monitoredOf(clusters).filter((cluster) => exitCodeFor([cluster]) !== EXIT.healthy);
    const lines = open.filter(({ connection }) => connection.state !== 'connecting').map(awaited);
    for (const line of lines)
      if (!told.has(line)) complain(`[${duration(performance.now() - started)}] waiting for ${line}`);
    told = new Set(lines);
    return clusters.length > 0 && open.every(({ connection }) => connection.state === 'paused');
  });
  void slowDown(fleet, settings);
  const outOfTime = sleep(mostMs).then(() => {
    complain(`Gave up after ${duration(mostMs)}.`);
    return false;
  });
  return Promise.race([healthy.then(() => true), outOfTime]);
}

async function slowDown(fleet: FleetSource, settings: Settings): Promise<void> {
  for (const intervalSeconds of INTERVALS_SECONDS) {
    fleet.configure({ ...settings, intervalSeconds });
    await sleep(POLLS_A_STEP * intervalSeconds * SECOND);
    // A server that has just started refuses for a moment what it will soon allow.
    fleet.recheck();
  }
}
