import path from 'node:path';
import * as z from 'zod/mini';
import { EMPTY_ALERT_MEMORY, type AlertMemory } from '../../shared/alerts.ts';
import type { Snooze } from '../../shared/snooze.ts';
import { StoredRecord } from '../system/stored-record.ts';

const snooze = z.object({
  context: z.string(),
  finding: z.optional(z.string()),
  clusterId: z.optional(z.string()),
  until: z.optional(z.number()),
  level: z.optional(z.enum(['notice', 'healthy', 'progressing', 'degraded', 'critical', 'unknown'])),
  covers: z.optional(z.array(z.string())),
});

const problem = z.object({
  id: z.string(),
  level: z.enum(['critical', 'degraded', 'unknown']),
  check: z.optional(z.string()),
  reason: z.optional(z.string()),
  reporters: z.array(
    z.object({ context: z.string(), scope: z.string(), namespace: z.optional(z.string()), readAt: z.number() }),
  ),
  announced: z.boolean(),
  ended: z.boolean(),
  at: z.number(),
});

const announced = z.object({ at: z.number(), context: z.string(), repeats: z.number() });

const incident = z.object({
  problems: z.array(problem),
  open: z.optional(z.object({ confirmedAt: z.number(), announced: z.optional(announced) })),
  starts: z.array(z.number()),
  flappingAnnounced: z.boolean(),
});

const stored = z.object({
  version: z.literal([1, 2]),
  snoozes: z.array(snooze),
  paused: z.boolean(),
  seen: z.array(z.tuple([z.string(), z.number()])),
  incidents: z.optional(
    z.object({ savedAt: z.number(), now: z.number(), records: z.array(z.tuple([z.string(), incident])) }),
  ),
});

/** The checks whose findings about a Node are told apart from its readiness by a topic. */
const NODE_TOPICS = new Map([
  ['nodes.schedulable', 'scheduling'],
  ['nodes.expected', 'expected'],
  ['machines.scaling', 'surplus'],
]);

/** Version 1 named a finding `CHECK/KIND/NAMESPACE/NAME`. */
function fromVersion1(old: Snooze): Snooze {
  if (old.finding === undefined) return old;
  const [check = '', kind, ...rest] = old.finding.split('/');
  const topic = kind === 'Node' ? NODE_TOPICS.get(check) : undefined;
  return { ...old, finding: [topic ? `Node:${topic}` : kind, ...rest].join('/') };
}

const schema = z.pipe(
  stored,
  z.transform((file) => (file.version === 1 ? { ...file, version: 2, snoozes: file.snoozes.map(fromVersion1) } : file)),
);

/** Every change is made by copying the value, so the version travels with it. */
export function openAlertMemory(folder: string, report: (problem: string) => void): StoredRecord<AlertMemory> {
  const empty = { version: 2, ...EMPTY_ALERT_MEMORY };
  return new StoredRecord<AlertMemory>(path.join(folder, 'alerts.json'), schema, empty, report);
}
