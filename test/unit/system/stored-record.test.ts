import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { StoredRecord } from '../../../electron/system/stored-record.ts';
import { folderWith } from '../../support/files.ts';

const schema = z.object({ version: z.literal(1), names: z.array(z.string()) });
const open = (folder: string, report: (problem: string) => void) =>
  new StoredRecord(path.join(folder, 'record.json'), schema, { version: 1, names: [] }, report);

test('a record is stored for its owner alone, and read back', () => {
  const folder = path.join(folderWith(), 'new');
  const report = vi.fn();
  open(folder, report).save({ version: 1, names: ['__proto__'] });
  expect(open(folder, report).value).toEqual({ version: 1, names: ['__proto__'] });
  expect([folder, path.join(folder, 'record.json')].map((made) => statSync(made).mode & 0o077)).toEqual([0, 0]);
  expect(report).not.toHaveBeenCalled();
});

test.each(['{"nam', '', '{"version":2,"names":[]}'])('the stored text %j is kept and reported', (text) => {
  const folder = folderWith({ 'record.json': text });
  const report = vi.fn();
  open(folder, report).save({ version: 1, names: ['a'] });
  const kept = path.join(
    folder,
    readdirSync(folder).find((name) => name.includes('damaged')),
  );
  expect(readFileSync(kept, 'utf8')).toBe(text);
  expect(report).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(kept));
});
