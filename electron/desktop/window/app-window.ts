import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  app,
  BrowserWindow,
  dialog,
  nativeTheme,
  screen,
  type BrowserWindowConstructorOptions,
  type WebFrameMain,
} from 'electron';
import { EVENT_CHANNEL, type Events } from '../../../shared/ipc.ts';
import type { Route } from '../../../shared/window.ts';
import { ORIGIN, PAGE } from '../app-id.ts';
import { builtFile, icon } from '../built-files.ts';
import { WINDOW_ICON_FILE } from '../tray/icon-files.ts';
import { pageSession } from './page-session.ts';
import { popoverBounds, type Box } from './window-placement.ts';

/** Linux tells no application where its tray icon is. */
const POPOVER = process.platform !== 'linux';
/** The page's own background, for the moments before it is painted and while it is resized. */
const BACKGROUND = { light: '#ffffff', dark: '#17181b' };
/** A click on the icon first takes the focus, which closes the popover; it must not open it again. */
const SAME_CLICK_MS = 300;

interface Options {
  iconBounds: () => Box;
  closed: () => void;
  crashed: (reason: string) => void;
}

/** Made on demand and destroyed on close, so that no renderer runs at rest. */
export class AppWindow {
  /** Where a window that is still loading should begin. */
  route: Route = { view: 'fleet' };
  readonly #options: Options;
  #window: BrowserWindow | undefined;
  #dismissedAt = 0;
  #choosing = false;

  constructor(options: Options) {
    this.#options = options;
  }

  get isOpen(): boolean {
    return this.#window !== undefined;
  }

  /** Without a route, an open window stays where it is. */
  open(route?: Route): void {
    this.route = route ?? (this.#window ? this.route : { view: 'fleet' });
    if (!this.#window) {
      this.#create();
      return;
    }
    if (route) this.send('navigate', route);
    this.#raise();
  }

  toggle(): void {
    if (this.#window?.isFocused()) this.close();
    else if (Date.now() - this.#dismissedAt > SAME_CLICK_MS) this.open();
  }

  /** Not `destroy`, which would give the page no chance to save what is being typed. */
  close(): void {
    this.#window?.close();
  }

  send<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    this.#window?.webContents.send(EVENT_CHANNEL, name, payload);
  }

  isOwnPage(frame: WebFrameMain | null): boolean {
    return frame !== null && frame === this.#window?.webContents.mainFrame && frame.origin === ORIGIN;
  }

  async choosePath(folder: boolean): Promise<string | undefined> {
    if (!this.#window) return undefined;
    // Electron would start in Downloads, and on Linux it no longer shows hidden folders.
    const usual = path.join(os.homedir(), '.kube');
    this.#choosing = true;
    try {
      const chosen = await dialog.showOpenDialog(this.#window, {
        defaultPath: existsSync(usual) ? usual : os.homedir(),
        properties: [folder ? 'openDirectory' : 'openFile', 'showHiddenFiles'],
      });
      return chosen.filePaths[0];
    } finally {
      this.#choosing = false;
    }
  }

  #frame(): BrowserWindowConstructorOptions {
    if (!POPOVER) return { width: 980, height: 660, minWidth: 640, minHeight: 420, icon: icon(WINDOW_ICON_FILE) };
    const anchor = this.#options.iconBounds();
    const bounds = popoverBounds(anchor, screen.getDisplayMatching(anchor).workArea);
    return { ...bounds, frame: false, resizable: false, fullscreenable: false, alwaysOnTop: true, skipTaskbar: true };
  }

  #create(): void {
    const window = new BrowserWindow({
      ...this.#frame(),
      title: 'Masthead',
      show: false,
      backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
      webPreferences: {
        session: pageSession(),
        preload: builtFile('preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        webgl: false,
        devTools: !app.isPackaged,
      },
    });
    this.#window = window;
    window.once('ready-to-show', () => this.#raise());
    window.once('closed', () => {
      this.#window = undefined;
      this.#options.closed();
    });
    window.webContents.once('render-process-gone', (_, { reason }) => {
      // Chromium is still using the window during this event, so it is destroyed afterwards.
      setImmediate(() => {
        if (window.isDestroyed()) return;
        window.destroy();
        this.#options.crashed(reason);
      });
    });
    if (POPOVER) {
      window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
      window.on('blur', () => {
        if (this.#choosing) return;
        this.#dismissedAt = Date.now();
        window.close();
      });
    }
    // It rejects when the window is closed before it has loaded; a renderer that dies is handled above.
    window.loadURL(PAGE).catch(() => undefined);
  }

  #raise(): void {
    if (this.#window?.isMinimized()) this.#window.restore();
    this.#window?.show();
    // An app without a Dock icon is not brought forward with its window.
    if (process.platform === 'darwin') app.focus({ steal: true });
  }
}
