import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { mastheadPaths } from '../../system/paths.ts';
import { fileErrorText } from '../../system/text-file.ts';
import { ConnectionFailure } from '../transport/failure.ts';

const OPENERS = [
  'xdg-open',
  'open',
  'x-www-browser',
  'www-browser',
  'sensible-browser',
  'gnome-open',
  'kde-open',
  'wslview',
];

/** Exits with success, since a failure would send the plugin on to the next browser that it knows. */
const STAND_IN = process.platform === 'win32' ? '@echo.>"%~dp0wanted"\r\n' : '#!/bin/sh\n: > "${0%/*}/wanted"\n';

/** Runs `work` in an environment where opening a browser only records that one was wanted. */
export async function withoutBrowser<T>(
  environment: NodeJS.ProcessEnv,
  work: (environment: NodeJS.ProcessEnv) => Promise<T>,
): Promise<{ result: T; browserWanted: boolean }> {
  // Not the system's temporary folder, which may forbid running programs: the search would then reach the real ones.
  const parent = path.join(mastheadPaths().data, 'no-browser');
  const folder = await mkdir(parent, { recursive: true, mode: 0o700 })
    .then(() => mkdtemp(parent + path.sep))
    .catch((error: unknown) => {
      const message = `No credential plugin can run in the background, because ${parent} cannot be written: ${fileErrorText(error)}.`;
      throw new ConnectionFailure('misconfigured', 'DataFolderUnwritable', message);
    });
  try {
    const files = OPENERS.map((name) => path.join(folder, process.platform === 'win32' ? `${name}.cmd` : name));
    await Promise.all(files.map((file) => writeFile(file, STAND_IN, { mode: 0o700 })));
    const { Path: windowsPath, PATH = windowsPath ?? '', ...rest } = environment;
    // A bare name, because programs split BROWSER at spaces and the folder's path may have some.
    const result = await work({
      ...rest,
      BROWSER: path.basename(files[0] ?? ''),
      PATH: folder + path.delimiter + PATH,
    });
    return { result, browserWanted: existsSync(path.join(folder, 'wanted')) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
