import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchPaths } from '../../../electron/system/file-watch.ts';
import { folderWith } from '../../support/files.ts';

type At = (name: string) => string;

const remake = (at: At, folder: string) => {
  mkdirSync(at(folder));
  writeFileSync(at(`${folder}/config`), 'remade');
};

const CASES: Record<string, { watched: string; steps: ((at: At) => void)[] }> = {
  'its folder is removed and made again': {
    watched: 'kube/config',
    steps: [(at) => (rmSync(at('kube'), { recursive: true }), remake(at, 'kube'))],
  },
  'another folder is moved into the place of its own': {
    watched: 'kube/config',
    steps: [(at) => (renameSync(at('kube'), at('old')), renameSync(at('other'), at('kube')))],
  },
  'the link to its folder is pointed elsewhere': {
    watched: 'folder-link/config',
    steps: [(at) => (symlinkSync('other', at('new-link')), renameSync(at('new-link'), at('folder-link')))],
  },
  'the folder that it links into is gone for a while': {
    watched: 'other/file-link',
    steps: [(at) => rmSync(at('kube'), { recursive: true }), (at) => remake(at, 'kube')],
  },
};

test.each(Object.keys(CASES))(
  'changes to a file are still noticed by events after %s',
  async (name) => {
    // Without the periodic sweep, only events can tell.
    vi.useFakeTimers({ toFake: ['setInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const folder = folderWith({ 'kube/config': 'first', 'other/config': 'second' });
    const at: At = (file) => path.join(folder, file);
    symlinkSync('kube', at('folder-link'));
    symlinkSync('../kube/config', at('other/file-link'));

    const { watched, steps } = CASES[name];
    let noticed: () => void;
    onTestFinished(watchPaths([at(watched)], () => noticed()));
    for (const step of [...steps, () => writeFileSync(at(watched), 'changed afterwards')]) {
      const change = new Promise((resolve) => (noticed = () => resolve('noticed')));
      step(at);
      expect(await change).toBe('noticed');
    }
  },
  15_000,
);
