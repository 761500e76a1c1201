import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../../shared/input-error.ts';
import { DEFAULT_SETTINGS, type Settings, type SettingsEdit } from '../../shared/settings.ts';
import { messageOf } from '../../shared/wording.ts';
import { watchPaths } from '../system/file-watch.ts';
import { editSettings, parseSettings } from './text.ts';
import { errorCode, MEGABYTE, readText } from '../system/text-file.ts';

const LARGEST_FILE = 4 * MEGABYTE;

async function textOf(file: string): Promise<string> {
  try {
    return await readText(file, LARGEST_FILE);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return '';
    throw new InputError(`${file} cannot be read: ${messageOf(error)}`);
  }
}

/** The settings file. While it is invalid, the last good settings stay in force and it is never written. */
export class SettingsStore {
  readonly file: string;
  settings: Settings = DEFAULT_SETTINGS;
  /** Why the file is not in force. */
  problem: string | undefined;
  #changed: (() => void) | undefined;
  /** Reads and edits take turns, so that none works on an outdated text. */
  #turn: Promise<unknown> = Promise.resolve();

  private constructor(file: string) {
    this.file = file;
  }

  static async open(file: string): Promise<SettingsStore> {
    const store = new SettingsStore(file);
    await store.#load();
    return store;
  }

  /** Calls back when `settings` or `problem` change, by hand or through `edit`. Returns the way to stop. */
  watch(changed: () => void): () => void {
    this.#changed = changed;
    return watchPaths([this.file], () => void this.#inTurn(() => this.#load()));
  }

  /** Rejects with an `InputError`, and changes nothing, if the file is invalid or the edits would make it so. */
  edit(edits: SettingsEdit[]): Promise<void> {
    return this.#inTurn(async () => {
      const before = await textOf(this.file);
      parseSettings(before, this.file);
      const after = editSettings(before, edits);
      try {
        parseSettings(after, '');
        await mkdir(path.dirname(this.file), { recursive: true, mode: 0o700 });
        await writeFileAtomic(this.file, after);
      } catch (error) {
        throw new InputError(`Not saved: ${messageOf(error).replace(/^, line \d+: /, '')}`);
      }
      await this.#load();
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => undefined);
    return done;
  }

  async #load(): Promise<void> {
    const before = [this.settings, this.problem];
    try {
      const settings = parseSettings(await textOf(this.file), this.file);
      if (!isDeepStrictEqual(settings, this.settings)) this.settings = settings;
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
    }
    if (this.settings !== before[0] || this.problem !== before[1]) this.#changed?.();
  }
}
