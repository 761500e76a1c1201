import { InputError } from '../../shared/input-error.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import { counted } from '../../shared/wording.ts';
import { CHECKS } from '../checks/check-list.ts';
import { kindsOf } from '../checks/engine/plan.ts';
import type { Observation } from '../objects/observation.ts';
import { completeStore } from '../objects/store.ts';
import { errorCode, MEGABYTE, readText } from '../system/text-file.ts';
import { addDocument, listingsOf, noContents, NotAnObject, type Contents } from './contents.ts';
import { documentsIn } from './documents.ts';
import { dumpFiles, STANDARD_INPUT } from './dump-files.ts';
import { omissions } from './omissions.ts';

/** A file is held as one string, and those end at 512 MB. */
const LARGEST_FILE = 500 * MEGABYTE;

const LOOKS_LIKE_OBJECTS = /^\W*(apiVersion|kind|items)"?:|[{,]\s*"(apiVersion|kind|items)":/m;

export interface DumpOptions {
  settings: ContextSettings;
  /** The context that the findings' commands name. */
  context?: string;
  /** "Now", instead of the newest time in the data. */
  at?: number;
  note?: (text: string) => void;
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

/** False for a file in a folder that holds no Kubernetes objects, as many in a support bundle do not. */
async function addFile(contents: Contents, file: string, named: boolean): Promise<boolean> {
  const text = await readText(file === STANDARD_INPUT ? process.stdin : file, LARGEST_FILE);
  const before = contents.count;
  let isEmpty = true;
  try {
    for await (const document of documentsIn(text)) {
      if (document.value === null) continue;
      addDocument(contents, document);
      isEmpty = false;
    }
    // What `kubectl get … > file` leaves when kubectl fails.
    if (isEmpty) throw new NotAnObject('it holds no Kubernetes objects');
    return true;
  } catch (error) {
    const foreign = error instanceof NotAnObject || (error instanceof InputError && !LOOKS_LIKE_OBJECTS.test(text));
    if (named || !foreign || contents.count > before) throw error;
    return false;
  }
}

/** Gives how many files were passed over. */
async function addSource(contents: Contents, source: string): Promise<number> {
  const files = await naming(source, () => dumpFiles(source));
  let passedOver = 0;
  for (const file of files) if (!(await naming(file, () => addFile(contents, file, file === source)))) passedOver += 1;
  if (passedOver === files.length) throw new InputError(`${source}: no file in this folder holds Kubernetes objects`);
  return passedOver;
}

/** Reads saved objects as if they were a cluster. Throws an `InputError` that names the file and the place. */
export async function observeDump(
  sources: string[],
  { settings, context, at, note }: DumpOptions,
): Promise<Observation> {
  const contents = noContents(kindsOf(CHECKS, settings));
  let passedOver = 0;
  for (const source of new Set(sources)) passedOver += await addSource(contents, source);
  if (passedOver > 0)
    note?.(`Passed over ${counted(passedOver, 'file that holds', 'files that hold')} no Kubernetes objects.`);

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
