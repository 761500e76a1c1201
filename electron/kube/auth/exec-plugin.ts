import type { SignIn } from '../../../shared/health.ts';
import { redact, secretsIn, withoutSecrets } from '../../../shared/redact.ts';
import { shellLine, shellWord } from '../../../shared/shell.ts';
import { duration, MINUTE, SECOND } from '../../../shared/time.ts';
import { clipped } from '../../../shared/wording.ts';
import type { Cluster, Plugin } from '../../kubeconfig/entries.ts';
import type { Clock } from '../../system/clock.ts';
import { Backoff } from '../../system/backoff.ts';
import type { Credential } from '../transport/credential-files.ts';
import { ConnectionFailure } from '../transport/failure.ts';
import { limitConcurrency } from '../../system/concurrency.ts';
import { digest } from './consents.ts';
import { execInfo, readAnswer } from './exec-credential.ts';
import { withoutBrowser } from './no-browser.ts';
import { asQuiet, findProgram, programName, type QuietPlugin } from './quiet-plugins.ts';
import { runProgram, type RunResult } from '../../system/run-program.ts';

/** Time for a person to sign in with a browser and a second factor. */
const ASKED_DEADLINE_MS = 5 * MINUTE;
const RENEW_BEFORE_EXPIRY_MS = MINUTE;
/** A plugin that answers from its own cache may hand out a token that is about to expire. */
const SHORTEST_REUSE_MS = 10 * SECOND;
const LONGEST_QUOTE = 500;
/** Cloud CLIs take a second of processor each. */
const inTurn = limitConcurrency(4, 2 * SECOND);

export interface PluginRules {
  clock: Clock;
  environment: NodeJS.ProcessEnv;
  /** The deadline of a run that nobody asked for. */
  pluginTimeoutMs: number;
  /** A run that was asked for may use this process's terminal. */
  terminal: boolean;
  signal: AbortSignal;
}

export function pluginKey(plugin: Plugin, cluster: Cluster): string {
  const { command, args, env, apiVersion, provideClusterInfo } = plugin;
  return digest([command, args, env, apiVersion, provideClusterInfo && cluster]);
}

/** One plugin command and its credential, shared by every context that uses it. It runs once at a time. */
export class ExecPlugin {
  readonly key: string;
  /** Why the last run failed, until one succeeds. */
  failure: ConnectionFailure | undefined;
  /** When a plugin that never prompts may be tried again after a failure. */
  retryAt = 0;
  /** Called when a run starts, speaks or ends. */
  readonly listeners = new Set<() => void>();
  /** While a run that the user asked for waits: what it has said, such as a device code. */
  prompt: string | undefined;
  readonly #plugin: Plugin;
  readonly #cluster: Cluster;
  readonly #rules: PluginRules;
  readonly #backoff = new Backoff(10 * SECOND, 2.5 * MINUTE);
  #held: { credential: Credential; until: number } | undefined;
  #running: Promise<Credential> | undefined;

  constructor(plugin: Plugin, cluster: Cluster, rules: PluginRules) {
    this.key = pluginKey(plugin, cluster);
    this.#plugin = plugin;
    this.#cluster = cluster;
    this.#rules = rules;
  }

  get name(): string {
    return programName(this.#plugin.command);
  }

  /** The credential, if it can be had without starting the plugin. */
  get available(): Credential | Promise<Credential> | undefined {
    return this.#held && Date.now() < this.#held.until ? this.#held.credential : this.#running;
  }

  /** Many requests may be refused with one credential, and only the first of them should cause a run. */
  discard(credential = this.#held?.credential): void {
    if (this.#held?.credential === credential) this.#held = undefined;
  }

  /** Asked afresh each time, since the AWS profile may have changed. */
  quiet(): Promise<QuietPlugin | undefined> {
    return asQuiet(this.#plugin, this.#rules.environment);
  }

  async signIn(): Promise<SignIn> {
    const quiet = await this.quiet();
    const { command, args, env } = this.#plugin;
    const variables = Object.entries(env).map(
      ([name, value]) => `${shellWord(name)}=${shellWord(this.#redact(value))} `,
    );
    return {
      group: quiet ? `${quiet.provider}/${quiet.account}` : this.key,
      need: `${quiet?.provider ?? this.name} sign-in`,
      command: variables.join('') + shellLine([command, ...args].map((word) => withoutSecrets(this.#redact(word)))),
    };
  }

  async program(): Promise<string> {
    const { command, installHint } = this.#plugin;
    const found = await findProgram(command, this.#rules.environment);
    if (found !== undefined) return found;
    const message = `The credential plugin ${command} is not installed, or not on PATH. ${installHint}`;
    throw new ConnectionFailure('misconfigured', 'PluginMissing', message.trim());
  }

  run(asked: boolean): Promise<Credential> {
    this.#running ??= this.#obtain(asked).finally(() => {
      this.#running = undefined;
      this.#say(undefined);
    });
    return this.#running;
  }

  #say(prompt: string | undefined): void {
    this.prompt = prompt;
    for (const listener of this.listeners) listener();
  }

  #redact(text: string): string {
    return redact(text, secretsIn(this.#plugin.args, this.#plugin.env));
  }

  #quote(stderr: string): string {
    return clipped(this.#redact(stderr).trim(), LONGEST_QUOTE);
  }

  async #obtain(asked: boolean): Promise<Credential> {
    const { args, env, needsTerminal } = this.#plugin;
    const { signal, pluginTimeoutMs } = this.#rules;
    const terminal = asked && this.#rules.terminal;
    if (needsTerminal && !terminal) throw await this.#fail('needs a terminal (interactiveMode: Always)', '');
    const program = await this.program();
    const info = await execInfo(this.#plugin, this.#cluster, terminal);
    const environment = { ...this.#rules.environment, ...env, KUBERNETES_EXEC_INFO: info };
    const deadlineMs = asked ? ASKED_DEADLINE_MS : pluginTimeoutMs;
    const onMessage = asked ? (text: string): void => this.#say(this.#quote(text)) : undefined;
    const start = (within: NodeJS.ProcessEnv): Promise<RunResult> =>
      runProgram(program, args, { environment: within, deadlineMs, signal, terminal, onMessage });

    onMessage?.('');
    const { result, browserWanted } = await inTurn(async () =>
      asked ? { result: await start(environment), browserWanted: false } : withoutBrowser(environment, start),
    );
    const answer = result.ending === 'success' ? await readAnswer(result.stdout) : undefined;
    if (!answer) {
      const endings = {
        success: 'printed no credential',
        failure: 'failed',
        deadline: `did not finish in ${duration(deadlineMs)}`,
        'too-much-output': 'printed more than the limit of 1 MB',
      };
      throw await this.#fail(browserWanted ? 'wants to open a browser' : endings[result.ending], result.stderr);
    }
    const until = Math.max(answer.expiresAt - RENEW_BEFORE_EXPIRY_MS, Date.now() + SHORTEST_REUSE_MS);
    this.#held = { credential: answer.credential, until };
    this.failure = undefined;
    this.#backoff.reset();
    return answer.credential;
  }

  async #fail(what: string, stderr: string): Promise<ConnectionFailure> {
    const signIn = await this.signIn();
    const said = this.#quote(stderr).replace(/\.$/, '');
    const message = `${this.name} ${what}${said && `: ${said}`}. Sign in, or try it in a terminal: ${signIn.command}`;
    this.retryAt = Date.now() + this.#backoff.next();
    return (this.failure = new ConnectionFailure('sign-in-needed', 'PluginFailed', message, signIn));
  }
}
