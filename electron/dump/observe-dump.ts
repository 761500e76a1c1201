import { InputError } from '../../shared/input-error.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import { CHECKS } from '../checks/check-list.ts';
import { kindsOf } from '../checks/engine/plan.ts';
import type { Observation } from '../objects/observation.ts';
import { completeStore } from '../objects/store.ts';
import { errorCode, MEGABYTE, readText } from '../system/text-file.ts';
import { addDocument, listingsOf, noContents, type Contents } from './contents.ts';
import { documentsIn } from './documents.ts';
import { dumpFiles, STANDARD_INPUT } from './dump-files.ts';
import { omissions } from './omissions.ts';

/** A file is held as one string, and those end at 512 MB. */
const LARGEST_FILE = 500 * MEGABYTE;

export interface DumpOptions {
  settings: ContextSettings;
  /** The context that the findings' commands name. */
  context?: string;
  /** "Now", instead of the newest time in the data. */
  at?: number;
}

async function naming<T>(source: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const code = errorCode(error);
    if (!(error instanceof InputError) && !(error instanceof Error && code)) throw error;
    const name = source === STANDARD_INPUT ? 'standard input' : source;
    throw new InputError(`${name}: ${code === 'ENOENT' ? 'there is no such file or folder' : error.message}`);
  }
}

async function addFile(contents: Contents, file: string): Promise<void> {
  const text = await readText(file === STANDARD_INPUT ? process.stdin : file, LARGEST_FILE);
  let isEmpty = true;
  for await (const document of documentsIn(text)) {
    if (document.value === null) continue;
    addDocument(contents, document);
    isEmpty = false;
  }
  // What `kubectl get … > file` leaves when kubectl fails.
  if (isEmpty) throw new InputError('it holds no Kubernetes objects');
}

/** Reads saved objects as if they were a cluster. Throws an `InputError` that names the file and the place. */
export async function observeDump(sources: string[], { settings, context, at }: DumpOptions): Promise<Observation> {
  const contents = noContents(kindsOf(CHECKS, settings));
  for (const source of new Set(sources)) {
    for (const file of await naming(source, () => dumpFiles(source))) await naming(file, () => addFile(contents, file));
  }

  const listings = listingsOf(contents);
  const objects = completeStore(
    [...listings, ...omissions(contents, completeStore(listings), settings)],
    contents.groups,
  );
  return {
    now: at ?? (contents.changedAt || contents.createdAt || Date.now()),
    connection: { state: 'connected', message: '' },
    objects,
    settings,
    kubectl: { context },
    // Machines that were saved from another cluster are given as one more file.
    paired: settings.machines && { objects, kubectl: { context: settings.machines.context ?? context } },
  };
}
