import { digest } from '../kube/auth/consents.ts';
import { ClusterClient, type ClientOptions } from '../kube/sync/cluster-client.ts';
import type { Access } from '../kubeconfig/contexts.ts';
import { sleep } from '../system/clock.ts';

/** Dialling costs this process a few milliseconds, and the server next to nothing. */
const DIAL_GAP_MS = 5;
/** Fifty contexts begin to read within 3 s, and any fleet within 15 s. */
const READ_GAP_MS = 60;
const LONGEST_STAGGER_MS = 15_000;

/** One client for each server and credentials, however many contexts name them. */
export class ClientPool {
  readonly #options: ClientOptions;
  readonly #clients = new Map<string, ClusterClient>();

  #nextTurnAt = 0;

  constructor(options: Omit<ClientOptions, 'turnToStart'>) {
    this.#options = { ...options, turnToStart: () => this.#turnToStart() };
  }

  get all(): ClusterClient[] {
    return [...this.#clients.values()];
  }

  clientFor(access: Access): ClusterClient {
    const key = digest(access);
    const client = this.#clients.get(key) ?? new ClusterClient(access, this.#options);
    this.#clients.set(key, client);
    return client;
  }

  /** Closes the clients that no context reads from any more. */
  closeUnread(): void {
    for (const [key, client] of this.#clients) if (!client.hasReaders && this.#clients.delete(key)) client.close();
  }

  /** Starts those that are not running, in this order. */
  start(clients: ClusterClient[]): void {
    const waiting = [...new Set(clients)].filter((client) => !client.poller.started);
    waiting.forEach((client, index) => client.poller.start(index * DIAL_GAP_MS));
  }

  /** Staggers the first lists of the servers that have answered, except for a one-off check. */
  async #turnToStart(): Promise<void> {
    if (this.#options.pace().once) return;
    const { clock } = this.#options.network;
    const waitMs = Math.max(0, this.#nextTurnAt - clock.now());
    this.#nextTurnAt = clock.now() + waitMs + Math.min(READ_GAP_MS, LONGEST_STAGGER_MS / this.#clients.size);
    await sleep(clock, waitMs);
  }
}
