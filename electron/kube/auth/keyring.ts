import type { Access } from '../../kubeconfig/contexts.ts';
import type { Credentials } from './credentials.ts';
import { Consents } from './consents.ts';
import { ExecPlugin, pluginKey, type PluginRules } from './exec-plugin.ts';
import { PluginCredentials } from './plugin-credentials.ts';
import { StoredCredentials } from './stored-credentials.ts';

export interface KeyringRules extends PluginRules {
  rememberConsent: boolean;
  patient: boolean;
  report: (problem: string) => void;
}

/** Gives each connection its credentials; those with one plugin command share its runs. */
export class Keyring {
  readonly #rules: KeyringRules;
  readonly #plugins = new Map<string, ExecPlugin>();
  #consents: Consents | undefined;

  constructor(rules: KeyringRules) {
    this.#rules = rules;
  }

  /** `changed` is called when a plugin starts, speaks or ends. */
  credentialsFor(access: Access, changed: () => void): Credentials {
    const { plugin, token, tokenFile, username, certificate } = access.user;
    const { rememberConsent: remember, patient, report } = this.#rules;
    const consents = (): Consents => (this.#consents ??= new Consents(report));
    // kubectl runs no plugin for a user who has any other credential.
    if (!plugin || token || tokenFile || username || certificate)
      return new StoredCredentials(access, consents, remember);

    const key = pluginKey(plugin, access.cluster);
    const identity = this.#plugins.get(key) ?? new ExecPlugin(plugin, access.cluster, this.#rules);
    this.#plugins.set(key, identity);
    identity.listeners.add(changed);
    const release = (): void => {
      identity.listeners.delete(changed);
      if (identity.listeners.size === 0) this.#plugins.delete(key);
    };
    return new PluginCredentials({ access, identity, consents: consents(), remember, patient, release });
  }
}
