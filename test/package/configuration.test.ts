import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { actionlint } from '../../build/tools/packaging.ts';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { APP_ID } from '../../electron/desktop/app-id.ts';

const settings = parse(readFileSync(path.join(PROJECT_ROOT, 'electron-builder.yml'), 'utf8'));

test('the installer gives the shortcut the id under which Windows gets notifications', () => {
  expect(settings.appId).toBe(APP_ID);
});

test.each(['mac', 'win', 'linux'])('the build makes the icon for %s', (system) => {
  expect(existsSync(path.join(PROJECT_ROOT, settings[system].icon))).toBe(true);
});

test('actionlint accepts the workflow', async () => {
  const { all, exitCode } = await execa(actionlint(), ['.github/workflows/build.yml'], {
    cwd: PROJECT_ROOT,
    all: true,
    reject: false,
  });
  expect({ all, exitCode }).toEqual({ all: '', exitCode: 0 });
});
