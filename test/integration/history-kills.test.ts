import { cpSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../build/tools/packages.ts';
import { DAY, MINUTE } from '../../shared/time.ts';
import { cluster, found } from '../support/cluster-states.ts';
import { folderWith } from '../support/files.ts';
import { filesIn, runHistory } from '../support/history.ts';

const support = (name: string) => path.join(PROJECT_ROOT, 'test/support', name);

test('SIGKILL at any step of creating, appending to, pruning or renaming a history file loses no earlier entry', async () => {
  const earlier = folderWith();
  for (let days = 32; days >= 0; days--) {
    const app = runHistory(earlier, (-days * DAY) / MINUTE);
    app.hold(2, cluster('prod', [found('a', 'critical')]));
    app.stop();
  }
  const before = (await runHistory(earlier, 200).timeline()).slice(0, -1);

  const endings = new Set<string>();
  for (let step = 1; ; step++) {
    const folder = folderWith();
    cpSync(earlier, folder, { recursive: true });
    const words = ['--import', 'tsx', '--import', support('kill-in-write.js'), support('write-history.ts'), folder];
    const env = { KILL_AFTER: `${step}` };
    const { signal, exitCode } = await execa(process.execPath, words, { cwd: PROJECT_ROOT, env, reject: false });

    const next = runHistory(folder, 200);
    const timeline = await next.timeline();
    expect(timeline.slice(0, before.length)).toEqual(before);
    expect(next.problems).toEqual([]);
    endings.add(`${timeline.slice(before.length + 1).map(([, , state]) => state)}`);
    if (signal === 'SIGKILL') continue;
    expect(exitCode).toBe(0);
    expect(filesIn(folder)).not.toContain(path.join(folder, path.basename(filesIn(earlier)[0])));
    break;
  }
  expect([...endings]).toEqual(
    expect.arrayContaining(['', 'degraded,clock-changed', 'degraded,healthy,killed', 'degraded,healthy,quit']),
  );
});
