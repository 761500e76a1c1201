import type { Access } from '../../kubeconfig/contexts.ts';
import type { Credentials } from './credentials.ts';
import { Consents } from './consents.ts';
import { ExecPlugin, pluginKey, type PluginRules } from './exec-plugin.ts';
import { PluginCredentials } from './plugin-credentials.ts';
import { StoredCredentials } from './stored-credentials.ts';

export interface KeyringRules extends PluginRules {
  /** The app stores consents; the command line only reads them. */
  rememberConsent: boolean;
  /** A run that the user asked for waits until the server can be reached, since the plugin may need it. */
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

  /** `changed` is called when a plugin starts, prints a message or ends. */
  credentialsFor(access: Access, changed: () => void): Credentials {
    const { plugin, token, tokenFile, username, certificate } = access.user;
    const { clock, rememberConsent, patient: waitForServer, report } = this.#rules;
    const consents = (): Consents => (this.#consents ??= new Consents(report));
    // kubectl runs no plugin for a user who has any other credential.
    if (!plugin || token || tokenFile || username || certificate)
      return new StoredCredentials({ access, clock, consents, rememberConsent });

    const key = pluginKey(plugin, access.cluster);
    const execPlugin = this.#plugins.get(key) ?? new ExecPlugin(plugin, access.cluster, this.#rules);
    this.#plugins.set(key, execPlugin);
    execPlugin.listeners.add(changed);
    const release = (): void => {
      execPlugin.listeners.delete(changed);
      if (execPlugin.listeners.size === 0) this.#plugins.delete(key);
    };
    return new PluginCredentials({
      access,
      plugin: execPlugin,
      clock,
      consents: consents(),
      rememberConsent,
      waitForServer,
      release,
    });
  }
}
