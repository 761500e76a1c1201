import { expect } from 'vitest';
import { reportOf } from '../../../electron/cli/verdict-json.ts';
import type { ClusterState } from '../../../shared/fleet.ts';
import type { ClusterReport, Finding } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import { masthead } from '../../support/cli.ts';
import type { Cluster } from './cluster.ts';
import { withLeasesShifted, type ShiftedClock } from './time-shift.ts';

const KINDS = [
  ...['nodes', 'namespaces', 'pods', 'services', 'endpointslices', 'events', 'leases', 'componentstatuses'],
  ...['deployments', 'statefulsets', 'daemonsets', 'poddisruptionbudgets', 'certificatesigningrequests'],
  ...['apiservices', 'mutatingwebhookconfigurations', 'validatingwebhookconfigurations'],
];
const NEED_A_SERVER = ['api.dns', 'api.ready', 'api.certificates'];

/** What the built CLI makes of a dump that kubectl takes now. */
export async function verdictOnDump({ kubectl }: Cluster, clock: ShiftedClock, context: string) {
  const at = new Date(clock.wallTime()).toISOString();
  const input = withLeasesShifted(await kubectl(`get ${KINDS.join(',')} --all-namespaces -o json`), clock.aheadMs);
  const words = ['check', '--from', '-', '--at', at, '--context', context, '-o', 'json'];
  const { stdout, stderr } = await masthead(words, { input });
  if (!stdout) throw new Error(`The CLI gave no verdict: ${stderr}`);
  return JSON.parse(stdout as string).clusters[0];
}

function comparable({ status, partial, summary, checks }: ClusterReport, since: (time: string) => unknown) {
  const judged = checks.filter(({ id }) => !NEED_A_SERVER.includes(id));
  const timed = (finding: Finding) => ({ ...finding, since: finding.since && since(finding.since) });
  return { status, partial, summary, checks: judged.map((it) => ({ ...it, findings: it.findings.map(timed) })) };
}

/** In all that a dump can give. A monitor sees a problem begin, where a dump may hold only a slightly later change. */
export function expectSameVerdict(saved: ClusterReport, live: ClusterState) {
  const near = (time: string) =>
    expect.toSatisfy((other) => Math.abs(Date.parse(other) - Date.parse(time)) < MINUTE, time);
  expect(comparable(saved, (time) => time)).toEqual(comparable(reportOf(live) as ClusterReport, near));
}
