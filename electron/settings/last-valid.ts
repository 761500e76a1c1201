import path from 'node:path';
import type { Settings } from '../../shared/settings.ts';
import { mastheadPaths } from '../system/paths.ts';
import { removeFile, replaceFile } from '../system/replace-file.ts';
import { readText } from '../system/text-file.ts';
import { LARGEST_SETTINGS_FILE, parseSettings } from './text.ts';

export interface ValidSettings {
  text: string;
  settings: Settings;
}

/** The copy in the data folder that carries the last valid settings over a restart. Only the default file has one. */
export class LastValidCopy {
  readonly #file: string | undefined;
  #saved: string | undefined;

  constructor(settingsFile: string) {
    const { settings, lastValidSettings } = mastheadPaths();
    this.#file = path.resolve(settingsFile) === settings ? lastValidSettings : undefined;
  }

  async read(): Promise<ValidSettings | undefined> {
    if (this.#file === undefined) return undefined;
    try {
      const text = await readText(this.#file, LARGEST_SETTINGS_FILE);
      this.#saved = text;
      return text.trim() ? { text, settings: parseSettings(text, this.#file) } : undefined;
    } catch {
      return undefined;
    }
  }

  save(text: string): void {
    if (this.#file === undefined || text === this.#saved) return;
    try {
      replaceFile(this.#file, text);
      this.#saved = text;
    } catch {
      this.#discard(this.#file);
    }
  }

  /** An outdated copy could lack a guard that was added since. With none, Masthead connects to nothing. */
  #discard(file: string): void {
    this.#saved = undefined;
    try {
      removeFile(file);
    } catch {
      // The data folder is read-only, which the other files in it report.
    }
  }
}
