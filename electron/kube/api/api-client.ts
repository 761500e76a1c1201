import packageJson from '../../../package.json' with { type: 'json' };
import { redact } from '../../../shared/redact.ts';
import { SECOND } from '../../../shared/time.ts';
import type { Access } from '../../kubeconfig/contexts.ts';
import type { User } from '../../kubeconfig/entries.ts';
import type { NameLookup, Validity } from '../../objects/observation.ts';
import type { Clock } from '../../system/clock.ts';
import { limitConcurrency, type Limiter } from '../../system/concurrency.ts';
import type { Credentials } from '../auth/credentials.ts';
import type { Credential } from '../transport/credential-files.ts';
import { exchange, type ApiResponse, type Exchange } from '../transport/exchange.ts';
import { ConnectionFailure, notKubernetes, type ApiError } from '../transport/failure.ts';
import { LIMITS, OverLimit } from '../transport/limits.ts';
import type { Network, Transport } from '../transport/network.ts';
import { ServerConnection } from '../transport/server-connection.ts';
import { gatewayOf, type Gateway } from './gateways.ts';
import { decompressed, errorFrom, statusMessage } from './response.ts';
import { ServerClock } from './server-clock.ts';

/** All of a context's kinds in one round trip, without sending hundreds of lists at once for many namespaces. */
const LISTS_AT_ONCE = 24;
/** GKE's Connect gateway allows ten active streams for a whole project. */
const LISTS_AT_ONCE_THROUGH_GKE_CONNECT = 4;
const LONGEST_TURN_MS = 2 * SECOND;

export interface Request extends Exchange {
  accept?: string;
  /** The caller decides what to do when the response is cut off. */
  noRetry?: boolean;
}

interface Attempt {
  response: ApiResponse;
  credential: Credential;
}

/** Rancher treats a bad token as an anonymous user, so it answers 403 and not 401. */
function isUnauthenticated({ response, credential }: Attempt): boolean {
  if (response.status !== 403) return response.status === 401;
  const takenForAnonymous = /User "system:(unauthenticated|anonymous)"/.test(statusMessage(response) ?? '');
  return takenForAnonymous && (credential.authorization ?? credential.client) !== undefined;
}

/** Header values are bytes, and Go sends a name such as "José" as UTF-8. */
const asBytes = (value: string): string => Buffer.from(value).toString('latin1');

function impersonation({ user, uid, groups, extra }: User['impersonate']): Record<string, string[]> {
  if (!user) return {};
  const escaped = (key: string): string =>
    encodeURIComponent(key).replace(/[()]/g, (bracket) => (bracket === '(' ? '%28' : '%29'));
  const headers: [string, string[]][] = [
    ['user', [user]],
    ['uid', uid ? [uid] : []],
    ['group', groups],
    ...Object.entries(extra).map(([key, values]): [string, string[]] => [`extra-${escaped(key)}`, values]),
  ];
  return Object.fromEntries(
    headers
      .filter(([, values]) => values.length > 0)
      .map(([name, values]) => [`impersonate-${name}`, values.map(asBytes)]),
  );
}

/** Reads from one API server as one user. It can send nothing but GET. */
export class ApiClient {
  readonly host: string;
  readonly timeoutMs: number;
  readonly clock: Clock;
  readonly gateway: Gateway | undefined;
  readonly #server: URL;
  readonly #access: Access;
  readonly #credentials: Credentials;
  readonly #transport: Transport;
  readonly #headers: Record<string, string | string[]>;
  readonly #serverClock: ServerClock;
  readonly #inTurn: Limiter;
  #connection: ServerConnection | undefined;
  #authorization: string | undefined;

  constructor(access: Access, credentials: Credentials, network: Network) {
    this.#server = new URL(access.url);
    this.host = this.#server.host;
    this.timeoutMs = network.timeoutMs;
    this.#access = access;
    this.#credentials = credentials;
    this.#transport = network.transportTo(this.#server, access.cluster);
    this.clock = network.clock;
    this.#serverClock = new ServerClock(this.clock);
    this.gateway = gatewayOf(this.#server);
    const atOnce = this.gateway === 'gke-connect' ? LISTS_AT_ONCE_THROUGH_GKE_CONNECT : LISTS_AT_ONCE;
    this.#inTurn = limitConcurrency(atOnce, LONGEST_TURN_MS);
    this.#headers = {
      'user-agent': `masthead/${packageJson.version}`,
      // Without it, vCluster counts a request as activity and wakes up. Its URL may be anything, so every server gets it.
      'x-sleep-mode-ignore': 'true',
      ...impersonation(access.user.impersonate),
    };
  }

  get lookup(): NameLookup {
    return this.connection?.lookup ?? this.#transport.lookup;
  }

  get serverCertificate(): Validity | undefined {
    return this.#connection?.serverCertificate;
  }

  /** The quickest response on this connection so far. */
  get roundTripMs(): number {
    return this.#connection?.roundTripMs ?? 0;
  }

  /** The connection that the next request would use, if there is one. */
  get connection(): ServerConnection | undefined {
    return this.#connection?.usable ? this.#connection : undefined;
  }

  /** The API server's clock. */
  now(): number {
    return this.#serverClock.now();
  }

  disconnect(): void {
    this.#connection?.close();
    this.#serverClock.disconnected();
  }

  /** Removes the credentials from a message of the server's. */
  clean(message: string): string {
    return redact(message, [this.#authorization?.split(' ')[1], this.#access.user.password]);
  }

  async connect(signal: AbortSignal): Promise<{ connection: ServerConnection; credential: Credential }> {
    signal.throwIfAborted();
    const credential = await this.#credentials.get(() => this.#reach(signal));
    signal.throwIfAborted();
    if (!this.#connection?.usable || !sameCertificate(this.#connection.clientCertificate, credential.client)) {
      this.#connection?.retire();
      this.#connection = new ServerConnection(this.#transport, this.clock, credential.client);
    }
    const connection = this.#connection;
    await connection.opened;
    return { connection, credential };
  }

  /** Any answer from Kubernetes but a 401, after which the credential is renewed once. */
  async request(path: string, request: Request): Promise<ApiResponse> {
    const first = await this.#sendWithRetry(path, request);
    const renewed = isUnauthenticated(first) && this.#credentials.renew(first.credential);
    const last = renewed ? await this.#sendWithRetry(path, request) : first;
    const { response } = last;
    if (isUnauthenticated(last)) throw await this.#credentials.refusal();
    if (response.status >= 300 && response.status < 400) throw notKubernetes(this.host, 'a redirect');
    if (response.status === 200 && response.headers['content-type']?.includes('html'))
      throw notKubernetes(this.host, 'a web page');
    // The end of a long watch says nothing about the credential or the clock now.
    if (!request.stream) {
      // `/readyz` and `/version` may be open to anyone.
      if (response.status === 200 && path.startsWith('/api')) this.#credentials.accepted();
      this.#serverClock.adjust(response);
    }
    response.body = await decompressed(response.body, response.headers, request.mostBytes ?? LIMITS.smallResponseBytes);
    return response;
  }

  /** Rejects with an `ApiError` unless the answer is 200. */
  async get(path: string, request: Request): Promise<ApiResponse> {
    const response = await this.request(path, request);
    if (response.status !== 200) throw this.errorFrom(response);
    return response;
  }

  /** `get` for lists, of which only so many are sent at once. Polls and watches never wait for a turn. */
  getInTurn(path: string, request: Request): Promise<ApiResponse> {
    return this.#inTurn(() => this.get(path, request), this.clock);
  }

  errorFrom(response: ApiResponse): ApiError {
    return errorFrom(response, this.now(), (message) => this.clean(message));
  }

  async #reach(signal: AbortSignal): Promise<void> {
    try {
      await this.#transport.reach(signal);
    } catch (error) {
      // A server that insists on the plugin's certificate has been reached all the same.
      if (!(error instanceof ConnectionFailure && error.connection.reason === 'ClientCertificateRejected')) throw error;
    }
  }

  /** A server ends an HTTP/2 connection to shed load, and after any 401, which cuts off the requests beside it. */
  async #sendWithRetry(path: string, request: Request): Promise<Attempt> {
    try {
      return await this.#send(path, request);
    } catch (error) {
      const understood = error instanceof ConnectionFailure || error instanceof OverLimit;
      if (understood || request.noRetry || request.signal.aborted) throw error;
      return this.#send(path, request);
    }
  }

  async #send(path: string, request: Request): Promise<Attempt> {
    const { connection, credential } = await this.connect(request.signal);
    const { authorization } = credential;
    this.#authorization = authorization;
    const headers = {
      ...this.#headers,
      accept: request.accept ?? 'application/json',
      ...(!request.stream && !this.#access.cluster.disableCompression && { 'accept-encoding': 'gzip' }),
      ...(authorization && { authorization }),
    };
    const target = { host: this.host, path: this.#server.pathname.replace(/\/$/, '') + path, headers };
    const response = await exchange(await connection.opened, this, target, request);
    connection.roundTripMs = Math.min(connection.roundTripMs ?? Infinity, response.latencyMs);
    return { response, credential };
  }
}

function sameCertificate(one: Credential['client'], other: Credential['client']): boolean {
  return one && other ? one.certificate.equals(other.certificate) : one === other;
}
