/** The words in which a cluster's health is told. Most are public: see `reportOf` in the CLI. */
import { counted } from './wording.ts';

export type Level = 'notice' | 'progressing' | 'degraded' | 'critical';
export type Status = 'healthy' | 'progressing' | 'degraded' | 'critical' | 'unknown';
export type CheckStatus = Status | 'skipped';

/** Such as `nodes.ready`. Each check declares its own. */
export type CheckId = string;

export interface ObjectRef {
  kind: string;
  namespace?: string;
  name: string;
  /** It is in the cluster that the `machines` setting names. */
  paired?: true;
}

export interface Finding {
  /** `KIND/NAMESPACE/NAME`. It stays the same while the level and message change, and whichever check reports it. */
  id: string;
  level: Level;
  kind: string;
  namespace?: string;
  name: string;
  /** A stable word for scripts; `message` carries the numbers. */
  reason: string;
  message: string;
  /** RFC 3339, on the API server's clock. */
  since?: string;
  command: string;
  /** RFC 3339. Present while its objects cannot be read: when it was last seen to hold. */
  lastSeen?: string;
  /** The objects whose events and logs can explain it. */
  evidence: ObjectRef[];
  /** It is about a workload that has no ready pod. */
  down?: true;
}

export interface CheckResult {
  id: CheckId;
  title: string;
  status: CheckStatus;
  /** The numbers, or why the check is skipped or unknown. */
  summary: string;
  findings: Finding[];
}

export interface Verdict {
  status: Status;
  partial: boolean;
  summary: string;
  checks: CheckResult[];
}

export type ConnectionState =
  'connecting' | 'connected' | 'unreachable' | 'sign-in-needed' | 'misconfigured' | 'paused';

export interface SignIn {
  /** Contexts with the same group fail for one reason, and share one line and one button. */
  group: string;
  /** Completes "8 clusters need …", such as "AWS sign-in". */
  need: string;
  /** The plugin that "Connect" runs, or the file that it reads, quoted for a shell. */
  command: string;
}

export interface Connection {
  state: ConnectionState;
  /** What happened and what to do about it; empty when connected. */
  message: string;
  /** A stable word for scripts, such as `NameNotFound`. */
  reason?: string;
  /** Present when one click on "Connect" may help. */
  signIn?: SignIn;
}

export interface ClusterReport extends Verdict {
  /** The context's id: its name, or `FILE#name` if it comes from the `kubeconfigs` setting. */
  context: string;
  current: boolean;
  connection: Connection;
}

export interface NodeRow {
  name: string;
  role: 'control-plane' | 'worker';
  group: string;
  zone: string;
  hostname: string;
  addresses: string[];
  version: string;
  ready: boolean;
  usable: boolean;
  state: 'ready' | 'joining' | 'leaving' | 'cordoned' | 'impaired' | 'not-ready';
}

const BEST_TO_WORST: readonly (CheckStatus | Level)[] = [
  'skipped',
  'healthy',
  'notice',
  'progressing',
  'unknown',
  'degraded',
  'critical',
];

/** The one definition of "worse": a higher number. */
export function severity(state: CheckStatus | Level): number {
  return BEST_TO_WORST.indexOf(state);
}

export function isProblem(state: CheckStatus | Level): boolean {
  return state === 'degraded' || state === 'critical';
}

/** `topic` tells apart the findings that one object can have at the same time. */
export function findingId({ kind, namespace = '', name }: ObjectRef, topic?: string): string {
  return `${kind}${topic === undefined ? '' : `:${topic}`}/${namespace}/${name}`;
}

export function findingIn({ checks }: Pick<Verdict, 'checks'>, id: string): Finding | undefined {
  return checks.flatMap(({ findings }) => findings).find((finding) => finding.id === id);
}

/** A workload that loses its last pod is news again, although its finding and level may stay the same. */
const downId = (id: string): string => `${id} down`;

/** All that there is to announce, or to snooze, of one finding. */
export function newsIds({ id, down }: Finding): string[] {
  return down ? [id, downId(id)] : [id];
}

/** The status in lower case. An unknown one comes with its reason, as in "unknown: unreachable". */
export function statusWords({ status, connection: { state } }: { status: Status; connection: Connection }): string {
  if (status !== 'unknown' || state === 'connected') return status;
  if (state === 'paused') return 'not monitored';
  return state === 'connecting' ? state : `unknown: ${state === 'sign-in-needed' ? 'sign-in needed' : state}`;
}

/** "2 apps down", for those that are only notices and so would not show in the cluster's status. */
export function appsDownNote(checks: readonly CheckResult[]): string | undefined {
  const { length } = checks.flatMap(({ findings }) => findings).filter(({ down, level }) => down && level === 'notice');
  return length > 0 ? `${counted(length, 'app')} down` : undefined;
}
