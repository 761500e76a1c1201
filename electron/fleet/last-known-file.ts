import path from 'node:path';
import * as z from 'zod/mini';
import { isProblem } from '../../shared/health.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import type { Clock, Timer } from '../system/clock.ts';
import { StoredRecord } from '../system/stored-record.ts';
import type { LastKnown, LastKnownStore } from './last-known.ts';

/** A change of status or problems is written this soon, and a mere change of ages this seldom. */
const WRITE_AFTER_MS = { news: 5 * SECOND, ages: 10 * MINUTE };
const MOST_FINDINGS = 100;

const objectRef = { kind: z.string(), namespace: z.optional(z.string()), name: z.string() };

const finding = z.object({
  id: z.string(),
  level: z.enum(['degraded', 'critical']),
  ...objectRef,
  reason: z.string(),
  message: z.string(),
  since: z.optional(z.string()),
  command: z.string(),
  down: z.optional(z.literal(true)),
  evidence: z.array(z.object({ ...objectRef, paired: z.optional(z.literal(true)) })),
});

const lastKnown = z.object({
  server: z.string(),
  clusterId: z.optional(z.string()),
  lastSeen: z.optional(
    z.object({
      at: z.number(),
      status: z.enum(['healthy', 'progressing', 'degraded', 'critical']),
      summary: z.string(),
    }),
  ),
  findings: z.array(
    z.object({
      finding,
      checks: z.array(z.string()),
      headline: z.string(),
      seenAt: z.number(),
      seenDespite: z.array(z.string()),
    }),
  ),
});

interface Stored {
  version: 1;
  contexts: [string, LastKnown][];
}

const schema: z.ZodMiniType<Stored> = z.object({
  version: z.literal(1),
  contexts: z.array(z.tuple([z.string(), lastKnown])),
});

function toStore(all: ReadonlyMap<string, LastKnown>): Stored {
  const contexts = [...all].flatMap(([context, known]): Stored['contexts'] => {
    const findings = known.findings.filter((tracked) => isProblem(tracked.finding.level)).slice(0, MOST_FINDINGS);
    return known.lastSeen ? [[context, { ...known, findings }]] : [];
  });
  return { version: 1, contexts };
}

/** Leaves out what changes at every poll, and `progressing`, which a busy cluster enters and leaves all day. */
function newsIn({ contexts }: Stored): string {
  return JSON.stringify(
    contexts.map(([context, { findings }]) => [context, findings.map((it) => [it.finding.id, it.finding.level])]),
  );
}

export function openLastKnown(folder: string, clock: Clock, report: (problem: string) => void): LastKnownStore {
  const file = path.join(folder, 'last-known.json');
  const record = new StoredRecord<Stored>(file, schema, { version: 1, contexts: [] }, report);
  let latest: (() => ReadonlyMap<string, LastKnown>) | undefined;
  let timer: Timer | undefined;
  let writtenAt = clock.now();

  const write = (always: boolean): void => {
    timer?.cancel();
    timer = undefined;
    if (!latest) return;
    const next = toStore(latest());
    if (!always && newsIn(next) === newsIn(record.value) && clock.now() - writtenAt < WRITE_AFTER_MS.ages) return;
    if (next.contexts.length + record.value.contexts.length > 0) record.save(next);
    writtenAt = clock.now();
  };
  return {
    get: (context) => record.value.contexts.find(([name]) => name === context)?.[1],
    update(all) {
      latest = all;
      timer ??= clock.after(WRITE_AFTER_MS.news, () => write(false));
    },
    flush: () => write(true),
  };
}
