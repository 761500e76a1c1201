import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { SettingsStore } from '../../../electron/settings/store.ts';
import { systemClock, type Clock } from '../../../electron/system/clock.ts';
import { mastheadPaths } from '../../../electron/system/paths.ts';
import { DEFAULT_SETTINGS, settingsFor } from '../../../shared/settings.ts';
import { folderWith } from '../../support/files.ts';

const GUARDED = '# mine\ncontexts:\n  prod: {production: true}\n  lab: {monitor: off}\n';
const GUARDS = { contexts: { prod: { production: true }, lab: { monitor: 'off' } } };

const set = (value: unknown, ...path: string[]) => ({ path, value });
const fileWith = (content: string | Uint8Array) => path.join(folderWith({ 'config.yaml': content }), 'config.yaml');
const write = (text: string) => writeFileSync(mastheadPaths().settings, text);

beforeEach(() => void (process.env.MASTHEAD_HOME = folderWith()));

/** As the app starts. */
async function start(file = mastheadPaths().settings, clock = systemClock) {
  const store = await SettingsStore.open(file, clock);
  const changed = vi.fn();
  const stop = store.watch(changed);
  onTestFinished(stop);
  return { store, changed, stop };
}

async function runOnceWith(text: string) {
  write(text);
  (await start()).stop();
}

describe('after a restart', () => {
  test.each([
    ['a misspelt key', () => write(`${GUARDED}intervalSecond: 5\n`), /line 5: intervalSecond is not a setting/],
    ['version 2', () => write('version: 2\n'), /line 1: version must be 1/],
    ['an empty file', () => write('\n'), /config\.yaml is empty\..*put "version: 1" in the file/],
    ['a deleted file', () => rmSync(mastheadPaths().settings), /config\.yaml is missing\./],
  ])('%s leaves the last valid settings in force', async (_, spoil, says) => {
    await runOnceWith(GUARDED);
    spoil();
    (await start()).stop();
    const { store } = await start();
    expect(store.settings).toMatchObject(GUARDS);
    expect(store.problem).toMatch(says);
    expect(store.problem).toContain('Masthead is using the last valid settings');
  });

  test('the last valid settings include what was edited while the app ran', async () => {
    const { store, stop } = await start();
    write(GUARDED);
    await expect.poll(() => store.settings).toMatchObject(GUARDS);
    await store.edit([set(9, 'intervalSeconds')]);
    stop();
    write('[');
    expect((await start()).store.settings).toMatchObject({ ...GUARDS, intervalSeconds: 9 });
  });

  test.each([undefined, '', 'version: 2'])(
    'an invalid file and the copy %j turn every context off and guard it, until the file is fixed',
    async (copy) => {
      if (copy !== undefined) writeFileSync(mastheadPaths().lastValidSettings, copy);
      write('contxts: {}');
      const { store } = await start();
      expect(settingsFor(store.settings, 'any')).toMatchObject({ monitor: 'off', production: true });
      expect(store.problem).toMatch(/line 1: contxts .* no earlier valid settings.*connects to no cluster/);
      write('contexts: {}');
      await expect.poll(() => store.problem).toBeUndefined();
      expect(settingsFor(store.settings, 'any')).toMatchObject({ monitor: 'full', production: false });
    },
  );

  test('another settings file neither replaces the copy nor uses it', async () => {
    await runOnceWith(GUARDED);
    await (await start(fileWith('intervalSeconds: 5'))).store.edit([set(6, 'intervalSeconds')]);
    expect((await start(fileWith(''))).store).toMatchObject({ settings: DEFAULT_SETTINGS, problem: undefined });
    expect(readFileSync(mastheadPaths().lastValidSettings, 'utf8')).toBe(GUARDED);
  });

  test.each(['version: 1\n', '# all commented out\n'])('%j brings back the defaults for good', async (text) => {
    await runOnceWith(GUARDED);
    await runOnceWith(text);
    rmSync(mastheadPaths().settings);
    const { store } = await start();
    expect([store.settings, store.problem]).toEqual([DEFAULT_SETTINGS, undefined]);
  });
});

describe('while the app runs', () => {
  test('edits by hand apply, whether the file is rewritten or replaced', async () => {
    const { store } = await start();
    const inForce = () => [store.settings.intervalSeconds, store.problem];
    write('intervalSeconds: 5');
    await expect.poll(inForce).toEqual([5, undefined]);
    write('intervalSeconds: [');
    await expect.poll(inForce).toEqual([5, expect.stringContaining('line 1')]);
    renameSync(fileWith('intervalSeconds: 7'), store.file);
    await expect.poll(inForce).toEqual([7, undefined]);
  });

  test.each([
    ['empty', () => write('')],
    ['missing', () => rmSync(mastheadPaths().settings)],
  ])('a file that is %s changes no setting, and is reported only if that lasts', async (state, spoil) => {
    const after = vi.fn<Clock['after']>(() => ({ restart: vi.fn(), cancel: vi.fn() }));
    write(GUARDED);
    const { store, changed } = await start(undefined, { ...systemClock, after });
    spoil();
    await expect.poll(() => after.mock.calls.length + changed.mock.calls.length).toBe(1);
    expect(changed).not.toHaveBeenCalled();
    after.mock.calls[0][1]();
    await expect.poll(() => store.problem).toContain(`is ${state}`);
    expect(store.settings).toMatchObject(GUARDS);

    await store.edit([set(9, 'intervalSeconds')]);
    expect([readFileSync(store.file, 'utf8'), store.problem]).toEqual([`${GUARDED}intervalSeconds: 9\n`, undefined]);
  });
});

describe('the file', () => {
  test('is only read by opening it', async () => {
    write(GUARDED);
    await SettingsStore.open(mastheadPaths().settings);
    expect(readdirSync(mastheadPaths().data)).toEqual(['config.yaml']);
  });

  test('is not edited if that would spoil a comment in another encoding', async () => {
    const bytes = Buffer.from('# Z\xfcrich\nintervalSeconds: 5\n', 'latin1');
    const store = await SettingsStore.open(fileWith(bytes));
    await expect(store.edit([set(9, 'intervalSeconds')])).rejects.toThrow('Save it as UTF-8');
    expect([store.settings.intervalSeconds, readFileSync(store.file)]).toEqual([5, bytes]);
  });

  test('stays a link while what it points at is missing', async () => {
    symlinkSync(path.join(folderWith(), 'unmounted.yaml'), mastheadPaths().settings);
    const { store } = await start();
    await expect(store.edit([set(9, 'intervalSeconds')])).rejects.toThrow('link to a file that does not exist');
    expect(lstatSync(store.file).isSymbolicLink()).toBe(true);
  });

  test('is made on the first edit, and edits at the same time all arrive', async () => {
    const store = await SettingsStore.open(path.join(folderWith(), 'new', 'config.yaml'));
    expect(existsSync(store.file)).toBe(false);
    await Promise.all(['a', 'b', 'c'].map((name) => store.edit([set(true, 'contexts', name, 'pinned')])));
    expect(Object.keys((await SettingsStore.open(store.file)).settings.contexts)).toEqual(['a', 'b', 'c']);
  });

  test('is never overwritten while invalid, nor made invalid', async () => {
    const store = await SettingsStore.open(fileWith('intervalSeconds: 5\n'));
    await expect(store.edit([set(0, 'intervalSeconds')])).rejects.toThrow('Not saved: intervalSeconds must be');
    expect(readFileSync(store.file, 'utf8')).toBe('intervalSeconds: 5\n');
    writeFileSync(store.file, 'intervalSeconds: soon\n');
    await expect(store.edit([set(9, 'intervalSeconds')])).rejects.toThrow('line 1');
    expect(readFileSync(store.file, 'utf8')).toBe('intervalSeconds: soon\n');
  });

  test('may be a link into a dotfiles folder, and UTF-16', async () => {
    const link = path.join(folderWith(), 'config.yaml');
    symlinkSync(fileWith(Buffer.from('\ufeffcontexts: { é: { pinned: true } }\n', 'utf16le')), link);
    const store = await SettingsStore.open(link);
    await store.edit([set(9, 'intervalSeconds')]);
    expect(store.settings).toMatchObject({ intervalSeconds: 9, contexts: { é: { pinned: true } } });
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
  });
});
