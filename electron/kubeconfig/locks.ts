/** kubectl's own locks: `FILE.lock`, made exclusively. Ours name their process, so that one left by a kill is recognised. */
import { lstatSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../shared/input-error.ts';
import { hasExited, removeFile } from '../system/replace-file.ts';
import { errorCode } from '../system/text-file.ts';

/** kubectl holds its locks for milliseconds. */
const LOCK_TIMEOUT_MS = 2000;
const RETRY_MS = 20;

const signature = (): string => `masthead on ${hostname()}, process `;

function create(lock: string): void {
  const owner = signature() + String(process.pid);
  // A link is made and signed in one step, so no kill can leave an unsigned lock. Windows reserves links for admins.
  try {
    symlinkSync(owner, lock);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') throw error;
    writeFileSync(lock, owner, { flag: 'wx' });
  }
}

function isLeftover(lock: string): boolean {
  try {
    const owner = lstatSync(lock).isSymbolicLink() ? readlinkSync(lock) : readFileSync(lock, 'utf8');
    return owner.startsWith(signature()) && hasExited(Number(owner.slice(signature().length)));
  } catch {
    return false;
  }
}

/** Removes locks that a killed Masthead left, which would block kubectl for good, and no others. */
export function clearLeftoverLocks(files: readonly string[]): void {
  for (const lock of files.map((file) => `${file}.lock`)) if (isLeftover(lock)) removeFile(lock);
}

/** False where no lock can be made: in a folder that is missing or read-only, kubectl cannot write either. */
async function take(file: string): Promise<boolean> {
  for (let waited = 0; waited < LOCK_TIMEOUT_MS; waited += RETRY_MS) {
    try {
      create(`${file}.lock`);
      return true;
    } catch (error) {
      if (['ENOENT', 'EROFS', 'EACCES', 'EPERM'].includes(errorCode(error) ?? '')) return false;
      if (errorCode(error) !== 'EEXIST') throw error;
    }
    await sleep(RETRY_MS);
  }
  throw new InputError(`another program has locked the kubeconfig. If no kubectl is running, delete ${file}.lock`);
}

export async function withLocks<T>(files: readonly string[], work: () => Promise<T>): Promise<T> {
  clearLeftoverLocks(files);
  const held: string[] = [];
  try {
    // In kubectl's order, so that neither waits on the other.
    for (const file of files.toSorted()) if (await take(file)) held.push(file);
    return await work();
  } finally {
    for (const file of held) removeFile(`${file}.lock`);
  }
}
