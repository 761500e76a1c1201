import { SECOND } from '../../../shared/time.ts';
import { Backoff } from '../../system/backoff.ts';
import type { ApiClient } from '../api/api-client.ts';
import type { Query } from '../api/query.ts';
import { RARELY_MS } from '../api/refusals.ts';
import { watch } from '../api/watch.ts';
import type { ServerConnection } from '../transport/server-connection.ts';

const PROBE_SECONDS = 5;

const byConnection = new WeakMap<ServerConnection, BufferingProbe>();

/** Finds out whether watch events on one connection arrive as they happen, or a proxy holds them back. */
export class BufferingProbe {
  passed = false;
  readonly #backoff = new Backoff(PROBE_SECONDS * SECOND, RARELY_MS);
  #dueAt = -Infinity;

  static of(connection: ServerConnection): BufferingProbe {
    const probe = byConnection.get(connection) ?? new BufferingProbe();
    byConnection.set(connection, probe);
    return probe;
  }

  /**
   * A watch from version 0 begins with the objects that exist, so the one that is named should arrive before the watch
   * ends. It may also have been deleted, or be late on a busy network, so a failed probe is repeated, ever more rarely.
   */
  runIfDue(client: ApiClient, query: Query, name: string, signal: AbortSignal): void {
    const started = client.clock.now();
    if (this.passed || started < this.#dueAt) return;
    this.#dueAt = started + this.#backoff.next();
    const event = (): void => {
      this.passed ||= client.clock.now() - started < PROBE_SECONDS * SECOND;
    };
    // The query's own watch meets the same error, and reports it.
    watch(client, query, { version: '0', seconds: PROBE_SECONDS, signal, name, event }).catch(() => undefined);
  }
}
