import type { NodeRow } from '../../shared/health.ts';
import { EXIT, monitoredOf, type Judged } from './exit-code.ts';
import type { Flags } from './options.ts';
import { complain, printJson, printTable } from './terminal.ts';
import { obtainVerdicts } from './verdicts.ts';

const HEADS = ['NAME', 'ROLE', 'GROUP', 'ZONE', 'HOSTNAME', 'ADDRESSES', 'VERSION', 'READY', 'USABLE'];

function cells({ name, role, group, zone, hostname, addresses, version, ready, usable }: NodeRow): string[] {
  const answers = [ready, usable].map((holds) => (holds ? 'yes' : 'no'));
  return [name, role, group, zone, hostname, addresses.join(','), version, ...answers].map((cell) => cell || '-');
}

function whyUnread({ checks, connection }: Judged, rows: NodeRow[]): string | undefined {
  if (connection.state !== 'connected') return connection.message;
  const check = checks.find(({ id }) => id === 'nodes.ready');
  return rows.length === 0 && (check?.status === 'unknown' || check?.status === 'skipped') ? check.summary : undefined;
}

export async function nodes(flags: Flags): Promise<number> {
  const verdicts = await obtainVerdicts(flags);
  const clusters = monitoredOf(verdicts.clusters).map((cluster) => {
    const rows = verdicts.nodes(cluster.context);
    return { context: cluster.context, problem: whyUnread(cluster, rows), nodes: rows };
  });
  const unread = clusters.filter(({ problem }) => problem !== undefined);
  if (flags.output === 'json') printJson({ version: 1, clusters });
  else {
    for (const { context, problem = '' } of unread) complain(`${context}: ${problem}`);
    const lead = (text: string): string[] => (clusters.length > 1 ? [text] : []);
    const rows = clusters.flatMap(({ context, nodes: own }) => own.map((row) => [...lead(context), ...cells(row)]));
    if (unread.length < clusters.length) printTable([...lead('CONTEXT'), ...HEADS], rows);
  }
  return verdicts.incomplete ? EXIT.badInput : unread.length > 0 ? EXIT.unknown : EXIT.healthy;
}
