import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { Clock, Timer } from '../../system/clock.ts';

/** Well inside the half second in which a change should reach the icon. */
const PAUSE_MS = 250;
/** More than this at once is a backlog, which is read without a pause. */
const BACKLOG_BYTES = 128 * 1024;

/**
 * Five thousand nodes post 17 statuses a second, and waking the process for each costs more than decoding them. So
 * after a watch event the socket is left unread for a moment, and the next events arrive together. A lone event is not
 * delayed. HTTP/2 is given this stream because a socket that it holds directly can no longer be paused.
 */
export class PacedSocket extends Duplex {
  receivedAt = -Infinity;
  readonly #socket: Socket;
  readonly #clock: Clock;
  #awaited = 0;
  #burstBytes = 0;
  #pause: Timer | undefined;

  constructor(socket: Socket, clock: Clock) {
    super();
    this.#socket = socket;
    this.#clock = clock;
    socket.on('data', (chunk: Buffer) => {
      this.receivedAt = clock.now();
      this.push(chunk);
    });
    socket.on('close', () => this.destroy(socket.errored ?? undefined));
  }

  /** Reads without a pause until the returned function is called. */
  awaitResponse(): () => void {
    this.#awaited++;
    this.#endPause();
    return () => {
      this.#awaited--;
    };
  }

  watchReceived(bytes: number): void {
    if (this.#burstBytes === 0) setImmediate(() => this.#endBurst());
    this.#burstBytes += bytes;
  }

  /** HTTP/2's own flow control limits what the server sends. */
  override _read(): void {}

  /** Requests are small, so none waits for the one before. A failed write closes the socket, with its own error. */
  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#socket.write(chunk);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#pause?.cancel();
    this.#socket.destroy();
    done(error);
  }

  #endBurst(): void {
    const isBacklog = this.#burstBytes >= BACKLOG_BYTES;
    this.#burstBytes = 0;
    if (isBacklog || this.#awaited > 0 || this.destroyed) return;
    this.#socket.pause();
    this.#pause ??= this.#clock.after(PAUSE_MS, () => this.#endPause());
  }

  #endPause(): void {
    this.#pause?.cancel();
    this.#pause = undefined;
    this.#socket.resume();
  }
}
