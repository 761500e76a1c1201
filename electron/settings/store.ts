import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import pLimit from 'p-limit';
import { InputError } from '../../shared/input-error.ts';
import { CAUTIOUS_SETTINGS, DEFAULT_SETTINGS, type Settings, type SettingsEdit } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { messageOf } from '../../shared/wording.ts';
import { systemClock, type Clock, type Timer } from '../system/clock.ts';
import { watchPaths } from '../system/file-watch.ts';
import { replaceFile } from '../system/replace-file.ts';
import { decodeText, errorCode, fileErrorText, readBytes } from '../system/text-file.ts';
import { LastValidCopy, type ValidSettings } from './last-valid.ts';
import { editSettings, LARGEST_SETTINGS_FILE, parseSettings } from './text.ts';

/** Editors empty or remove a file while they save it. That is worth a warning only if it lasts. */
const SAVING_MS = 2 * SECOND;

const USING_LAST_VALID = 'Masthead is using the last valid settings until you fix the file.';
const USING_NONE =
  'Masthead has no earlier valid settings. Until you fix the file, it connects to no cluster and treats every context as production.';
const HOW_TO_RESET = 'Masthead is using the last valid settings. To use the defaults, put "version: 1" in the file.';

type FileState =
  | ({ state: 'valid'; lossless: boolean } & ValidSettings)
  | { state: 'invalid'; mistake: string }
  | { state: 'empty' | 'missing' };

async function readSettingsFile(file: string): Promise<FileState> {
  let bytes: Buffer;
  try {
    bytes = await readBytes(file, LARGEST_SETTINGS_FILE);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return { state: 'missing' };
    return { state: 'invalid', mistake: `${file} cannot be read: ${fileErrorText(error)}` };
  }
  const text = decodeText(bytes);
  if (!text.trim()) return { state: 'empty' };
  try {
    const lossless = isUtf8(bytes) || Boolean(getBOMEncoding(bytes));
    return { state: 'valid', text, settings: parseSettings(text, file), lossless };
  } catch (error) {
    return { state: 'invalid', mistake: messageOf(error) };
  }
}

/**
 * The settings file. While it is invalid, empty or missing, the last valid settings stay in force: the defaults would
 * drop `production` and `monitor: off`. An invalid file is never written.
 */
export class SettingsStore {
  readonly file: string;
  settings: Settings = DEFAULT_SETTINGS;
  /** Why the file is not in force, and which settings are. */
  problem: string | undefined;
  /** What makes the file invalid, for a command that refuses to go on. */
  mistake: string | undefined;
  readonly #clock: Clock;
  readonly #copy: LastValidCopy;
  /** So that no read or edit works on an outdated text. */
  readonly #oneAtATime = pLimit(1);
  #lastValid: ValidSettings | undefined;
  #changed: (() => void) | undefined;
  #saving: Timer | undefined;

  private constructor(file: string, clock: Clock) {
    this.file = file;
    this.#clock = clock;
    this.#copy = new LastValidCopy(file);
  }

  /** Writes nothing, so neither do the demo and the commands that run once. */
  static async open(file: string, clock: Clock = systemClock): Promise<SettingsStore> {
    const store = new SettingsStore(file, clock);
    const found = await readSettingsFile(file);
    if (found.state !== 'valid') store.#lastValid = await store.#copy.read();
    store.#apply(found);
    return store;
  }

  /**
   * Calls back when `settings` or `problem` change, by hand or through `edit`, and keeps a copy of the last valid
   * settings for the next start. Returns the way to stop.
   */
  watch(changed: () => void): () => void {
    this.#changed = changed;
    this.#saveCopy();
    const stop = watchPaths([this.file], () => this.#reload(false));
    return () => {
      stop();
      this.#saving?.cancel();
      this.#changed = undefined;
    };
  }

  /**
   * Rejects with an `InputError`, and changes nothing, if the file is invalid or the edits would make it so. An empty
   * or missing file is written again from the last valid settings.
   */
  edit(edits: SettingsEdit[]): Promise<void> {
    return this.#oneAtATime(async () => {
      const found = await readSettingsFile(this.file);
      if (found.state === 'invalid') throw new InputError(`Not saved: ${found.mistake}`);
      if (found.state === 'valid' && !found.lossless)
        throw new InputError(`Not saved: ${this.file} has characters that would be lost. Save it as UTF-8 first.`);
      const text = editSettings((found.state === 'valid' ? found : this.#lastValid)?.text ?? '', edits);
      try {
        parseSettings(text, '');
      } catch (error) {
        throw new InputError(`Not saved: ${messageOf(error).replace(/^, line \d+: /, '')}`);
      }
      try {
        replaceFile(this.file, text);
      } catch (error) {
        throw new InputError(`Not saved: ${this.file} cannot be written: ${fileErrorText(error)}`);
      }
      this.#update(await readSettingsFile(this.file));
    });
  }

  #reload(waited: boolean): void {
    void this.#oneAtATime(async () => {
      const found = await readSettingsFile(this.file);
      this.#saving?.cancel();
      if (!this.#changed) return;
      if (waited || found.state === 'valid' || found.state === 'invalid') this.#update(found);
      else this.#saving = this.#clock.after(SAVING_MS, () => this.#reload(true));
    });
  }

  #update(found: FileState): void {
    const { settings, problem } = this;
    this.#apply(found);
    this.#saveCopy();
    if (this.settings !== settings || this.problem !== problem) this.#changed?.();
  }

  #saveCopy(): void {
    if (this.#lastValid) this.#copy.save(this.#lastValid.text);
  }

  #apply(found: FileState): void {
    if (found.state === 'valid') this.#lastValid = found;
    const settings = this.#lastValid?.settings ?? (found.state === 'invalid' ? CAUTIOUS_SETTINGS : DEFAULT_SETTINGS);
    if (!isDeepStrictEqual(settings, this.settings)) this.settings = settings;
    this.mistake = found.state === 'invalid' ? found.mistake : undefined;
    this.problem = this.#problemWith(found);
  }

  #problemWith(found: FileState): string | undefined {
    if (found.state === 'valid') return undefined;
    if (found.state === 'invalid')
      return `${found.mistake.replace(/\.$/, '')}. ${this.#lastValid ? USING_LAST_VALID : USING_NONE}`;
    return isDeepStrictEqual(this.settings, DEFAULT_SETTINGS)
      ? undefined
      : `${this.file} is ${found.state}. ${HOW_TO_RESET}`;
  }
}
