import { createHash } from 'node:crypto';
import path from 'node:path';
import type { KubeconfigState } from '../../shared/fleet.ts';
import { SECOND } from '../../shared/time.ts';
import { systemClock, type Clock } from '../system/clock.ts';
import { decodeText, errorCode, fileErrorText, readBytes } from '../system/text-file.ts';
import { contextsOf, merge, type ContextEntry } from './contexts.ts';
import { filesAt, type Locations } from './locations.ts';
import { LARGEST_KUBECONFIG, parseKubeconfig, type KubeconfigFile } from './parse.ts';

export interface Kubeconfig extends KubeconfigState {
  locations: Locations;
  contexts: ContextEntry[];
  current: string;
  /** One of the files that kubectl merges is broken, so `current` may not be what the user means. */
  incomplete: boolean;
  /** Every file and folder whose change can change the result. */
  paths: string[];
}

/** Editors, git and sync tools remove a file before they write it. Its contexts must not start afresh for that. */
const ABSENCE_GRACE_MS = 5 * SECOND;

interface LastGood {
  digest: string;
  parsed: KubeconfigFile;
  /** Set while the file is missing: when its contents are dropped. */
  expiresAt?: number;
}

/** Reads the kubeconfig again and again, parsing only what changed and keeping each file's last good contents. */
export class KubeconfigReader {
  readonly #lastGood = new Map<string, LastGood>();
  readonly #clock: Clock;

  constructor(clock: Clock = systemClock) {
    this.#clock = clock;
  }

  async read(locations: Locations): Promise<Kubeconfig> {
    const problems: string[] = [];
    const merged: KubeconfigFile[] = [];
    for (const file of locations.merged) merged.push(...(await this.#file(file, problems)));
    const incomplete = problems.length > 0;
    const config = merge(merged);
    const contexts = contextsOf(config);

    const files = new Set(locations.merged);
    const problemAt = new Map<string, string | undefined>();
    for (const location of locations.extra) {
      const problemsBefore = problems.length;
      const known = this.#filesIn(location);
      let found: string[] = [];
      let listingError: unknown;
      try {
        found = filesAt(location);
      } catch (error) {
        listingError = error;
      }
      for (const file of [...new Set([...found, ...known])].filter((file) => !files.has(file)).sort()) {
        files.add(file);
        for (const parsed of await this.#file(file, problems)) contexts.push(...contextsOf(parsed, file));
      }
      // A file that is kept has either been reported already, or may be about to come back.
      if (listingError && !known.some((file) => this.#lastGood.has(file)))
        problems.push(`${location} cannot be read: ${fileErrorText(listingError)}`);
      problemAt.set(location, problems[problemsBefore]);
    }
    for (const file of this.#lastGood.keys()) if (!files.has(file)) this.#lastGood.delete(file);

    const searched = [...locations.merged, ...locations.extra];
    const paths = [...new Set([...searched, ...files])];
    const added = locations.entries?.map(([entry, location]) => ({
      entry,
      contexts: this.#contextCount(location),
      problem: problemAt.get(location),
    }));
    return { locations, contexts, current: config.currentContext, incomplete, searched, problems, added, paths };
  }

  /** The time on the clock from which a read will drop the contexts of a file that is missing now. */
  nextExpiry(): number | undefined {
    const times = [...this.#lastGood.values()].flatMap(({ expiresAt }) => expiresAt ?? []);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  /** The files with good contents at this path, or directly in it. */
  #filesIn(location: string): string[] {
    return [...this.#lastGood.keys()].filter((file) => [file, path.dirname(file)].includes(location));
  }

  #contextCount(location: string): number {
    const parsed = this.#filesIn(location).flatMap((file) => this.#lastGood.get(file)?.parsed ?? []);
    return parsed.reduce((count, file) => count + contextsOf(file).length, 0);
  }

  /** None for a file that has never been good, or has been missing for too long. */
  async #file(file: string, problems: string[]): Promise<KubeconfigFile[]> {
    const known = this.#lastGood.get(file);
    const expiresAt = known?.expiresAt ?? this.#clock.now() + ABSENCE_GRACE_MS;
    if (known) known.expiresAt = undefined;
    try {
      const bytes = await readBytes(file, LARGEST_KUBECONFIG);
      const digest = createHash('sha256').update(bytes).digest('hex');
      // kubectl empties the file before it writes, and on a slow disk that can outlast any wait.
      const beingWritten = known && bytes.length === 0;
      if (known?.digest !== digest && !beingWritten) {
        this.#lastGood.set(file, { digest, parsed: parseKubeconfig(decodeText(bytes), file) });
      }
    } catch (error) {
      // A file is gone too if a folder has taken its place, or a file the place of its folder.
      const missing = known ? ['ENOENT', 'EISDIR', 'ENOTDIR'] : ['ENOENT'];
      if (!missing.includes(errorCode(error) ?? '')) problems.push(`${file} cannot be read: ${fileErrorText(error)}`);
      else if (known && this.#clock.now() < expiresAt) known.expiresAt = expiresAt;
      else this.#lastGood.delete(file);
    }
    const good = this.#lastGood.get(file);
    return good ? [good.parsed] : [];
  }
}

/** The part that may be shown: it holds no credential. */
export function kubeconfigState({ searched, problems, added }: Kubeconfig): KubeconfigState {
  return { searched, problems, added };
}
