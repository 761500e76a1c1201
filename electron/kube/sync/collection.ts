import type { Gap } from '../../objects/gap.ts';
import type { Named } from '../../objects/kind.ts';
import type { ApiClient } from '../api/api-client.ts';
import type { Query } from '../api/query.ts';

/** The objects of one query, kept current. */
export interface Collection {
  readonly query: Query;
  /** The same array until something changes. */
  readonly objects: readonly Named[];
  /** Why `objects` cannot be trusted. */
  readonly gap: Gap | undefined;
  /** Where lists replace watches: the wall time at which the objects were read. */
  readonly readAt: number | undefined;
  /** A request that belongs to the last poll is still under way. */
  readonly polling: boolean;
  /** Keeps it current until `stop`. Called again at each poll that finds the server; `confirming` asks for fresh objects. */
  refresh(confirming: boolean): void;
  /** Cuts short any back-off, and asks again for what was refused. */
  retryNow(): void;
  /** Keeps the objects, so that catching up is cheap, but no longer counts them as current. */
  stop(): void;
}

export interface Pace {
  intervalMs: number;
  /** For a single verdict: read once, and watch nothing. */
  once: boolean;
}

export interface SyncOptions {
  client: ApiClient;
  pace: () => Pace;
  changed: () => void;
  /** A request failed in a way that the poll may be able to explain. */
  failed: (error: unknown) => void;
}
