import { chmodSync, chownSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { folderWith } from '../support/files.ts';

const [ROOT, OTHER_GROUP, NOBODY] = [0, 4242, 65534];

// `sudo cp` and then `sudo chown $USER` leave a file in root's group. Only root can set that up.
test.runIf(process.getuid?.() === ROOT).each([
  ['is replaced if the group makes no difference', 0o600, 'intervalSeconds: 7\n'],
  ['is left alone if another group would gain its rights', 0o640, 'intervalSeconds: 5\n'],
])('a file in a group that its owner is not in %s', async (_, mode, text) => {
  const folder = folderWith({ 'config.yaml': 'intervalSeconds: 5\n' });
  const file = path.join(folder, 'config.yaml');
  chmodSync(tmpdir(), 0o711);
  chownSync(folder, NOBODY, NOBODY);
  chownSync(file, NOBODY, OTHER_GROUP);
  chmodSync(file, mode);
  await execa(process.execPath, ['--import', 'tsx', 'test/support/write-once.ts', 'settings'], {
    cwd: PROJECT_ROOT,
    env: { MASTHEAD_HOME: folder, AS_ORDINARY_USER: '1' },
  });
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([text, mode]);
});
