import { EXIT } from './exit-code.ts';
import { readKubeconfig, readSettings, warnAboutSettings } from './inputs.ts';
import type { Flags } from './options.ts';
import { complain, printJson, printTable } from './terminal.ts';

export async function contexts(flags: Flags): Promise<number> {
  const kubeconfig = await readKubeconfig(flags, await readSettings(flags));
  const { contexts: entries, current, problems, searched } = kubeconfig;
  problems.forEach(complain);
  warnAboutSettings(kubeconfig);
  if (flags.output === 'json') {
    const listed = entries.map(({ id, server, namespace, problem }) => ({ name: id, server, namespace, problem }));
    printJson({ version: 1, current, contexts: listed });
  } else if (entries.length > 0) {
    const rows = entries.map(({ id, server, namespace, problem }) => [
      id === current ? '*' : '',
      id,
      namespace,
      problem ?? server,
    ]);
    printTable(['CURRENT', 'NAME', 'NAMESPACE', 'SERVER'], rows);
  } else if (problems.length === 0) complain(`No contexts were found in ${searched.join(', ')}.`);
  return problems.length > 0 ? EXIT.badInput : EXIT.healthy;
}
