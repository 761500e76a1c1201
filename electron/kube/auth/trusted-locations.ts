/** A kubeconfig can come from a stranger, with files beside it, so a path in it is trusted only if it is the user's own. */
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { findProgram, programName, samePath } from './programs.ts';

const AZURE_FOLDER_IN_HOME = /^\.(config[/\\])?azure/i;

const followLinks = (file: string): Promise<string> => realpath(file).catch(() => file);

/** A link to the file itself is not followed: a script that is run through one may load what lies beside the link. */
async function inRealFolder(file: string): Promise<string> {
  return path.join(await followLinks(path.dirname(file)), path.basename(file));
}

/**
 * Whether `command` is the program of its name on PATH, or the one that is installed with `installedWith`. Homebrew
 * links only gcloud into PATH, so gcloud writes the full path of the plugin that lies beside its real file.
 */
export async function isInstalledProgram(
  command: string,
  installedWith: string | undefined,
  environment: NodeJS.ProcessEnv,
): Promise<boolean> {
  const find = (name: string): Promise<string | undefined> => findProgram(name, environment);
  const program = await find(command);
  if (program === undefined) return false;
  const name = programName(command);
  const onPath = await find(name);
  const installed = onPath === undefined ? [] : [onPath, await followLinks(onPath)];
  const companion = installedWith && (await find(installedWith));
  const beside = companion && (await find(path.join(path.dirname(await followLinks(companion)), name)));
  if (beside) installed.push(beside);
  const location = await inRealFolder(program);
  return (await Promise.all(installed.map(inRealFolder))).some((file) => samePath(file, location));
}

/** The Azure CLI runs code from its configuration folder: its extensions, and a cache in Python's pickle format. */
export function isOwnAzureFolder(folder: string, environment: NodeJS.ProcessEnv): boolean {
  if (folder === environment.AZURE_CONFIG_DIR) return true;
  if (!path.isAbsolute(folder) || folder.split(/[/\\]/).includes('..')) return false;
  return AZURE_FOLDER_IN_HOME.test(path.relative(environment.HOME ?? homedir(), folder));
}
