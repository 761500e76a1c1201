/** The lines of a history file. docs/stored-files.md describes both versions. */
import * as z from 'zod/mini';
import { GAP_REASONS, type GapReason, type PastState, type PastStatus } from '../../shared/window.ts';

export type HistoryRecord =
  | ({ type: 'status'; at: number; context: string } & PastStatus)
  /** Without a context, it is a gap for all of them. */
  | { type: 'gap'; at: number; context?: string; reason: GapReason }
  | { type: 'running'; at: number };

export interface FileFormat {
  header: string;
  /** What a file that ends with no gap record means. */
  abruptEnd: GapReason;
  /** Throws if the record is damaged. */
  read(json: unknown, fileStart: number): HistoryRecord;
}

const at = z.number();
const status = z.enum(['healthy', 'progressing', 'degraded', 'critical', 'unknown']);

const finding = z.object({
  id: z.string(),
  level: z.enum(['notice', 'progressing', 'degraded', 'critical']),
  kind: z.string(),
  namespace: z.optional(z.string()),
  name: z.string(),
  reason: z.string(),
  message: z.string(),
});

const knownRecord: z.ZodMiniType<HistoryRecord> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('status'),
    at,
    context: z.string(),
    status,
    summary: z.string(),
    findings: z._default(z.array(finding), []),
    unlisted: z._default(z.number(), 0),
  }),
  z.object({
    type: z.literal('gap'),
    at,
    context: z.optional(z.string()),
    reason: z.catch(z.enum(GAP_REASONS), 'not-recorded'),
  }),
  z.object({ type: z.literal('running'), at }),
]);

const anyRecord = z.object({ type: z.string(), at });

/** Times count from the file's name, so that renaming the file corrects them all at once. */
export const CURRENT_FORMAT: FileFormat = {
  header: '{"version":2}',
  abruptEnd: 'killed',
  read(json, fileStart) {
    const { type, at: offset } = anyRecord.parse(json);
    // New types of record can be added without a new version.
    if (type !== 'status' && type !== 'gap') return { type: 'running', at: fileStart + offset };
    return { ...knownRecord.parse(json), at: fileStart + offset };
  },
};

const firstRecord = z.object({
  at,
  context: z.optional(z.string()),
  status: z.optional(status),
  summary: z._default(z.string(), ''),
});

const FIRST_FORMAT: FileFormat = {
  header: '{"version":1}',
  abruptEnd: 'not-recorded',
  read(json) {
    const { at, context, status, summary } = firstRecord.parse(json);
    if (context === undefined) return { type: 'running', at };
    if (status === undefined) return { type: 'gap', at, context, reason: 'not-recorded' };
    return { type: 'status', at, context, status, summary, findings: [], unlisted: 0 };
  },
};

export const FORMATS = [CURRENT_FORMAT, FIRST_FORMAT];

export function recordLine(record: HistoryRecord, fileStart: number): string {
  const plain = record.type === 'status' && record.findings.length === 0;
  const leftOut = plain && { findings: undefined, unlisted: undefined };
  return `${JSON.stringify({ ...record, at: record.at - fileStart, ...leftOut })}\n`;
}

export function recordOf(context: string, state: PastState, at: number): HistoryRecord {
  if (state.status === 'gap') return { type: 'gap', at, context, reason: state.reason };
  return { type: 'status', at, context, ...state };
}
