import { existsSync } from 'node:fs';
import { InputError } from '../../shared/input-error.ts';
import { shellWord } from '../../shared/shell.ts';
import { replaceFile } from '../system/replace-file.ts';
import { fileErrorText, readBytes } from '../system/text-file.ts';
import { withCurrentContext } from './current-context-edit.ts';
import type { Locations } from './locations.ts';
import { withLocks } from './locks.ts';
import { LARGEST_KUBECONFIG } from './parse.ts';
import { KubeconfigReader } from './reader.ts';

export function exportLine(file: string): string {
  return `export KUBECONFIG=${shellWord(file)}`;
}

/** Changes kubectl's current context and nothing else. Returns the previous one. */
export async function switchContext(locations: Locations, id: string): Promise<string | undefined> {
  const target = locations.merged.find((file) => existsSync(file));
  try {
    return await withLocks(locations.merged, async () => {
      const { contexts, current, incomplete, problems } = await new KubeconfigReader().read(locations);
      const entry = contexts.find((context) => context.id === id);
      if (entry?.standaloneFile !== undefined) {
        const line = exportLine(entry.standaloneFile);
        throw new InputError(`its kubeconfig is not one that kubectl reads. To use it in a terminal, run: ${line}`);
      }
      if (incomplete) throw new InputError(problems[0]);
      if (!entry || target === undefined) throw new InputError('there is no such context');
      if (current !== id) {
        try {
          replaceFile(target, withCurrentContext(await readBytes(target, LARGEST_KUBECONFIG), id));
        } catch (error) {
          throw new InputError(`${target} was not changed: ${fileErrorText(error)}`);
        }
      }
      return current || undefined;
    });
  } catch (error) {
    throw new InputError(`Cannot switch to "${id}": ${fileErrorText(error)}`);
  }
}
