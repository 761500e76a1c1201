import { Argument, Command, CommanderError } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { InputError } from '../../shared/input-error.ts';
import { messageOf } from '../../shared/wording.ts';
import { errorCode, fileErrorText } from '../system/text-file.ts';
import { completions, completionScript, SHELLS, type Shell } from './completion.ts';
import { EXIT } from './exit-code.ts';
import { OPTIONS, type Flags } from './options.ts';
import { complain, print } from './terminal.ts';

const { kubeconfig, context, all, config, timeout, output, wait, from, at, notify } = OPTIONS;
const LIVE_OPTIONS = [kubeconfig, context, all, config, timeout, output];

function examples(lines: Record<string, string>): string {
  const width = Math.max(...Object.keys(lines).map((line) => line.length));
  return ['\nExamples:', ...Object.entries(lines).map(([line, what]) => `  ${line.padEnd(width)}  # ${what}`)].join(
    '\n',
  );
}

/** Commands are loaded when run, so that each starts with only the code that it needs. */
function describe(exit: (code: number) => void): Command {
  const program = new Command('masthead')
    .description('Tells whether your Kubernetes clusters are healthy. With no command, starts the tray app.')
    .version(packageJson.version)
    .option('--demo', 'start the tray app on built-in sample clusters')
    .helpCommand(true)
    .allowExcessArguments()
    .exitOverride()
    .configureOutput({ outputError: (text) => complain(text.replace(/^error: /, '').trim()) })
    .addHelpText(
      'after',
      examples({
        'masthead --demo': 'try the tray app without a cluster',
        'masthead check --all': 'check every context',
        'masthead use staging': "switch kubectl's context",
      }),
    )
    .action(async ({ demo }: { demo?: boolean }, { args: [unknown] }: Command) => {
      if (unknown !== undefined)
        throw new InputError(`There is no command "${unknown}". "masthead --help" lists them.`);
      exit(await (await import('./launch.ts')).launchApp(demo ?? false));
    });

  const command = (
    name: string,
    description: string,
    options: typeof LIVE_OPTIONS,
    uses: Record<string, string>,
  ): Command =>
    options
      .reduce((built, option) => built.addOption(option), program.command(name).description(description))
      .allowExcessArguments(false)
      .addHelpText('after', examples(uses));

  command('check', 'check the cluster once', [...LIVE_OPTIONS, wait, from, at], {
    'masthead check': 'the current context',
    'masthead check --all -o json': 'every context, for a script',
    'masthead check --wait 10m': 'wait for a new cluster to become healthy',
    'kubectl cluster-info dump | masthead check --from -': 'check a dump',
  })
    .addHelpText(
      'after',
      '\nExit codes: 0 healthy; 1 progressing, degraded or critical; 2 a usage, input or output error; 3 unknown, or a read failed.',
    )
    .action(async (flags: Flags) => exit(await (await import('./check.ts')).check(flags)));

  command('watch', 'print the status of each cluster, and again when it changes', [...LIVE_OPTIONS, notify], {
    'masthead watch --all --notify': 'every context, with desktop notifications',
    'masthead watch -o json': 'one JSON object a line',
  }).action(async (flags: Flags) => exit(await (await import('./watch.ts')).watch(flags)));

  command('nodes', 'list nodes with their role, group, zone and state', [...LIVE_OPTIONS, from, at], {
    'masthead nodes --context prod': "one cluster's nodes",
  }).action(async (flags: Flags) => exit(await (await import('./nodes.ts')).nodes(flags)));

  command('contexts', 'list contexts without connecting', [kubeconfig, config, output], {
    'masthead contexts -o json': 'for a script',
  }).action(async (flags: Flags) => exit(await (await import('./contexts.ts')).contexts(flags)));

  command('use', "switch kubectl's current context", [kubeconfig, config, output], {
    'masthead use staging': 'switch',
    'masthead use -': 'go back',
  })
    .argument('<name>', 'a context, or - for the previous one')
    .action(async (name: string, flags: Flags) => exit(await (await import('./use.ts')).use(name, flags)));

  command('cluster-role', 'print the read-only ClusterRole that every check needs', [config], {
    'masthead cluster-role | kubectl apply -f -': 'create it; then bind it to your user',
  }).action(async (flags: Flags) => (await import('./cluster-role.ts')).printClusterRole(flags));

  command('completion', 'print the script that completes commands and context names', [], {
    'source <(masthead completion bash)': 'in ~/.bashrc',
    'source <(masthead completion zsh)': 'in ~/.zshrc, after compinit',
    'masthead completion fish | source': 'in config.fish',
  })
    .addArgument(new Argument('<shell>').choices(SHELLS))
    .action((shell: Shell) => print(completionScript(shell)));

  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => print((await completions(program, words)).join('\n')));
  return program;
}

export async function runCommandLine(words: string[]): Promise<void> {
  let code: number = EXIT.healthy;
  const crash = (error: unknown): never => {
    complain(error instanceof InputError ? error.message : `Unexpected error: ${messageOf(error)}`);
    process.exit(EXIT.badInput);
  };
  process.on('uncaughtException', crash);
  const finish = (error?: Error | null): never => {
    // A reader such as `head` may leave early. Any other failed write means that the output is incomplete.
    if (error && errorCode(error) !== 'EPIPE')
      crash(new InputError(`The output cannot be written: ${fileErrorText(error)}`));
    return process.exit(code);
  };
  process.stdout.on('error', finish);
  // Exiting runs the handlers that kill plugins; dying of the signal would not.
  for (const [signal, number] of [
    ['SIGHUP', 1],
    ['SIGINT', 2],
    ['SIGTERM', 15],
  ] as const)
    process.on(signal, () => process.exit(128 + number));
  try {
    await describe((given) => (code = given)).parseAsync(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) crash(error);
    else code = error.exitCode === 0 ? EXIT.healthy : EXIT.badInput;
  }
  // Sockets and timers are still open, and closing them one by one would only delay the exit.
  process.stdout.write('', (error) => finish(process.stdout.errored ?? error));
}
