import type { Connection } from '../../../shared/health.ts';
import { MINUTE, SECOND } from '../../../shared/time.ts';
import type { Access } from '../../kubeconfig/contexts.ts';
import { Backoff } from '../../system/backoff.ts';
import type { Credential } from '../transport/credential-files.ts';
import type { Credentials } from './credentials.ts';
import { ConnectionFailure } from '../transport/failure.ts';
import type { Consents } from './consents.ts';
import type { ExecPlugin } from './exec-plugin.ts';

export interface PluginUse {
  access: Access;
  identity: ExecPlugin;
  consents: Consents;
  /** The app stores consents; the command line only reads them. */
  remember: boolean;
  /** A run that was asked for is saved until the server is up, since the plugin may need it. */
  patient: boolean;
  release: () => void;
}

/** Decides, for one server, when its plugin may run. */
export class PluginCredentials implements Credentials {
  readonly #use: PluginUse;
  readonly #renewals = new Backoff(30 * SECOND, 2.5 * MINUTE);
  #allowed = false;
  /** The next run is one that the user asked for, so it may open a browser. */
  #asked = false;
  #quiet = false;
  #renewAt = 0;
  #renewedFrom: Credential | undefined;
  #refused = false;
  #pending: Promise<Credential> | undefined;

  constructor(use: PluginUse) {
    this.#use = use;
  }

  get waiting(): Connection | undefined {
    const { prompt, name } = this.#use.identity;
    if (prompt) return { state: 'connecting', reason: 'PluginWaiting', message: `Waiting for ${name}: ${prompt}` };
    return prompt === undefined ? undefined : { state: 'connecting', message: `Waiting for ${name} to sign in` };
  }

  get(reach: () => Promise<void>): Promise<Credential> {
    return (this.#pending ??= this.#obtain(reach).finally(() => (this.#pending = undefined)));
  }

  /** Once for a run of 401s. A plugin that never prompts gets more tries, further and further apart. */
  renew(refused: Credential): boolean {
    this.#refused = true;
    if (refused === this.#renewedFrom) return true;
    if (Date.now() < this.#renewAt) return false;
    this.#renewAt = this.#quiet ? Date.now() + this.#renewals.next() : Infinity;
    this.#renewedFrom = refused;
    this.#use.identity.discard(refused);
    return true;
  }

  accepted(): void {
    this.#refused = false;
    this.#renewAt = 0;
    this.#renewals.reset();
  }

  async refusal(): Promise<ConnectionFailure> {
    const { identity } = this.#use;
    const message = `The server rejected the credential from ${identity.name}. Check that you are signed in to the right account.`;
    return new ConnectionFailure('sign-in-needed', 'CredentialsRejected', message, await identity.signIn());
  }

  allow(): void {
    const { identity, consents, access, remember } = this.#use;
    this.#allowed = this.#asked = true;
    this.#renewAt = 0;
    if (this.#refused) identity.discard();
    if (remember) consents.give(identity.key, access.url);
  }

  close(): void {
    this.#use.release();
  }

  #consented(): boolean {
    const { identity, consents, access } = this.#use;
    return this.#allowed || (this.#quiet && !access.standalone) || consents.has(identity.key, access.url);
  }

  async #obtain(reach: () => Promise<void>): Promise<Credential> {
    const { identity } = this.#use;
    if (this.#asked) {
      if (this.#use.patient) await reach();
      this.#asked = false;
      const credential = identity.available ?? this.#run(true);
      this.#quiet = (await Promise.all([identity.quiet(), credential]))[0] !== undefined;
      return credential;
    }
    // Consent comes first even for a credential that is at hand: it is given for a server.
    const atHand = this.#consented() ? identity.available : undefined;
    if (atHand) return atHand;

    await reach();
    await identity.program();
    this.#quiet = (await identity.quiet()) !== undefined;
    const resting = identity.failure && !identity.available && (!this.#quiet || Date.now() < identity.retryAt);
    if (identity.failure && resting) throw identity.failure;
    if (this.#consented()) return identity.available ?? this.#run(false);
    const signIn = await identity.signIn();
    const message = `Signing in runs ${identity.name}, which may open a browser. Choose Connect, or name this context to "masthead check".`;
    throw new ConnectionFailure('sign-in-needed', 'ConsentNeeded', message, signIn);
  }

  async #run(asked: boolean): Promise<Credential> {
    const { identity, consents, remember } = this.#use;
    try {
      return await identity.run(asked);
    } catch (error) {
      // So that a restart does not run it again either.
      if (remember && error === identity.failure && !(await identity.quiet())) consents.withdraw(identity.key);
      throw error;
    }
  }
}
