import { existsSync } from 'node:fs';
import { InputError } from '../../shared/input-error.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings.ts';
import { listed } from '../../shared/wording.ts';
import { locate } from '../kubeconfig/locations.ts';
import { KubeconfigReader, type Kubeconfig } from '../kubeconfig/reader.ts';
import { mastheadPaths } from '../system/paths.ts';
import type { SettingsStore } from '../settings/store.ts';
import type { Flags } from './options.ts';
import { complain } from './terminal.ts';

type FileFlags = Pick<Flags, 'config' | 'kubeconfig'>;

function settingsFile({ config }: FileFlags): string {
  if (config !== undefined && !existsSync(config)) throw new InputError(`The settings file ${config} does not exist.`);
  return config ?? mastheadPaths().settings;
}

export async function openSettings(flags: FileFlags): Promise<SettingsStore> {
  const { SettingsStore } = await import('../settings/store.ts');
  const store = await SettingsStore.open(settingsFile(flags));
  if (store.problem !== undefined) throw new InputError(store.problem);
  return store;
}

export async function readSettings(flags: FileFlags): Promise<Settings> {
  return existsSync(settingsFile(flags)) ? (await openSettings(flags)).settings : DEFAULT_SETTINGS;
}

export function readKubeconfig({ kubeconfig }: FileFlags, settings: Settings): Promise<Kubeconfig> {
  if (kubeconfig !== undefined && !existsSync(kubeconfig))
    throw new InputError(`The kubeconfig ${kubeconfig} does not exist.`);
  return new KubeconfigReader().read(locate(process.env, settings.kubeconfigs, kubeconfig));
}

/** The contexts that the user asked for; none stands for `--all`. */
export function chooseContexts({ all, context }: Flags, kubeconfig: Kubeconfig): string[] | undefined {
  const { contexts, current, incomplete, problems, searched } = kubeconfig;
  // A broken file could have named another current context.
  if (problems[0] !== undefined && (contexts.length === 0 || (incomplete && !all && !context)))
    throw new InputError(problems[0]);
  problems.forEach(complain);
  if (contexts.length === 0) {
    throw new InputError(`No contexts were found in ${searched.join(', ')}. Set KUBECONFIG, or pass --kubeconfig.`);
  }
  if (all) return undefined;
  if (!context && !current) throw new InputError('There is no current context. Pass --context NAME or --all.');
  const ids = contexts.map(({ id }) => id);
  const chosen = [...new Set(context ?? [current])];
  const missing = chosen.find((id) => !ids.includes(id));
  if (missing !== undefined)
    throw new InputError(`There is no context "${missing}". The contexts are ${listed(ids, 8)}.`);
  return chosen;
}
