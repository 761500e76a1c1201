import { createHash } from 'node:crypto';
import type { KubeconfigState } from '../../shared/fleet.ts';
import { decodeText, errorCode, fileTrouble, readBytes } from '../system/text-file.ts';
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

/** Reads the kubeconfig again and again, parsing only what changed and keeping each file's last good version. */
export class KubeconfigReader {
  readonly #good = new Map<string, { digest: string; parsed: KubeconfigFile }>();

  async read(locations: Locations): Promise<Kubeconfig> {
    const problems: string[] = [];
    const merged: KubeconfigFile[] = [];
    for (const file of locations.merged) merged.push(...(await this.#file(file, problems)));
    const incomplete = problems.length > 0;
    const config = merge(merged);
    const contexts = contextsOf(config);

    const files = new Set(locations.merged);
    for (const location of locations.extra) {
      try {
        for (const file of filesAt(location).filter((found) => !files.has(found))) {
          files.add(file);
          for (const parsed of await this.#file(file, problems)) contexts.push(...contextsOf(parsed, file));
        }
      } catch (error) {
        problems.push(`${location} cannot be read: ${fileTrouble(error)}`);
      }
    }
    for (const file of this.#good.keys()) if (!files.has(file)) this.#good.delete(file);

    const searched = [...locations.merged, ...locations.extra];
    const paths = [...new Set([...searched, ...files])];
    return { locations, contexts, current: config.currentContext, incomplete, searched, problems, paths };
  }

  /** None for a file that is missing or has never been good. */
  async #file(file: string, problems: string[]): Promise<KubeconfigFile[]> {
    try {
      const bytes = await readBytes(file, LARGEST_KUBECONFIG);
      const digest = createHash('sha256').update(bytes).digest('hex');
      const known = this.#good.get(file);
      // kubectl empties the file before it writes, and on a slow disk that can outlast any wait.
      const beingWritten = known && bytes.length === 0;
      if (known?.digest !== digest && !beingWritten) {
        this.#good.set(file, { digest, parsed: parseKubeconfig(decodeText(bytes), file) });
      }
    } catch (error) {
      if (errorCode(error) === 'ENOENT') this.#good.delete(file);
      else problems.push(`${file} cannot be read: ${fileTrouble(error)}`);
    }
    const good = this.#good.get(file);
    return good ? [good.parsed] : [];
  }
}
