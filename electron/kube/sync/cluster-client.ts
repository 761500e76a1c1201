import { isDeepStrictEqual } from 'node:util';
import type { Connection } from '../../../shared/health.ts';
import type { Access } from '../../kubeconfig/contexts.ts';
import { API_SERVICES } from '../../objects/kinds/api-services.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { ApiObservation } from '../../objects/observation.ts';
import { ApiClient } from '../api/api-client.ts';
import { firstObjectRequest } from '../api/list.ts';
import type { Query } from '../api/query.ts';
import { probeReadiness, type Probe } from '../api/readiness.ts';
import { Refusals } from '../api/refusals.ts';
import type { Credentials } from '../auth/credentials.ts';
import type { Keyring } from '../auth/keyring.ts';
import { ConnectionFailure, explain } from '../transport/failure.ts';
import type { Network } from '../transport/network.ts';
import { refreshCertificate } from './certificate-refresh.ts';
import type { Collection, Pace, SyncOptions } from './collection.ts';
import { Collections } from './collections.ts';
import { Discovery } from './discovery.ts';
import { Poller } from './poller.ts';

const CONNECTING: Connection = { state: 'connecting', message: 'Connecting' };
const CONNECTED: Connection = { state: 'connected', message: '' };

export interface ClientOptions {
  network: Network;
  keyring: Keyring;
  pace: () => Pace;
  /** Spreads out the first requests of many clients, and with them all their later polls. */
  turnToStart: () => Promise<void>;
}

export interface Reader {
  /** The context's namespace, where even a user with few permissions can usually list pods. */
  namespace: () => string;
  changed: () => void;
}

/** One server as one user sees it: whether it answers, and the collections that are kept current while it does. */
export class ClusterClient {
  readonly api: ApiClient;
  readonly discovery: Discovery;
  readonly poller: Poller;
  /** The wall time at which a poll last found the server. */
  polledAt: number | undefined;
  /** What the server last gave as its identity. See `Probe`. */
  clusterUid: string | undefined;
  readonly #credentials: Credentials;
  readonly #turnToStart: () => Promise<void>;
  readonly #readers = new Set<Reader>();
  readonly #collections: Collections;
  readonly #options: SyncOptions;
  readonly #probeRefusals: Refusals;
  /** The state that users are shown. The sockets are in `api.connection`. */
  #connection = CONNECTING;
  #probe: Probe | undefined;
  /** A list's credentials were rejected. `/readyz` may be open to anyone, so the poll lists as well. */
  #credentialsRejected = false;
  #apiServiceCount = 0;

  constructor(access: Access, { network, keyring, pace, turnToStart }: ClientOptions) {
    const changed = (): void => this.#changed();
    this.#turnToStart = turnToStart;
    this.#credentials = keyring.credentialsFor(access, changed);
    this.api = new ApiClient(access, this.#credentials, network);
    const options: SyncOptions = { client: this.api, pace, changed, failed: (error) => this.#requestFailed(error) };
    this.#options = options;
    this.#probeRefusals = new Refusals(network.clock);
    this.discovery = new Discovery(options);
    this.#collections = new Collections(options);
    this.poller = new Poller({ clock: network.clock, pace, poll: (signal) => this.#poll(signal) });
  }

  get connection(): Connection {
    return this.#connection === CONNECTED ? CONNECTED : (this.#credentials.waiting ?? this.#connection);
  }

  get latencyMs(): number | undefined {
    return this.#probe && Math.round(this.#probe.latencyMs);
  }

  get apiObservation(): ApiObservation {
    return {
      lookup: this.api.lookup,
      readiness: this.#probe?.readiness ?? { result: 'unknown', why: this.connection.message },
      serverCertificate: this.api.serverCertificate,
      clientCertificate: this.#credentials.certificate,
    };
  }

  get hasReaders(): boolean {
    return this.#readers.size > 0;
  }

  /** Replaces what `reader` wants kept current. */
  subscribe(reader: Reader, queries: readonly Query[]): Collection[] {
    this.#readers.add(reader);
    return this.#collections.want(reader, queries);
  }

  unsubscribe(reader: Reader): void {
    this.#readers.delete(reader);
    this.#collections.want(reader, []);
  }

  /** The user asked for this connection, so its plugin may run and prompt. */
  allow(): void {
    this.#credentials.allow();
  }

  /** Polls now, and asks again for the certificate and for whatever was refused or missing. */
  recheck(): void {
    this.discovery.expire();
    this.#retryNow();
    this.api.connection?.expireCertificate();
    this.poller.pollNow();
  }

  /** Drops every socket and timer. What was known is not shown again until it has been confirmed. */
  suspend(): void {
    this.poller.stop();
    this.#disconnect(CONNECTING);
  }

  /** On another network the old sockets are dead, though nothing has said so. */
  reconnect(): void {
    this.api.disconnect();
    this.poller.pollNow();
  }

  close(): void {
    this.suspend();
    this.#credentials.close();
  }

  #retryNow(): void {
    this.#probeRefusals.allowRetry();
    this.#collections.retryNow();
  }

  #changed(): void {
    const count = this.#collections.get({ kind: API_SERVICES })?.objects.length ?? 0;
    if (this.#apiServiceCount > 0 && count !== this.#apiServiceCount) this.discovery.expire();
    this.#apiServiceCount = count;
    for (const reader of this.#readers) reader.changed();
  }

  #requestFailed(error: unknown): void {
    const rejected = error instanceof ConnectionFailure && error.connection.state === 'sign-in-needed';
    if (rejected && !this.#credentialsRejected) {
      this.#credentialsRejected = true;
      this.poller.pollNow();
    } else this.poller.pollSoon();
  }

  async #poll(signal: AbortSignal): Promise<number> {
    try {
      const probe = await this.#probeWithRetry(signal);
      signal.throwIfAborted();
      this.#pollSucceeded(probe, signal);
      return probe.retryAfterMs ?? 0;
    } catch (error) {
      // A change of network cuts off the poll under way, so wait for the next.
      if (!signal.aborted && (!this.poller.askedAgain || error instanceof ConnectionFailure))
        this.#disconnect(explain(error, this.api.host).connection);
      return 0;
    }
  }

  /** A NAT or a load balancer may have dropped a kept socket. That is no news, unless a new one fails too. */
  async #probeWithRetry(signal: AbortSignal): Promise<Probe> {
    const kept = this.api.connection;
    kept?.checkSockets();
    try {
      if (this.#connection === CONNECTING) await this.api.connect(signal).then(this.#turnToStart);
      // Sending the first lists along with the first probe saves a round trip.
      if (!this.poller.hasPolled) this.#readAll(signal);
      return await this.#probeOnce(signal);
    } catch (error) {
      const answered = error instanceof ConnectionFailure && error.connection.reason !== 'TimedOut';
      if (!kept || answered || signal.aborted) throw error;
      this.api.disconnect();
      return this.#probeOnce(signal);
    }
  }

  async #probeOnce(signal: AbortSignal): Promise<Probe> {
    if (this.#credentialsRejected) {
      await this.api.request(...firstObjectRequest({ kind: NODES }, signal));
      this.#credentialsRejected = false;
    }
    const [reader] = this.#readers;
    const fallback = { namespace: reader?.namespace() ?? 'default', refusals: this.#probeRefusals };
    return probeReadiness(this.api, fallback, signal);
  }

  #readAll(signal: AbortSignal): void {
    signal.throwIfAborted();
    void this.discovery.refresh(signal);
    this.#collections.refresh(this.poller.confirming);
  }

  #pollSucceeded(probe: Probe, signal: AbortSignal): void {
    const before = this.#probe?.readiness;
    const recovered = before?.result === 'failing' && probe.readiness.result === 'ready';
    const replaced = this.clusterUid !== undefined && (probe.clusterUid ?? this.clusterUid) !== this.clusterUid;
    if (recovered || replaced) this.#retryNow();
    this.#connection = CONNECTED;
    this.#probe = probe;
    this.clusterUid = probe.clusterUid ?? this.clusterUid;
    this.polledAt = this.api.clock.wallTime();
    if (this.poller.hasPolled || !this.#collections.running) this.#readAll(signal);
    if (this.api.connection) void refreshCertificate(this.api.connection, this.#options);
    // The Leases are on their way, and one judgement when they arrive serves both.
    if (!isDeepStrictEqual(before, probe.readiness) || !this.#collections.polling) this.#changed();
  }

  #disconnect(connection: Connection): void {
    this.#connection = connection;
    this.#probe = undefined;
    this.#collections.stop();
    // The user may sign in with an account that has other permissions.
    if (connection.state === 'sign-in-needed') this.#retryNow();
    this.discovery.expire();
    this.api.disconnect();
    this.#changed();
  }
}
