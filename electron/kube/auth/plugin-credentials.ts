import type { Connection } from '../../../shared/health.ts';
import { SECOND } from '../../../shared/time.ts';
import type { Access } from '../../kubeconfig/contexts.ts';
import { Backoff } from '../../system/backoff.ts';
import type { Clock } from '../../system/clock.ts';
import type { Credential } from '../transport/credential-files.ts';
import type { Credentials } from './credentials.ts';
import { ConnectionFailure } from '../transport/failure.ts';
import type { Consents } from './consents.ts';
import { RETRY_CAP_MS, type ExecPlugin } from './exec-plugin.ts';
import type { KnownPlugin } from './known-plugins.ts';

interface PluginCredentialsOptions {
  access: Access;
  plugin: ExecPlugin;
  clock: Clock;
  consents: Consents;
  rememberConsent: boolean;
  waitForServer: boolean;
  release: () => void;
}

/** Decides, for one server, when its plugin may run. */
export class PluginCredentials implements Credentials {
  readonly #options: PluginCredentialsOptions;
  readonly #renewals = new Backoff(30 * SECOND, RETRY_CAP_MS);
  #allowed = false;
  /** The next run is one that the user asked for, so it may open a browser. */
  #asked = false;
  /** Set if the plugin never prompts. */
  #known: KnownPlugin | undefined;
  /** Set from a renewal until the server accepts a credential. On the monotonic clock. */
  #renewAt: number | undefined;
  #renewedFrom: Credential | undefined;
  #refused = false;
  #pending: Promise<Credential> | undefined;

  constructor(options: PluginCredentialsOptions) {
    this.#options = options;
  }

  get waiting(): Connection | undefined {
    const { prompt, name } = this.#options.plugin;
    if (prompt) return { state: 'connecting', reason: 'PluginWaiting', message: `Waiting for ${name}: ${prompt}` };
    return prompt === undefined ? undefined : { state: 'connecting', message: `Waiting for ${name} to sign in` };
  }

  get(reach: () => Promise<void>): Promise<Credential> {
    return (this.#pending ??= this.#obtain(reach).finally(() => (this.#pending = undefined)));
  }

  /** Once for a series of 401s. A plugin that never prompts gets more tries, with back-off. */
  renew(refused: Credential): boolean {
    this.#refused = true;
    if (refused === this.#renewedFrom) return true;
    const now = this.#options.clock.now();
    if (this.#renewAt !== undefined && (!this.#known || now < this.#renewAt)) return false;
    this.#renewAt = now + this.#renewals.next();
    this.#renewedFrom = refused;
    this.#options.plugin.discard(refused);
    return true;
  }

  accepted(): void {
    this.#refused = false;
    this.#renewAt = undefined;
    this.#renewals.reset();
  }

  async refusal(): Promise<ConnectionFailure> {
    const { plugin } = this.#options;
    const message = `The server rejected the credential from ${plugin.name}. Check that you are signed in to the right account.`;
    return new ConnectionFailure('sign-in-needed', 'CredentialsRejected', message, await plugin.signIn());
  }

  allow(): void {
    const { plugin, consents, access, rememberConsent } = this.#options;
    this.#allowed = this.#asked = true;
    this.#renewAt = undefined;
    if (this.#refused) plugin.discard();
    if (rememberConsent) consents.give(plugin.key, access.url);
  }

  close(): void {
    this.#options.release();
  }

  #consented(): boolean {
    const { plugin, consents, access } = this.#options;
    return (
      this.#allowed || (this.#known?.trusted === true && !access.standalone) || consents.has(plugin.key, access.url)
    );
  }

  async #obtain(reach: () => Promise<void>): Promise<Credential> {
    const { plugin } = this.#options;
    if (this.#asked) {
      if (this.#options.waitForServer) await reach();
      this.#asked = false;
      const credential = plugin.available ?? this.#run(true);
      [this.#known] = await Promise.all([plugin.recognise(), credential]);
      return credential;
    }
    // Consent comes first even for a credential that is cached, because it is given for one server.
    const cached = this.#consented() ? plugin.available : undefined;
    if (cached) return cached;

    await reach();
    await plugin.program();
    this.#known = await plugin.recognise();
    const mayRetry = this.#known !== undefined && this.#options.clock.now() >= plugin.retryAt;
    if (plugin.failure && !plugin.available && !mayRetry) throw plugin.failure;
    if (this.#consented()) return plugin.available ?? this.#run(false);
    const signIn = await plugin.signIn();
    const message = `Masthead needs your permission to run the credential plugin ${plugin.name}, which may open a browser. Choose Connect, or run "masthead check --context" with this context's name.`;
    throw new ConnectionFailure('sign-in-needed', 'ConsentNeeded', message, signIn);
  }

  async #run(asked: boolean): Promise<Credential> {
    const { plugin, consents, rememberConsent } = this.#options;
    try {
      return await plugin.run(asked);
    } catch (error) {
      // A plugin that may prompt needs another click after a failure, even after a restart.
      if (rememberConsent && error === plugin.failure && !(await plugin.recognise())) consents.withdraw(plugin.key);
      throw error;
    }
  }
}
