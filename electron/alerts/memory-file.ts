import path from 'node:path';
import * as z from 'zod/mini';
import { EMPTY_ALERT_MEMORY, type AlertMemory } from '../../shared/snooze.ts';
import { StoredRecord } from '../system/stored-record.ts';

const level = z.enum(['notice', 'healthy', 'progressing', 'degraded', 'critical', 'unknown']);

const schema = z.object({
  version: z.literal(1),
  snoozes: z.array(
    z.object({
      context: z.string(),
      finding: z.optional(z.string()),
      until: z.optional(z.number()),
      level: z.optional(level),
    }),
  ),
  paused: z.boolean(),
  seen: z.array(z.tuple([z.string(), z.number()])),
});

/** Every change is made by copying the value, so the version travels with it. */
export function openAlertMemory(folder: string, report: (problem: string) => void): StoredRecord<AlertMemory> {
  const empty = { version: 1, ...EMPTY_ALERT_MEMORY };
  return new StoredRecord<AlertMemory>(path.join(folder, 'alerts.json'), schema, empty, report);
}
