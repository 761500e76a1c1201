import { constants, existsSync } from 'node:fs';
import { access, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { InputError } from '../../shared/input-error.ts';
import { shellWord } from '../../shared/shell.ts';
import { fileTrouble, readBytes } from '../system/text-file.ts';
import { withCurrentContext } from './current-context-edit.ts';
import type { Locations } from './locations.ts';
import { withLocks } from './locks.ts';
import { LARGEST_KUBECONFIG } from './parse.ts';
import { KubeconfigReader } from './reader.ts';

export function exportLine(file: string): string {
  return `export KUBECONFIG=${shellWord(file)}`;
}

/** The temporary name is fixed, so that a copy of the credentials left by a kill goes with the next switch. */
async function replace(file: string, bytes: Buffer): Promise<void> {
  const { mode, uid, gid } = await stat(file);
  // Renaming would get past the file's own protection.
  if ((mode & constants.S_IWUSR) === 0) throw new InputError('it is read-only');
  await access(file, constants.W_OK);
  const fresh = `${file}.masthead-new`;
  await rm(fresh, { force: true });
  const handle = await open(fresh, 'wx', 0o600);
  try {
    await handle.writeFile(bytes);
    const made = await handle.stat();
    if (made.uid !== uid || made.gid !== gid) await handle.chown(uid, gid);
    await handle.chmod(mode);
    await handle.sync();
    await handle.close();
    await rename(fresh, file);
  } finally {
    await handle.close();
    await rm(fresh, { force: true });
  }
}

/** Changes kubectl's current context and nothing else. Gives the context it had. */
export async function switchContext(locations: Locations, id: string): Promise<string | undefined> {
  const target = locations.merged.find((file) => existsSync(file));
  try {
    return await withLocks(locations.merged, async () => {
      const { contexts, current, incomplete, problems } = await new KubeconfigReader().read(locations);
      const entry = contexts.find((context) => context.id === id);
      if (entry?.standaloneFile !== undefined) {
        const line = exportLine(entry.standaloneFile);
        throw new InputError(`kubectl does not read its file. To use it in a terminal, run: ${line}`);
      }
      if (incomplete) throw new InputError(problems[0]);
      if (!entry || target === undefined) throw new InputError('there is no such context');
      if (current !== id) {
        try {
          await replace(await realpath(target), withCurrentContext(await readBytes(target, LARGEST_KUBECONFIG), id));
        } catch (error) {
          throw new InputError(`${target} is left as it was: ${fileTrouble(error)}`);
        }
      }
      return current || undefined;
    });
  } catch (error) {
    throw new InputError(`Cannot switch to "${id}": ${fileTrouble(error)}`);
  }
}
