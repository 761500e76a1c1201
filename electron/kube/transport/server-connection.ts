import { setMaxListeners } from 'node:events';
import { SECOND } from '../../../shared/time.ts';
import type { NameLookup, Validity } from '../../objects/observation.ts';
import type { Clock } from '../../system/clock.ts';
import type { Channel } from './channel.ts';
import type { ClientCertificate } from './credential-files.ts';
import type { Transport } from './network.ts';

/** Kubernetes sends GOAWAY before it sends a 401, so a connection that is ending gets time for its last responses. */
const LAST_RESPONSES_MS = 5 * SECOND;

/** The life of one channel, from dialling until it is closed, and what was learnt about the server meanwhile. */
export class ServerConnection {
  readonly clientCertificate: ClientCertificate | undefined;
  readonly opened: Promise<Channel>;
  /** False once it takes no more requests. */
  usable = true;
  /** The quickest response so far. */
  roundTripMs: number | undefined;
  /** The lookup that led to this connection. */
  lookup: NameLookup | undefined;
  serverCertificate: Validity | undefined;
  certificateReadAt: number;
  readonly #closed = new AbortController();
  readonly #transport: Transport;
  readonly #clock: Clock;
  #channel: Channel | undefined;

  constructor(transport: Transport, clock: Clock, clientCertificate: ClientCertificate | undefined) {
    setMaxListeners(0, this.#closed.signal);
    this.clientCertificate = clientCertificate;
    this.certificateReadAt = clock.now();
    this.#transport = transport;
    this.#clock = clock;
    this.opened = transport
      .open(clientCertificate, this.#closed.signal, () => this.retire())
      .then((channel) => {
        this.lookup = transport.lookup;
        this.serverCertificate = channel.serverCertificate;
        return (this.#channel = channel);
      });
    this.opened.catch(() => this.close());
  }

  checkSockets(): void {
    this.#channel?.checkSockets?.();
  }

  expireCertificate(): void {
    this.certificateReadAt = -Infinity;
  }

  /** A server shows its certificate only in a handshake, so this makes one and hangs up. No TLS session is resumed. */
  async rereadCertificate(): Promise<void> {
    this.certificateReadAt = this.#clock.now();
    const done = new AbortController();
    const hangUp = (): void => done.abort();
    this.#closed.signal.addEventListener('abort', hangUp);
    try {
      const channel = await this.#transport.open(this.clientCertificate, done.signal, () => undefined);
      this.serverCertificate = channel.serverCertificate;
      channel.close();
    } finally {
      this.#closed.signal.removeEventListener('abort', hangUp);
      hangUp();
    }
  }

  /** Lets the requests under way finish. Its watches then start again on the connection that the poll uses. */
  retire(): void {
    if (this.usable) this.#clock.after(LAST_RESPONSES_MS, () => this.close());
    this.usable = false;
  }

  close(): void {
    this.usable = false;
    this.#channel?.close();
    this.#closed.abort(new Error('the connection was closed'));
  }
}
