import { setMaxListeners } from 'node:events';
import { SECOND } from '../../../shared/time.ts';
import type { Validity } from '../../objects/observation.ts';
import type { Clock } from '../../system/clock.ts';
import type { Channel } from './channel.ts';
import type { ClientCertificate } from './credential-files.ts';
import type { Transport } from './network.ts';

/** Kubernetes says goodbye before it sends a 401, so a link that is ending gets time for its last answers. */
const LAST_ANSWERS_MS = 5 * SECOND;

/** The sockets to one server under one client certificate. */
export class ServerConnection {
  readonly client: ClientCertificate | undefined;
  readonly opened: Promise<Channel>;
  /** False once it takes no more requests. */
  usable = true;
  roundTripMs: number | undefined;
  /** Whether watch events come through as they happen; a proxy may hold them back. */
  streaming: 'untested' | 'unproven' | 'proven' = 'untested';
  readonly #closed = new AbortController();
  readonly #clock: Clock;
  #channel: Channel | undefined;

  constructor(transport: Transport, clock: Clock, client: ClientCertificate | undefined) {
    setMaxListeners(0, this.#closed.signal);
    this.client = client;
    this.#clock = clock;
    this.opened = transport
      .open(client, this.#closed.signal, () => this.retire())
      .then((channel) => (this.#channel = channel));
    this.opened.catch(() => this.close());
  }

  get serverCertificate(): Validity | undefined {
    return this.#channel?.serverCertificate;
  }

  /** Lets the requests under way finish. Its watches then move to the link that the poll uses. */
  retire(): void {
    if (this.usable) this.#clock.after(LAST_ANSWERS_MS, () => this.close());
    this.usable = false;
  }

  close(): void {
    this.usable = false;
    this.#channel?.close();
    this.#closed.abort(new Error('the connection was dropped'));
  }
}
