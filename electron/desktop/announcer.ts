import type { Alert } from '../../shared/alerts.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { PROMPT_TITLE, signInPrompts } from '../../shared/sign-ins.ts';
import { messageOf, plainLine } from '../../shared/wording.ts';
import type { AppWarnings } from '../app/app-warnings.ts';
import { showAlert } from './os/notifier.ts';
import type { AppWindow } from './window/app-window.ts';

/** A cascade of errors notifies only for its first few. */
const MOST_FAILURES = 3;
const FLEET = { view: 'fleet' } as const;

/** Shows the alerts about clusters, and the app's own notifications. */
export class Announcer {
  readonly #window: AppWindow;
  readonly #warnings: AppWarnings;
  readonly #isDemo: () => boolean;
  #prompts = 0;

  constructor(window: AppWindow, warnings: AppWarnings, isDemo: () => boolean) {
    this.#window = window;
    this.#warnings = warnings;
    this.#isDemo = isDemo;
  }

  alert(alert: Alert): void {
    this.#show(alert).catch((error: unknown) =>
      this.#warnings.report(`Notifications cannot be shown: ${messageOf(error)}`),
    );
  }

  /** Rejects if it cannot be shown. */
  test(): Promise<void> {
    const body = 'This is how Masthead tells you that a cluster needs attention.';
    return this.#show({ title: 'Notifications work', body, icon: 'healthy', route: { view: 'settings' } });
  }

  /** For a problem of Masthead's own that the user must not miss. */
  failure(problem: string, detail?: string): void {
    const quiet = this.#warnings.shown.length >= MOST_FAILURES;
    if (!this.#warnings.report(problem, detail) || quiet) return;
    const body = 'The menu shows the error. To report it, use "Copy diagnostics" in Settings.';
    this.alert({ title: 'Masthead ran into a problem', body, icon: 'unknown', route: FLEET });
  }

  /** The menu has closed by the time that one of its commands fails. */
  commandFailed(error: unknown): void {
    this.alert({ title: 'That did not work', body: plainLine(messageOf(error)), icon: 'unknown', route: FLEET });
  }

  /** The menu closes on "Connect", so nothing else would show that the plugin is waiting for the user. */
  signInPrompts(clusters: readonly ClusterState[]): void {
    const before = this.#prompts;
    this.#prompts = signInPrompts(clusters).length;
    if (this.#prompts <= before || this.#window.isOpen) return;
    const body = 'Open Masthead to see what the credential plugin asks for.';
    this.alert({ title: PROMPT_TITLE, body, icon: 'progressing', route: FLEET });
  }

  #show(alert: Alert): Promise<void> {
    const title = this.#isDemo() ? `Demo: ${alert.title}` : alert.title;
    return showAlert({ ...alert, title }, (route) => this.#window.open(route));
  }
}
