import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Connection } from '../../../shared/health.ts';
import { SECOND } from '../../../shared/time.ts';
import type { Access } from '../../kubeconfig/contexts.ts';
import type { ApiObservation } from '../../objects/observation.ts';
import { ApiClient } from '../api/api-client.ts';
import type { Credentials } from '../auth/credentials.ts';
import type { Network } from '../transport/dial.ts';
import { Discovery } from './discovery.ts';
import { ConnectionFailure, explain } from '../transport/failure.ts';
import type { Keyring } from '../auth/keyring.ts';
import { METADATA_ONLY } from '../api/list.ts';
import { Mirror, type MirrorHost } from './mirror.ts';
import { Polled } from './polled.ts';
import { kindOf, pathOf, type Collection, type Pace, type Query } from '../api/query.ts';
import { probeReadiness, type Probe } from '../api/readiness.ts';

/** How often a poll whose result changed is repeated, and the least time between polls that trouble sets off. */
const QUICK_POLL_MS = 3 * SECOND;
const CONNECTING: Connection = { state: 'connecting', message: 'Connecting' };
const CONNECTED: Connection = { state: 'connected', message: '' };

export interface ClientOptions {
  network: Network;
  keyring: Keyring;
  pace: () => Pace;
  /** Spreads out the first requests of many sessions, and with them all their later polls. */
  turnToStart: () => Promise<void>;
}

export interface Reader {
  /** Its own namespace, where a user who may read nothing else can still be asked. */
  namespace: string;
  changed: () => void;
}

/** One server seen as one user: the poll, and the collections that its readers want. */
export class ClusterClient {
  readonly client: ApiClient;
  readonly discovery: Discovery;
  /** When a poll last found the server, on this machine's clock. */
  polledAt: number | undefined;
  readonly #credentials: Credentials;
  readonly #turnToStart: () => Promise<void>;
  readonly #mirrorHost: MirrorHost;
  readonly #wanted = new Map<Reader, Set<string>>();
  readonly #collections = new Map<string, Collection>();
  #connection = CONNECTING;
  #probe: Probe | undefined;
  /** Absent before the start and while suspended. */
  #awake: AbortController | undefined;
  #polling: AbortSignal | undefined;
  #pollsAsked = 0;
  /** A list was refused for its credential, which `/readyz` need not ask for. */
  #signInDoubted = false;
  #reading = false;
  #timer: NodeJS.Timeout | undefined;
  #lastPollEnd = 0;
  #quickUntil = 0;
  #apiServiceCount = 0;

  constructor(access: Access, { network, keyring, pace, turnToStart }: ClientOptions) {
    this.#turnToStart = turnToStart;
    this.#credentials = keyring.credentialsFor(access, () => this.#changed());
    this.client = new ApiClient(access, this.#credentials, network);
    this.#mirrorHost = {
      client: this.client,
      pace,
      changed: () => this.#changed(),
      troubled: (error) => this.#troubled(error),
    };
    this.discovery = new Discovery(this.#mirrorHost);
  }

  get connection(): Connection {
    return this.#connection === CONNECTED ? CONNECTED : (this.#credentials.waiting ?? this.#connection);
  }

  get latencyMs(): number | undefined {
    return this.#probe && Math.round(this.#probe.latencyMs);
  }

  get api(): ApiObservation {
    return {
      lookup: this.client.lookup,
      readiness: this.#probe?.readiness ?? { result: 'unknown', why: this.connection.message },
      serverCertificate: this.client.serverCertificate,
      clientCertificate: this.#credentials.certificate,
    };
  }

  get started(): boolean {
    return this.#awake !== undefined;
  }

  get hasReaders(): boolean {
    return this.#wanted.size > 0;
  }

  collection(query: Query): Collection | undefined {
    return this.#collections.get(pathOf(query));
  }

  /** Replaces what `reader` wants kept current. Readers that want the same share it. */
  read(reader: Reader, queries: Query[]): Collection[] {
    const collections = queries.map((query) => this.collection(query) ?? this.#add(query));
    this.#wanted.set(reader, new Set(queries.map(pathOf)));
    this.#dropUnwanted();
    return collections;
  }

  leave(reader: Reader): void {
    this.#wanted.delete(reader);
    this.#dropUnwanted();
  }

  /** The user asked for this connection, so its plugin may run and prompt. */
  allow(): void {
    this.#credentials.allow();
  }

  start(delayMs: number): void {
    this.#awake = new AbortController();
    setMaxListeners(0, this.#awake.signal);
    this.#timer = setTimeout(() => void this.#poll(), delayMs);
  }

  /** Polls now, and asks again for whatever was refused or missing. */
  recheck(): void {
    this.discovery.expire();
    for (const collection of this.#collections.values()) collection.hurry();
    void this.#poll();
  }

  /** Polls every few seconds for a while, to confirm a change or see it go. */
  pollQuicklyFor(ms: number): void {
    this.#quickUntil = Date.now() + ms;
    this.reschedule();
  }

  /** After a change of the interval. */
  reschedule(): void {
    const { intervalMs } = this.#mirrorHost.pace();
    this.#pollIn(Date.now() < this.#quickUntil ? Math.min(QUICK_POLL_MS, intervalMs) : intervalMs);
  }

  /** Drops every socket and timer. What was known is not shown again until it has been confirmed. */
  suspend(): void {
    this.#awake?.abort();
    this.#awake = undefined;
    clearTimeout(this.#timer);
    this.#lose(CONNECTING);
  }

  /** On another network the old sockets are dead, though nothing has said so. */
  reconnect(): void {
    this.client.disconnect();
    void this.#poll();
  }

  close(): void {
    this.suspend();
    this.#credentials.close();
  }

  #changed(): void {
    const count = this.collection({ kind: 'apiServices' })?.objects.length ?? 0;
    if (this.#apiServiceCount > 0 && count !== this.#apiServiceCount) this.discovery.expire();
    this.#apiServiceCount = count;
    for (const reader of this.#wanted.keys()) reader.changed();
  }

  #troubled(error: unknown): void {
    const refused = error instanceof ConnectionFailure && error.connection.state === 'sign-in-needed';
    if (refused && !this.#signInDoubted) {
      this.#signInDoubted = true;
      void this.#poll();
    } else this.#pollIn(QUICK_POLL_MS);
  }

  #add(query: Query): Collection {
    const collection = new (kindOf(query).polled ? Polled : Mirror)(query, this.#mirrorHost);
    this.#collections.set(pathOf(query), collection);
    if (this.#reading) collection.refresh();
    return collection;
  }

  #dropUnwanted(): void {
    const wanted = [...this.#wanted.values()];
    for (const [path, collection] of this.#collections) {
      if (!wanted.some((paths) => paths.has(path)) && this.#collections.delete(path)) collection.stop();
    }
  }

  /** Counted from the end of the last poll. */
  #pollIn(ms: number): void {
    if (!this.#awake || this.#polling?.aborted === false || this.#lastPollEnd === 0 || this.#mirrorHost.pace().once)
      return;
    clearTimeout(this.#timer);
    // Putting the poll off any longer would leave the Leases that it reads looking current.
    const waitMs = Math.max(ms, Math.min(this.#probe?.retryAfterMs ?? 0, this.#mirrorHost.pace().intervalMs));
    this.#timer = setTimeout(() => void this.#poll(), Math.max(0, this.#lastPollEnd + waitMs - performance.now()));
  }

  async #poll(): Promise<void> {
    const signal = this.#awake?.signal;
    if (!signal) return;
    const asked = ++this.#pollsAsked;
    if (this.#polling === signal) return;
    this.#polling = signal;
    clearTimeout(this.#timer);
    try {
      const probe = await this.#probeWithRetry(signal);
      signal.throwIfAborted();
      this.#find(probe, signal);
    } catch (error) {
      if (signal.aborted) return;
      // A change of network cuts off the poll under way, and the next one tells.
      if (asked === this.#pollsAsked || error instanceof ConnectionFailure)
        this.#lose(explain(error, this.client.host).connection);
    }
    this.#polling = undefined;
    this.#lastPollEnd = performance.now();
    if (asked === this.#pollsAsked) this.reschedule();
    else void this.#poll();
  }

  /** A NAT or a load balancer may have dropped a kept socket. That is no news, unless a new one fails too. */
  async #probeWithRetry(signal: AbortSignal): Promise<Probe> {
    const kept = this.client.isConnected;
    try {
      if (this.#connection === CONNECTING) await this.client.connect(signal).then(this.#turnToStart);
      // Sending the first lists along with the first probe saves a round trip.
      if (this.#lastPollEnd === 0) this.#readAll(signal);
      return await this.#probeOnce(signal);
    } catch (error) {
      const answered = error instanceof ConnectionFailure && error.connection.reason !== 'TimedOut';
      if (!kept || answered || signal.aborted) throw error;
      this.client.disconnect();
      return this.#probeOnce(signal);
    }
  }

  async #probeOnce(signal: AbortSignal): Promise<Probe> {
    if (this.#signInDoubted) {
      await this.client.request(`${pathOf({ kind: 'nodes' })}?limit=1`, { signal, accept: METADATA_ONLY });
      this.#signInDoubted = false;
    }
    const [reader] = this.#wanted.keys();
    return probeReadiness(this.client, reader?.namespace ?? 'default', signal);
  }

  #readAll(signal: AbortSignal): void {
    signal.throwIfAborted();
    this.#reading = true;
    void this.discovery.refresh(signal);
    for (const collection of this.#collections.values()) collection.refresh();
  }

  #find(probe: Probe, signal: AbortSignal): void {
    const recovered = this.#probe && this.#probe.readiness.result !== 'ready' && probe.readiness.result === 'ready';
    const confirming = Date.now() < this.#quickUntil;
    for (const collection of this.#collections.values()) {
      if (recovered || (confirming && collection instanceof Polled && collection.objects.length > 0))
        collection.hurry();
    }
    const same = isDeepStrictEqual(this.#probe?.readiness, probe.readiness);
    this.#connection = CONNECTED;
    this.#probe = probe;
    this.polledAt = Date.now();
    if (this.#lastPollEnd !== 0 || !this.#reading) this.#readAll(signal);
    // The Leases are on their way, and one judgement when they arrive serves both.
    const moreComing = [...this.#collections.values()].some(
      (collection) => collection instanceof Polled && collection.busy,
    );
    if (!same || !moreComing) this.#changed();
  }

  #lose(connection: Connection): void {
    this.#connection = connection;
    this.#probe = undefined;
    this.#reading = false;
    for (const collection of this.#collections.values()) collection.stop();
    this.discovery.expire();
    this.client.disconnect();
    this.#changed();
  }
}
