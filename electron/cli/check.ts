import { severity } from '../../shared/health.ts';
import { EXIT, exitCodeFor } from './exit-code.ts';
import type { Flags } from './options.ts';
import { print, printJson } from './terminal.ts';
import { reportOf } from './verdict-json.ts';
import { verdictText } from './verdict-text.ts';
import { obtainVerdicts } from './verdicts.ts';

export async function check(flags: Flags): Promise<number> {
  const { clusters, incomplete, gaveUp } = await obtainVerdicts(flags);
  if (flags.output === 'json') printJson({ version: 1, clusters: clusters.map(reportOf) });
  else {
    const worstFirst = clusters.toSorted((one, other) => severity(other.status) - severity(one.status));
    print(worstFirst.map((cluster) => verdictText(cluster, clusters.length === 1)).join('\n'));
  }
  const code = exitCodeFor(clusters);
  if (code === EXIT.unhealthy) return code;
  return incomplete ? EXIT.badInput : gaveUp ? EXIT.unknown : code;
}
