import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Log } from '../../../electron/system/log.ts';
import { withoutSecrets } from '../../../shared/redact.ts';
import { folderWith } from '../../support/files.ts';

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
