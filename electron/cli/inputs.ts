import { existsSync } from 'node:fs';
import { InputError } from '../../shared/input-error.ts';
import { DEFAULT_SETTINGS, unmatchedKeysWarning, type Settings } from '../../shared/settings.ts';
import { listed } from '../../shared/wording.ts';
import { locate } from '../kubeconfig/locations.ts';
import { KubeconfigReader, type Kubeconfig } from '../kubeconfig/reader.ts';
import { mastheadPaths } from '../system/paths.ts';
import type { SettingsStore } from '../settings/store.ts';
import type { Flags } from './options.ts';
import { complain } from './terminal.ts';

type FileFlags = Pick<Flags, 'config' | 'kubeconfig'>;

interface KubeconfigInput extends Kubeconfig {
  /** About settings that match none of its contexts. Each command prints it, but completion does not. */
  settingsWarning: string | undefined;
}

function settingsFile({ config }: FileFlags): string {
  if (config !== undefined && !existsSync(config)) throw new InputError(`The settings file ${config} does not exist.`);
  return config ?? mastheadPaths().settings;
}

export async function openSettings(flags: FileFlags): Promise<SettingsStore> {
  const { SettingsStore } = await import('../settings/store.ts');
  const store = await SettingsStore.open(settingsFile(flags));
  if (store.mistake !== undefined) throw new InputError(store.mistake);
  if (store.problem !== undefined) complain(store.problem);
  return store;
}

export async function readSettings(flags: FileFlags): Promise<Settings> {
  const anyFile = existsSync(settingsFile(flags)) || existsSync(mastheadPaths().lastValidSettings);
  return anyFile ? (await openSettings(flags)).settings : DEFAULT_SETTINGS;
}

export async function readKubeconfig({ kubeconfig }: FileFlags, settings: Settings): Promise<KubeconfigInput> {
  if (kubeconfig !== undefined && !existsSync(kubeconfig))
    throw new InputError(`The kubeconfig ${kubeconfig} does not exist.`);
  const read = await new KubeconfigReader().read(locate(process.env, settings.kubeconfigs, kubeconfig));
  const ids = read.contexts.map(({ id }) => id);
  // A key may name a context in a file that was left out, or that cannot be read.
  const hasEveryContext = kubeconfig === undefined && read.problems.length === 0 && ids.length > 0;
  return { ...read, settingsWarning: hasEveryContext ? unmatchedKeysWarning(settings, ids) : undefined };
}

export function warnAboutSettings({ settingsWarning }: KubeconfigInput): void {
  if (settingsWarning !== undefined) complain(settingsWarning);
}

/** The contexts that the user asked for, or `undefined` for `--all`. */
export function chooseContexts({ all, context }: Flags, kubeconfig: KubeconfigInput): string[] | undefined {
  const { contexts, current, incomplete, problems, searched } = kubeconfig;
  // A broken file could have named another current context.
  if (problems[0] !== undefined && (contexts.length === 0 || (incomplete && !all && !context)))
    throw new InputError(problems[0]);
  problems.forEach(complain);
  warnAboutSettings(kubeconfig);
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
