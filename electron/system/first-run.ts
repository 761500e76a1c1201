import path from 'node:path';
import * as z from 'zod/mini';
import { StoredRecord } from './stored-record.ts';

const schema = z.object({ version: z.literal(1), hasRun: z.boolean() });

/** True once for each data folder. */
export function claimFirstRun(folder: string, report: (problem: string) => void): boolean {
  const record = new StoredRecord(path.join(folder, 'first-run.json'), schema, { version: 1, hasRun: false }, report);
  if (record.value.hasRun) return false;
  record.save({ version: 1, hasRun: true });
  return true;
}
