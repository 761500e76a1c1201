import pLimit from 'p-limit';
import { bridge } from '../bridge.ts';
import { ui } from '../ui-state.svelte.ts';
import { saveSetting } from './saving.svelte.ts';

/** Each change writes the whole list, so it must start from the result of the one before. */
const oneAtATime = pLimit(1);

function changeList(change: (paths: string[]) => string[]): Promise<void> {
  return oneAtATime(() => {
    const paths = change(ui.preferences.settings.kubeconfigs);
    return saveSetting(['kubeconfigs'], paths.length > 0 ? paths : undefined);
  });
}

export function addKubeconfig(path: string): Promise<void> {
  return changeList((paths) => [...new Set([...paths, path])]);
}

export function removeKubeconfig(path: string): Promise<void> {
  return changeList((paths) => paths.filter((other) => other !== path));
}

export async function pickKubeconfig(folder: boolean): Promise<void> {
  const path = await bridge.call('chooseKubeconfig', { folder });
  if (path !== undefined) await addKubeconfig(path);
}
