import { userInfo } from 'node:os';
import { SECOND } from '../../shared/time.ts';
import { runProgram } from './run-program.ts';

const DEADLINE_MS = 10 * SECOND;
/** Separates the variables from whatever the start-up files print. */
const MARK = '_masthead_environment_';
/** Keeps shell frameworks from asking about updates or starting tmux. */
const NO_PROMPTS = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTART: 'false', ZSH_TMUX_AUTOSTARTED: 'true' };

/**
 * What a terminal would have. Started from the Dock or at login, the app lacks the PATH, KUBECONFIG and AWS_PROFILE
 * that the shell's start-up files set. Started from a terminal, it has them already, and they may be meant for this run.
 */
export async function loginEnvironment(
  own: NodeJS.ProcessEnv = process.env,
  deadlineMs = DEADLINE_MS,
): Promise<NodeJS.ProcessEnv> {
  const fromTerminal = !['', 'dumb', 'linux'].includes(own.TERM ?? '');
  if (process.platform === 'win32' || fromTerminal) return own;
  const shell = own.SHELL ?? userInfo().shell ?? '/bin/sh';
  const script = `/usr/bin/printf %s ${MARK}; /usr/bin/env -0`;
  const { stdout } = await runProgram(shell, ['-i', '-l', '-c', script], {
    environment: { ...own, ...NO_PROMPTS },
    deadlineMs,
  });
  const variables = (stdout.split(MARK)[1] ?? '').split('\0').slice(0, -1);
  const found = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2))) as NodeJS.ProcessEnv;
  return { ...own, ...found };
}
