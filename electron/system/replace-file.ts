import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../shared/input-error.ts';
import { errorCode } from './text-file.ts';

/** What follows a file's name in the name of its draft. The number is the process that writes it. */
const DRAFT_SUFFIX = /^(?:\.(\d+)-[\da-f]{8})?\.masthead-new$/;

/** Not `rmSync`, which on Node 23 to 24.12 takes a dangling symbolic link for a missing file, and leaves it. */
export function removeFile(file: string): void {
  try {
    fs.unlinkSync(file);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

export function hasExited(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** A killed process leaves its draft behind, and a kubeconfig's draft holds credentials. */
function removeAbandonedDrafts(file: string): void {
  const { dir, base } = path.parse(file);
  for (const name of fs.readdirSync(dir).filter((name) => name.startsWith(base))) {
    const draft = DRAFT_SUFFIX.exec(name.slice(base.length));
    const writer = Number(draft?.[1] ?? process.pid);
    // Writes are synchronous, so no draft of this process is in use now.
    if (draft && (writer === process.pid || hasExited(writer))) removeFile(path.join(dir, name));
  }
}

/** Renaming over a file would get past its permissions, or put a file in the place of a link. */
function writableTarget(file: string): { target: string; old?: fs.Stats } {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return { target: path.resolve(file) };
  const old = fs.statSync(file, { throwIfNoEntry: false });
  if (!old) throw new InputError('it is a symbolic link to a file that does not exist');
  if ((old.mode & fs.constants.S_IWUSR) === 0) throw new InputError('it is read-only');
  fs.accessSync(file, fs.constants.W_OK);
  return { target: fs.realpathSync(file), old };
}

function copyAccess(descriptor: number, { uid, gid, mode }: fs.Stats): void {
  const made = fs.fstatSync(descriptor);
  try {
    if (made.uid !== uid || made.gid !== gid) fs.fchownSync(descriptor, uid, gid);
  } catch (error) {
    // `sudo cp` and `sudo chown $USER` leave a file in root's group, which its owner cannot give to the draft.
    const groupMatters = ((mode >> 3) & 0o7) !== (mode & 0o7);
    if (made.uid !== uid || groupMatters) throw error;
  }
  if (made.mode !== mode) fs.fchmodSync(descriptor, mode);
}

/**
 * Writes a draft and renames it, so that a kill or a full disk leaves the old contents or the new. The mode, the owner
 * and a symbolic link stay. A new file or folder is for its owner alone.
 *
 * write-file-atomic does not serve: it takes a short write for a whole one, and each kill leaves one more draft.
 */
export function replaceFile(file: string, contents: string | Uint8Array): void {
  const { target, old } = writableTarget(file);
  fs.mkdirSync(path.dirname(target), { recursive: true, mode: 0o700 });
  removeAbandonedDrafts(target);
  const draft = `${target}.${process.pid}-${randomBytes(4).toString('hex')}.masthead-new`;
  const descriptor = fs.openSync(draft, 'wx', 0o600);
  try {
    try {
      fs.writeFileSync(descriptor, contents);
      if (old) copyAccess(descriptor, old);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(draft, target);
  } finally {
    removeFile(draft);
  }
}
