import type { Socket } from 'node:net';

/** Well inside the half second in which a change should reach the icon. */
const REST_MS = 250;
/** More than this at one go is a backlog, which is read without resting. */
const TRICKLE_BYTES = 128 * 1024;

/** Once HTTP/2 has taken a socket over, `pause` no longer reaches it. Without these, nothing rests. */
interface Handle {
  readStop?: () => void;
  readStart?: () => void;
}

/**
 * Five thousand nodes post 17 statuses a second, and waking for each costs more than all the work on them. After a
 * watch event the socket is left unread for a moment, so the next ones arrive together. A lone event is not delayed.
 */
export class ReadPacer {
  readonly #socket: Socket;
  #awaitedReplies = 0;
  #burstBytes = 0;
  #resting: NodeJS.Timeout | undefined;

  constructor(socket: Socket) {
    this.#socket = socket;
  }

  /** Nothing rests until the function given back has been called. */
  awaitReply(): () => void {
    this.#awaitedReplies++;
    this.#wake();
    return () => {
      this.#awaitedReplies--;
    };
  }

  watchDelivered(bytes: number): void {
    if (this.#burstBytes === 0) setImmediate(() => this.#endBurst());
    this.#burstBytes += bytes;
  }

  get #handle(): Handle | undefined {
    return this.#socket.destroyed ? undefined : (this.#socket as { _handle?: Handle })._handle;
  }

  #endBurst(): void {
    const trickle = this.#burstBytes < TRICKLE_BYTES;
    this.#burstBytes = 0;
    if (!trickle || this.#awaitedReplies > 0) return;
    this.#handle?.readStop?.();
    this.#resting ??= setTimeout(() => this.#wake(), REST_MS);
  }

  #wake(): void {
    if (!this.#resting) return;
    clearTimeout(this.#resting);
    this.#resting = undefined;
    this.#handle?.readStart?.();
  }
}
