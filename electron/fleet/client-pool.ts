import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../kube/auth/consents.ts';
import { ClusterClient, type ClientOptions } from '../kube/sync/cluster-client.ts';
import type { Access } from '../kubeconfig/contexts.ts';

/** Dialling costs this process a few milliseconds, and the server next to nothing. */
const DIAL_GAP_MS = 5;
/** Fifty contexts begin to read within 3 s, and any fleet within 15 s. */
const READ_GAP_MS = 60;
const LONGEST_STAGGER_MS = 15_000;

/** One session for each server and credentials, however many contexts name them. */
export class ClientPool {
  readonly #host: ClientOptions;
  readonly #sessions = new Map<string, ClusterClient>();

  #nextTurnAt = 0;

  constructor(host: Omit<ClientOptions, 'turnToStart'>) {
    this.#host = { ...host, turnToStart: () => this.#turnToStart() };
  }

  get all(): ClusterClient[] {
    return [...this.#sessions.values()];
  }

  sessionFor(access: Access): ClusterClient {
    const key = digest(access);
    const session = this.#sessions.get(key) ?? new ClusterClient(access, this.#host);
    this.#sessions.set(key, session);
    return session;
  }

  closeUnread(): void {
    for (const [key, session] of this.#sessions) if (!session.hasReaders && this.#sessions.delete(key)) session.close();
  }

  /** Starts those that are not running, in this order. */
  start(sessions: ClusterClient[]): void {
    const waiting = [...new Set(sessions)].filter((session) => !session.started);
    waiting.forEach((session, index) => session.start(index * DIAL_GAP_MS));
  }

  /** Only servers that have answered take a turn, so silent ones delay nobody. A single verdict is not spread out. */
  async #turnToStart(): Promise<void> {
    if (this.#host.pace().once) return;
    const waitMs = Math.max(0, this.#nextTurnAt - performance.now());
    this.#nextTurnAt = performance.now() + waitMs + Math.min(READ_GAP_MS, LONGEST_STAGGER_MS / this.#sessions.size);
    await sleep(waitMs);
  }
}
