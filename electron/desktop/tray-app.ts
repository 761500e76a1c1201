import { app } from 'electron';
import type { Alert } from '../../shared/alerts.ts';
import type { ConnectionState } from '../../shared/health.ts';
import { PROMPT_TITLE, signInPrompts } from '../../shared/sign-ins.ts';
import type { Overview, Preferences } from '../../shared/window.ts';
import { messageOf } from '../../shared/wording.ts';
import { CHECKS } from '../checks/check-list.ts';
import { iconState, type RankedCluster } from '../fleet/ranking.ts';
import { coalesce } from '../system/coalesce.ts';
import { Log } from '../system/log.ts';
import type { Paths } from '../system/paths.ts';
import type { MenuAction } from '../views/menu-entry.ts';
import { menuModel } from '../views/menu-model.ts';
import { overviewOf, type Situation } from '../views/overview.ts';
import { AppState } from './app-state.ts';
import { AppWarnings } from './app-warnings.ts';
import { launchesAtLogin } from './os/login-item.ts';
import { NetworkWatch } from './os/network-watch.ts';
import { showAlert } from './os/notifier.ts';
import { Shortcut } from './os/shortcut.ts';
import { liveSources, type Sources } from './sources.ts';
import type { TrayIcon } from './tray/tray-icon.ts';
import { AppWindow } from './window/app-window.ts';
import { WindowFeed } from './window/window-feed.ts';

const MENU_REST_MS = 500;
const MOST_INTERRUPTIONS = 3;

/** Carries what is monitored to the icon, the menu, the window and the notifications. */
export class TrayApp {
  readonly paths: Paths;
  readonly log: Log;
  readonly troubles: AppWarnings;
  readonly window: AppWindow;
  readonly feed: WindowFeed;
  readonly #tray: TrayIcon;
  readonly #refreshMenu: () => void;
  readonly #shortcut = new Shortcut(() => this.window.toggle());
  readonly #network = new NetworkWatch(() => this.#monitoring?.networkChanged());
  #logged = new Map<string, ConnectionState>();
  #prompts = 0;
  #monitoring: AppState | undefined;
  #starting: Promise<unknown> = Promise.resolve();

  constructor(tray: TrayIcon, paths: Paths, perform: (action: MenuAction) => void) {
    this.#tray = tray;
    this.paths = paths;
    this.log = new Log(paths.logs);
    this.troubles = new AppWarnings(this.log, () => this.#refresh());
    this.window = new AppWindow({
      iconBounds: () => tray.bounds,
      closed: () => this.feed.showNone(),
      crashed: (reason) => this.fail(`The window stopped (${reason}). Monitoring goes on.`),
    });
    this.feed = new WindowFeed(this.window, () => this.overview());
    this.#refreshMenu = coalesce(() => {
      const situation = this.situation();
      tray.describe(`Masthead: ${situation.summary}`);
      tray.offer(() => menuModel(situation, Date.now()), perform);
    }, MENU_REST_MS);
  }

  get monitoring(): AppState {
    if (!this.#monitoring) throw new Error('Masthead is still starting.');
    return this.#monitoring;
  }

  /** Starts on the demo or on the real clusters, in place of the other. Calls take turns. */
  monitor(demo: boolean): Promise<void> {
    const started = this.#starting.then(async () => {
      if (this.#monitoring?.sources.fleet.state().demo === demo) return;
      const sources = demo
        ? await (await import('./demo-sources.ts')).demoSources(this.paths)
        : await liveSources(this.paths, (problem) => this.troubles.report(problem));
      this.#adopt(sources);
    });
    this.#starting = started.catch(() => undefined);
    return started;
  }

  situation(): Situation {
    return this.monitoring.situation(this.#network.offline, this.troubles.warnings);
  }

  overview(): Overview {
    const now = Date.now();
    return overviewOf(this.situation(), (context) => this.monitoring.sources.history.strip(context, now));
  }

  preferences(): Preferences {
    const { settings, problem } = this.monitoring.sources.store;
    return {
      settings,
      problem,
      file: this.paths.settings,
      checks: CHECKS.map(({ id, title }) => ({ id, title })),
      launchAtLogin: launchesAtLogin(),
      shortcutProblem: this.#shortcut.problem,
      version: app.getVersion(),
      platform: process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux',
    };
  }

  applyPreferences(): void {
    this.#shortcut.set(this.monitoring.sources.store.settings.shortcut);
    if (this.window.isOpen) this.window.send('preferences', this.preferences());
  }

  notify(alert: Alert): Promise<void> {
    const title = this.#monitoring?.sources.fleet.state().demo ? `Demo: ${alert.title}` : alert.title;
    return showAlert({ ...alert, title }, (route) => this.window.open(route));
  }

  announce(alert: Alert): void {
    this.notify(alert).catch((error: unknown) =>
      this.troubles.report(`Notifications cannot be shown: ${messageOf(error)}`),
    );
  }

  /** For trouble that must not pass unseen. A cascade of errors interrupts only for its first few. */
  fail(problem: string, detail?: string): void {
    const quiet = this.troubles.warnings.length >= MOST_INTERRUPTIONS;
    if (!this.troubles.report(problem, detail) || quiet) return;
    const body = 'The menu has the details, and Settings has diagnostics to copy.';
    this.announce({ title: 'Masthead ran into a problem', body, icon: 'unknown', route: { view: 'fleet' } });
  }

  #adopt(sources: Sources): void {
    this.#monitoring?.close();
    this.feed.showNone();
    this.#monitoring = new AppState(sources, {
      changed: (rankedClusters) => {
        this.#tray.show(iconState(rankedClusters));
        this.#refresh();
        this.#announcePrompts(rankedClusters);
        if (!sources.fleet.state().demo) this.#logConnections(rankedClusters);
      },
      settingsChanged: () => this.applyPreferences(),
      alert: (alert) => this.announce(alert),
    });
    this.#monitoring.look();
    this.applyPreferences();
  }

  #refresh(): void {
    if (!this.#monitoring) return;
    this.#refreshMenu();
    this.feed.refresh();
  }

  /** The menu closes on "Connect", so nothing else would show that the plugin wants something. */
  #announcePrompts(rankedClusters: RankedCluster[]): void {
    const before = this.#prompts;
    this.#prompts = signInPrompts(rankedClusters.map(({ cluster }) => cluster)).length;
    if (this.#prompts <= before || this.window.isOpen) return;
    const body = 'The menu and the window show what it asks for.';
    this.announce({ title: PROMPT_TITLE, body, icon: 'progressing', route: { view: 'fleet' } });
  }

  /** Only the state and its stable reason: a message may quote what a plugin printed. */
  #logConnections(rankedClusters: RankedCluster[]): void {
    for (const {
      cluster: {
        context,
        connection: { state, reason },
      },
    } of rankedClusters) {
      if (state === 'connecting' || state === this.#logged.get(context)) continue;
      this.#logged.set(context, state);
      this.log.write(`${context}: ${state}${reason ? ` (${reason})` : ''}`);
    }
  }
}
