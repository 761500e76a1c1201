import type { Plugin } from '../../kubeconfig/entries.ts';
import { ConnectionFailure } from '../transport/failure.ts';
import { readPluginPolicy } from './kuberc.ts';
import { findProgram, samePath } from './programs.ts';

/** As in client-go: both sides are looked up on PATH, symbolic links are not followed, and there are no patterns. */
async function isListed(program: string, commands: string[], environment: NodeJS.ProcessEnv): Promise<boolean> {
  for (const command of commands) {
    const listed = await findProgram(command, environment);
    if (listed !== undefined && samePath(listed, program)) return true;
  }
  return false;
}

/** The file to run for a plugin. The kuberc is read each time, so a change to it applies to the next run. */
export async function permittedProgram(plugin: Plugin, environment: NodeJS.ProcessEnv): Promise<string> {
  const { command, installHint } = plugin;
  const policy = await readPluginPolicy(environment);
  if (policy.type === 'DenyAll') {
    const message = `The credential plugin ${command} is not allowed to run, because ${policy.file} sets credentialPluginPolicy to DenyAll.`;
    throw new ConnectionFailure('misconfigured', 'PluginDenied', message);
  }
  const program = await findProgram(command, environment);
  if (program === undefined) {
    const message = `The credential plugin ${command} is not installed, or not on PATH. ${installHint}`;
    throw new ConnectionFailure('misconfigured', 'PluginMissing', message.trim());
  }
  if (policy.type === 'Allowlist' && !(await isListed(program, policy.commands, environment))) {
    const message = `The credential plugin ${program} is not allowed to run, because it is not in the credentialPluginAllowlist of ${policy.file}.`;
    throw new ConnectionFailure('misconfigured', 'PluginDenied', message);
  }
  return program;
}
