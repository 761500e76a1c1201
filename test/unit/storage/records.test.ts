import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { openAlertMemory } from '../../../electron/alerts/memory-file.ts';
import { withoutSecrets } from '../../../shared/redact.ts';
import { Log } from '../../../electron/system/log.ts';
import { folderWith } from '../../support/files.ts';

test('snoozes are stored with a version, for their owner alone, and read back', () => {
  const folder = folderWith();
  const report = vi.fn();
  const memory = openAlertMemory(folder, report);
  memory.save({
    ...memory.value,
    paused: true,
    snoozes: [{ context: '__proto__', level: 'degraded' }],
    seen: [['a', 1]],
  });
  expect(openAlertMemory(folder, report).value).toEqual({ ...memory.value, version: 1 });
  expect(statSync(path.join(folder, 'alerts.json')).mode & 0o077).toBe(0);
  expect(report).not.toHaveBeenCalled();
});

test.each(['{"snoo', '', '{"version":2,"snoozes":[],"paused":false,"seen":[]}'])(
  'the stored text %j is kept and reported',
  (text) => {
    const folder = folderWith({ 'alerts.json': text });
    const report = vi.fn();
    const memory = openAlertMemory(folder, report);
    memory.save({ ...memory.value, paused: true });
    const kept = path.join(
      folder,
      readdirSync(folder).find((name) => name.includes('damaged')),
    );
    expect(readFileSync(kept, 'utf8')).toBe(text);
    expect(report).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(kept));
  },
);

test('the log rotates, keeps one old file, and holds one line an entry', () => {
  const folder = folderWith();
  const log = new Log(folder);
  for (let index = 0; index < 600; index++) log.write(`${index}\n${'x '.repeat(1500)}`);
  expect(readdirSync(folder)).toEqual(['masthead.log', 'masthead.log.1']);
  for (const name of readdirSync(folder)) expect(statSync(path.join(folder, name)).size).toBeLessThan(540_000);
  expect(log.tail(2).map((line) => line.split(' ')[1])).toEqual(['598', '599']);
});

test.each([
  'socks5://me:s3cr@t-s3cr3t@proxy:1080',
  'Authorization: Bearer s3cr3t',
  '{"token":"s3cr3t"}',
  'client-key-data: s3cr3t',
  'got eyJhbGciOi.s3cr3t.sig',
  '-----BEGIN EC PRIVATE KEY-----\ns3cr3t',
])('the secret in %j is hidden', (text) => {
  expect(withoutSecrets(text)).not.toContain('s3cr');
});
