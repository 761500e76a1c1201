import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { SECOND } from '../../../shared/time.ts';
import type { Validity } from '../../objects/observation.ts';
import { http1Channel, http2Channel, type Channel } from './channel.ts';
import type { ClientCertificate } from './credential-files.ts';
import type { Dialer } from './dial.ts';
import { validityOf } from './tls-options.ts';

/** Kubernetes says goodbye before it sends a 401, so a link that is ending gets time for its last answers. */
const LAST_ANSWERS_MS = 5 * SECOND;

/** The sockets to one server under one client certificate. */
export class ServerConnection {
  readonly client: ClientCertificate | undefined;
  readonly opened: Promise<Channel>;
  /** False once it takes no more requests. */
  usable = true;
  serverCertificate: Validity | undefined;
  roundTripMs: number | undefined;
  /** Whether watch events come through as they happen; a proxy may hold them back. */
  streaming: 'untested' | 'unproven' | 'proven' = 'untested';
  readonly #closed = new AbortController();
  readonly #sockets = new Set<Socket>();
  readonly #dialer: Dialer;
  #channel: Channel | undefined;

  constructor(server: URL, dialer: Dialer, client: ClientCertificate | undefined) {
    setMaxListeners(0, this.#closed.signal);
    this.client = client;
    this.#dialer = dialer;
    this.opened = this.#open(server);
    this.opened.catch(() => this.close());
  }

  /** Lets the requests under way finish. Its watches then move to the link that the poll uses. */
  retire(): void {
    if (this.usable) setTimeout(() => this.close(), LAST_ANSWERS_MS).unref();
    this.usable = false;
  }

  close(): void {
    this.usable = false;
    this.#closed.abort(new Error('the connection was dropped'));
    this.#channel?.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #dial(): Promise<Socket> {
    const { signal } = this.#closed;
    const socket = await this.#dialer.dial(this.client, signal);
    if (signal.aborted) socket.destroy();
    signal.throwIfAborted();
    this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    const { valid_from: validFrom, valid_to: validTo } = socket instanceof TLSSocket ? socket.getPeerCertificate() : {};
    if (validFrom && validTo) this.serverCertificate = validityOf({ validFrom, validTo });
    return socket;
  }

  async #open(server: URL): Promise<Channel> {
    const first = await this.#dial();
    return (this.#channel =
      first instanceof TLSSocket && first.alpnProtocol === 'h2'
        ? http2Channel(server, first, () => this.retire())
        : http1Channel(server, first, () => this.#dial()));
  }
}
