import type { ClusterState } from '../../shared/fleet.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import type { Clock, Timer } from '../system/clock.ts';

/** Each update that was printed within this time doubles the wait for the next. */
const BUSY_WINDOW_MS = 5 * MINUTE;
const FIRST_WAIT_MS = SECOND;
const LONGEST_WAIT_MS = { status: 15 * SECOND, detail: MINUTE };
/** A finding is about 400 bytes of JSON, so a large outage writes some 16 kB a second at most. */
const WAIT_PER_FINDING_MS = 25;

/** `status` is what a reader must learn soon. A rollout that begins or ends is a `detail`. */
type NewsKind = keyof typeof LONGEST_WAIT_MS;

function statusOf({ status, connection }: ClusterState): string {
  return `${status === 'progressing' ? 'healthy' : status} ${connection.state}`;
}

/** Leaves out notices, counts of what is well, messages, and the lists that arrive one by one while it catches up. */
function detailOf({ status, partial, summary, connection, checks, unread }: ClusterState): string {
  const unknown = unread ? [] : checks.filter((check) => check.status === 'unknown').map(({ id }) => id);
  const findings = checks
    .flatMap((check) => check.findings.filter(({ level }) => level !== 'notice'))
    .map(({ id, level, reason, lastSeen }) => [id, level, reason, lastSeen]);
  return JSON.stringify([status, partial, status === 'healthy' || summary, connection, unknown, findings]);
}

/** Decides when `masthead watch` prints one cluster: for news only, less often while it keeps changing. */
export class ClusterNews {
  readonly #clock: Clock;
  readonly #print: (cluster: ClusterState) => void;
  #latest: ClusterState | undefined;
  #printed: { status: string; detail: string } | undefined;
  #prints: { at: number; kind: NewsKind }[] = [];
  #timer: Timer | undefined;

  constructor(clock: Clock, print: (cluster: ClusterState) => void) {
    this.#clock = clock;
    this.#print = print;
  }

  update(cluster: ClusterState): void {
    if (cluster === this.#latest || cluster.connection.state === 'connecting') return;
    this.#latest = cluster;
    this.#timer?.cancel();
    const kind = this.#newsIn(cluster);
    if (!kind) return;
    const waitMs = this.#dueAt(kind, cluster) - this.#clock.now();
    if (waitMs > 0) this.#timer = this.#clock.after(waitMs, () => this.flush());
    else this.flush();
  }

  /** Prints what is being held back. */
  flush(): void {
    const cluster = this.#latest;
    const kind = cluster && this.#newsIn(cluster);
    if (!kind) return;
    const at = this.#clock.now();
    this.#prints = [...this.#prints.filter((print) => at - print.at < BUSY_WINDOW_MS), { at, kind }];
    this.#printed = { status: statusOf(cluster), detail: detailOf(cluster) };
    this.#print(cluster);
  }

  #newsIn(cluster: ClusterState): NewsKind | undefined {
    if (statusOf(cluster) !== this.#printed?.status) return 'status';
    return detailOf(cluster) === this.#printed.detail ? undefined : 'detail';
  }

  #dueAt(kind: NewsKind, { checks }: ClusterState): number {
    const earlier = this.#prints.filter((print) => kind === 'detail' || print.kind === kind);
    const busyMs = Math.min(FIRST_WAIT_MS * 2 ** (earlier.length - 1), LONGEST_WAIT_MS[kind]);
    const count = kind === 'detail' ? checks.reduce((sum, { findings }) => sum + findings.length, 0) : 0;
    return (earlier.at(-1)?.at ?? -Infinity) + Math.max(busyMs, count * WAIT_PER_FINDING_MS);
  }
}
