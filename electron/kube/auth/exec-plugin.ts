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
import { cacheFor, type CachedCredential } from './cached-credential.ts';
import { digest } from './consents.ts';
import { execInfo, readExecCredential } from './exec-credential.ts';
import { withoutBrowser } from './no-browser.ts';
import { recognisePlugin, type KnownPlugin } from './known-plugins.ts';
import { permittedProgram } from './plugin-policy.ts';
import { programName } from './programs.ts';
import { runProgram, type RunResult } from '../../system/run-program.ts';

/** Time for a person to sign in with a browser and a second factor. */
const ASKED_DEADLINE_MS = 5 * MINUTE;
const RENEW_BEFORE_EXPIRY_MS = MINUTE;
/** A plugin that answers from its own cache may hand out a token that is about to expire. */
const SHORTEST_REUSE_MS = 10 * SECOND;
const REUSE_WHEN_EXPIRED_MS = 5 * MINUTE;
/** Jitter can double this, and the retry then waits for the next poll. Together they stay under 5 min. */
export const RETRY_CAP_MS = 2 * MINUTE;
const LONGEST_QUOTE = 500;
/** Cloud CLIs take a second of processor each. */
const limitRuns = limitConcurrency(4, 2 * SECOND);

export interface PluginRules {
  clock: Clock;
  environment: NodeJS.ProcessEnv;
  /** The timeout of a background run. */
  pluginTimeoutMs: number;
  /** A run that the user asked for may use this process's terminal. */
  terminal: boolean;
  signal: AbortSignal;
}

export function pluginKey(plugin: Plugin, cluster: Cluster): string {
  const { command, args, env, apiVersion, provideClusterInfo } = plugin;
  return digest([command, args, env, apiVersion, provideClusterInfo && cluster]);
}

function reuseMs(lifetimeMs: number): number {
  // Expired on arrival: this machine's clock is probably ahead. If it is not, the server's 401 causes a renewal.
  if (lifetimeMs <= 0) return REUSE_WHEN_EXPIRED_MS;
  return Math.max(lifetimeMs - RENEW_BEFORE_EXPIRY_MS, SHORTEST_REUSE_MS);
}

/** One plugin command and its credential, shared by every context that uses it. It runs once at a time. */
export class ExecPlugin {
  readonly key: string;
  /** Why the last run failed, until one succeeds. */
  failure: ConnectionFailure | undefined;
  /** When a plugin that never prompts may be tried again after a failure, on the monotonic clock. */
  retryAt = 0;
  /** Called when a run starts, prints a message or ends. */
  readonly listeners = new Set<() => void>();
  /** While a run that the user asked for waits: what it has printed, such as a device code. */
  prompt: string | undefined;
  readonly #plugin: Plugin;
  readonly #cluster: Cluster;
  readonly #rules: PluginRules;
  readonly #backoff = new Backoff(10 * SECOND, RETRY_CAP_MS);
  #cached: CachedCredential | undefined;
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
    return this.#cached?.isFresh() ? this.#cached.credential : this.#running;
  }

  /** Many requests may be refused with one credential, and only the first of them should cause a run. */
  discard(credential = this.#cached?.credential): void {
    if (this.#cached?.credential === credential) this.#cached = undefined;
  }

  /** Never cached, since the AWS profile may have changed. */
  recognise(): Promise<KnownPlugin | undefined> {
    return recognisePlugin(this.#plugin, this.#rules.environment);
  }

  async signIn(): Promise<SignIn> {
    const known = await this.recognise();
    const { command, args, env } = this.#plugin;
    const variables = Object.entries(env).map(
      ([name, value]) => `${shellWord(name)}=${shellWord(this.#redact(value))} `,
    );
    return {
      // An untrusted program gets its own "Connect", so that a click for the user's other clusters does not run it.
      group: known?.trusted ? `${known.provider}/${known.account}` : this.key,
      need: `${known?.trusted ? known.provider : this.name} sign-in`,
      command: variables.join('') + shellLine([command, ...args].map((word) => withoutSecrets(this.#redact(word)))),
    };
  }

  /** Rejects if the program is missing, or the user's kuberc does not allow it. */
  program(): Promise<string> {
    return permittedProgram(this.#plugin, this.#rules.environment);
  }

  run(asked: boolean): Promise<Credential> {
    this.#running ??= this.#obtain(asked).finally(() => {
      this.#running = undefined;
      this.#setPrompt(undefined);
    });
    return this.#running;
  }

  #setPrompt(prompt: string | undefined): void {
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
    const { clock, signal, pluginTimeoutMs } = this.#rules;
    const terminal = asked && this.#rules.terminal;
    const program = await this.program();
    if (needsTerminal && !terminal) throw await this.#fail('needs a terminal (interactiveMode: Always)', '');
    const info = await execInfo(this.#plugin, this.#cluster, terminal);
    const environment = { ...this.#rules.environment, ...env, KUBERNETES_EXEC_INFO: info };
    const deadlineMs = asked ? ASKED_DEADLINE_MS : pluginTimeoutMs;
    const onMessage = asked ? (text: string): void => this.#setPrompt(this.#quote(text)) : undefined;
    const start = (within: NodeJS.ProcessEnv): Promise<RunResult> =>
      runProgram(program, args, { clock, environment: within, deadlineMs, signal, terminal, onMessage });

    onMessage?.('');
    const { result, browserWanted } = await limitRuns(
      async () =>
        asked ? { result: await start(environment), browserWanted: false } : withoutBrowser(environment, start),
      clock,
    );
    const answer = result.ending === 'success' ? await readExecCredential(result.stdout) : undefined;
    if (!answer) {
      const endings = {
        success: 'printed no credential',
        failure: 'failed',
        deadline: `did not finish in ${duration(deadlineMs)}`,
        'too-much-output': 'printed more than the limit of 1 MB',
      };
      throw await this.#fail(browserWanted ? 'wants to open a browser' : endings[result.ending], result.stderr);
    }
    this.#cached = cacheFor(reuseMs(answer.expiresAt - clock.wallTime()), answer.credential, clock);
    this.failure = undefined;
    this.#backoff.reset();
    return answer.credential;
  }

  async #fail(what: string, stderr: string): Promise<ConnectionFailure> {
    const signIn = await this.signIn();
    const quoted = this.#quote(stderr).replace(/\.$/, '');
    const message = `The credential plugin ${this.name} ${what}${quoted && `: ${quoted}`}. Sign in, or run the plugin in a terminal: ${signIn.command}`;
    this.retryAt = this.#rules.clock.now() + this.#backoff.next();
    return (this.failure = new ConnectionFailure('sign-in-needed', 'PluginFailed', message, signIn));
  }
}
