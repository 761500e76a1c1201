import { spawnSync } from 'node:child_process';
import { systemClock, type Clock } from './clock.ts';
import { MEGABYTE } from './text-file.ts';

export interface RunOptions {
  clock?: Clock;
  environment: NodeJS.ProcessEnv;
  deadlineMs: number;
  signal?: AbortSignal;
  /** Gives the program the user's terminal, as kubectl does. Otherwise its input is closed. */
  terminal?: boolean;
  /** Called with all of its error output so far. */
  onMessage?: (text: string) => void;
}

export interface RunResult {
  ending: 'success' | 'failure' | 'deadline' | 'too-much-output';
  stdout: string;
  stderr: string;
}

const MAX_OUTPUT_BYTES = MEGABYTE;
/** Output may still be on its way when a program exits. */
const LAST_OUTPUT_MS = 500;

const running = new Set<() => void>();
process.on('exit', () => running.forEach((kill) => kill()));

function killTree(pid: number, ownGroup: boolean): void {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(ownGroup ? -pid : pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

/** Runs a program to its end, or kills it together with all that it started. */
export async function runProgram(command: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { clock = systemClock, environment, deadlineMs, signal, terminal = false, onMessage } = options;
  const { execa } = await import('execa');
  signal?.throwIfAborted();
  // A process group of its own is what lets the whole tree be killed, but it would cost the terminal.
  const ownGroup = !terminal && process.platform !== 'win32';
  const child = execa(command, args, {
    env: environment,
    extendEnv: false,
    detached: ownGroup,
    stdio: terminal ? ['inherit', 'pipe', 'inherit'] : ['ignore', 'pipe', 'pipe'],
    buffer: false,
    reject: false,
  });

  const output = { stdout: '', stderr: '' };
  let cutShort: RunResult['ending'] | undefined;
  const closePipes = (): void => [child.stdout, child.stderr].forEach((stream) => stream?.destroy());
  const kill = (why: RunResult['ending'] = 'failure'): void => {
    cutShort ??= why;
    if (child.pid !== undefined) killTree(child.pid, ownGroup);
    closePipes();
  };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
      if (output[name].length > MAX_OUTPUT_BYTES) kill('too-much-output');
      else if (name === 'stderr') onMessage?.(output.stderr);
    });
  }
  let timer = clock.after(deadlineMs, () => kill('deadline'));
  // A browser or an agent that it started may hold the pipes open long after.
  child.once('exit', () => {
    timer.cancel();
    timer = clock.after(LAST_OUTPUT_MS, closePipes);
  });
  const cancel = (): void => kill();
  running.add(cancel);
  signal?.addEventListener('abort', cancel);

  const { exitCode, originalMessage } = await child;
  timer.cancel();
  running.delete(cancel);
  signal?.removeEventListener('abort', cancel);
  signal?.throwIfAborted();
  if (child.pid === undefined) output.stderr = originalMessage ?? '';
  return { ...output, ending: cutShort ?? (exitCode === 0 ? 'success' : 'failure') };
}
