import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { Log } from '../../electron/system/log.ts';
import { folderWith } from '../support/files.ts';

const OLD = '# mine\nintervalSeconds: 5\ncontexts:\n  prod:\n    production: true\n';
const NEW = OLD.replace('5', '7');
const support = (name: string) => path.join(PROJECT_ROOT, 'test/support', name);

function home(files: Record<string, string>) {
  const folder = folderWith(files);
  const node = [process.execPath, '--import', support('kill-in-write.js'), '--import', 'tsx', support('write-once.ts')];
  const run = (words: string[], env = {}) =>
    execa(words[0], words.slice(1), { cwd: PROJECT_ROOT, env: { MASTHEAD_HOME: folder, ...env }, reject: false });
  return {
    folder,
    write: (kind: string, env = {}) => run([...node, kind], env),
    writeToFullDisk: (kind: string) =>
      run(['sh', '-c', 'trap "" XFSZ; ulimit -f 4; exec "$@"', 'sh', ...node, kind], { TSX_DISABLE_CACHE: '1' }),
    read: (name: string) => readFileSync(path.join(folder, name), 'utf8'),
    names: () => readdirSync(folder).sort(),
  };
}

/** Kills a write after its first step, then after its second, and so on until one finishes. All share one folder. */
async function killAtEveryStep<T>(
  kind: string,
  files: Record<string, string>,
  look: (at: ReturnType<typeof home>) => T,
) {
  const at = home(files);
  const seen: T[] = [];
  for (let step = 1; ; step++) {
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(at.folder, name), text);
    const { signal, exitCode } = await at.write(kind, { KILL_AFTER: `${step}` });
    if (signal !== 'SIGKILL') {
      expect(exitCode).toBe(0);
      return { seen, names: at.names() };
    }
    seen.push(look(at));
    expect(at.names().length).toBeLessThanOrEqual(2 * Object.keys(files).length);
  }
}

describe('SIGKILL at any step of a write', () => {
  test('leaves the settings and their last valid copy each old or new, and no litter', async () => {
    const files = { 'config.yaml': OLD, 'last-valid-config.yaml': '# older\n' };
    const { seen, names } = await killAtEveryStep('settings', files, ({ read }) => Object.keys(files).map(read));
    expect(new Set(seen.map(([settings]) => settings))).toEqual(new Set([OLD, NEW]));
    expect(new Set(seen.map(([, copy]) => copy))).toEqual(new Set(['# older\n', OLD, NEW]));
    expect(names).toEqual(Object.keys(files));
  });

  test('leaves a stored record old or new, and no litter', async () => {
    const { seen, names } = await killAtEveryStep('record', { 'record.json': '"old"' }, (at) => at.read('record.json'));
    expect(new Set(seen)).toEqual(new Set(['"old"', '"new"']));
    expect(names).toEqual(['record.json']);
  });

  test('leaves the lines of a log that is being rotated', async () => {
    const full = `${'earlier\n'.repeat(70_000)}last\n`;
    const { seen, names } = await killAtEveryStep('log', { 'logs/masthead.log': full }, ({ folder }) => {
      const logs = path.join(folder, 'logs');
      expect(readdirSync(logs).length).toBeLessThanOrEqual(2);
      return new Log(logs).tail(2);
    });
    expect(seen[0]).toEqual(['earlier', 'last']);
    expect(seen.at(-1)).toEqual(['last', expect.stringMatching(/ new$/)]);
    expect(names).toEqual(['logs']);
  });
});

test('a disk that fills in the middle of an edit loses no settings, and leaves no outdated copy', async () => {
  const text = OLD + '# padding\n'.repeat(1000);
  const { writeToFullDisk, read, names } = home({ 'config.yaml': text, 'last-valid-config.yaml': '# older\n' });
  expect((await writeToFullDisk('settings')).stdout).toMatch(/^Not saved: .*config\.yaml cannot be written/);
  expect([read('config.yaml'), names()]).toEqual([text, ['config.yaml']]);
});

describe('an ordinary user', () => {
  function homeWithMode(mode: number, files: Record<string, string>) {
    const at = home(files);
    chmodSync(tmpdir(), 0o711);
    chmodSync(at.folder, mode);
    onTestFinished(() => chmodSync(at.folder, 0o700));
    return { ...at, write: (kind: string) => at.write(kind, { AS_ORDINARY_USER: '1' }) };
  }

  test('with a read-only settings folder keeps the settings, and is told why an edit is not saved', async () => {
    const { folder, write, read, names } = homeWithMode(0o555, { 'config.yaml': OLD });
    chmodSync(path.join(folder, 'config.yaml'), 0o666);
    expect(await write('settings')).toMatchObject({
      exitCode: 0,
      stdout: `Not saved: ${folder}/config.yaml cannot be written: permission denied\ninterval 5`,
    });
    expect(await write('record')).toMatchObject({
      exitCode: 0,
      stdout: `${folder}/record.json could not be saved: permission denied`,
    });
    expect(await write('log')).toMatchObject({ exitCode: 0, stderr: '' });
    expect([read('config.yaml'), names()]).toEqual([OLD, ['config.yaml']]);
  });

  test('does not have a read-only settings file replaced', async () => {
    const { folder, write, read } = homeWithMode(0o777, { 'config.yaml': OLD });
    chmodSync(path.join(folder, 'config.yaml'), 0o444);
    expect((await write('settings')).stdout).toContain('config.yaml cannot be written: it is read-only');
    expect(read('config.yaml')).toBe(OLD);
  });

  test('does not have an unreadable record taken for a damaged one', async () => {
    const { folder, write, names } = homeWithMode(0o777, { 'record.json': '"old"' });
    chmodSync(path.join(folder, 'record.json'), 0o000);
    expect((await write('record')).stdout).toMatch(/record\.json cannot be read, .*: permission denied$/);
    expect(names()).toEqual(['record.json']);
  });
});
