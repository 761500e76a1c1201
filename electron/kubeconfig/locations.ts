import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export interface Locations {
  /** The files that kubectl merges, in its order. They need not exist. */
  merged: string[];
  /** The files and folders of the `kubeconfigs` setting. */
  extra: string[];
  /** Each entry of that setting as it is written, with its path in `extra`. */
  entries?: [entry: string, location: string][];
}

/** Locks, backups and other things that lie beside kubeconfigs. */
const NOT_A_KUBECONFIG = /^\.|~$|\.(lock|masthead-new|bak|backup|old|orig|swp|tmp|md|pem|crt|key|sh|zip|gz)$/i;

export function locate(environment: NodeJS.ProcessEnv, setting: readonly string[], explicit?: string): Locations {
  if (explicit !== undefined) return { merged: [path.resolve(explicit)], extra: [] };
  const home = homedir();
  const listed = (environment.KUBECONFIG ?? '').split(path.delimiter).filter(Boolean);
  const merged = listed.length > 0 ? listed.map((file) => path.resolve(file)) : [path.join(home, '.kube', 'config')];
  const expanded = (entry: string): string => entry.replace(/^~(?=$|[/\\])/, () => home);
  const entries = setting.map((entry): [string, string] => [entry, path.resolve(home, expanded(entry))]);
  return { merged: [...new Set(merged)], extra: [...new Set(entries.map(([, location]) => location))], entries };
}

/** The location itself or, for a folder, the files directly in it. */
export function filesAt(location: string): string[] {
  if (!statSync(location).isDirectory()) return [location];
  return readdirSync(location)
    .filter((name) => !NOT_A_KUBECONFIG.test(name))
    .sort()
    .map((name) => path.join(location, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}
