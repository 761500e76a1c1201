import { setMaxListeners } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import http2 from 'node:http2';
import type { Socket } from 'node:net';
import { sleep } from '../../system/clock.ts';
import { deliver, type Receiver } from './channel.ts';
import type { Timing } from './network.ts';
import { PacedSocket } from './paced-socket.ts';

/** Wide enough that a compressed page arrives in one round trip. */
const STREAM_WINDOW_BYTES = 4 * 1024 * 1024;
/** What kube-apiserver allows, and what is assumed until the server has said. */
const USUAL_STREAM_LIMIT = 100;
/** The rest of a session's streams are kept for polls and lists. */
const SHARE_FOR_WATCHES = 0.7;
/** A ping that takes this share of the timeout has waited in a queue. */
const SLOW_PING_SHARE = 0.2;

/** HTTP/2 on one socket. */
export class Http2Session {
  openStreams = 0;
  readonly #session: http2.ClientHttp2Session;
  readonly #socket: PacedSocket;
  readonly #timing: Timing;
  #streamLimit = USUAL_STREAM_LIMIT;
  #ping: { sentAt: number; answered: AbortSignal } | undefined;

  /** `ending` is called when the server will take no more requests, though it may still answer those under way. */
  constructor(server: URL, socket: Socket, timing: Timing, ending: () => void) {
    this.#timing = timing;
    this.#socket = new PacedSocket(socket, timing.clock);
    const settings = { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES };
    const session = http2.connect(server.origin, { createConnection: () => this.#socket, settings });
    this.#session = session;
    session.once('connect', () => session.destroyed || session.setLocalWindowSize(2 * STREAM_WINDOW_BYTES));
    session.on('remoteSettings', ({ maxConcurrentStreams = Infinity }: http2.Settings) => {
      this.#streamLimit = maxConcurrentStreams;
    });
    for (const event of ['goaway', 'error', 'close']) session.on(event, ending);
  }

  get isDestroyed(): boolean {
    return this.#session.destroyed;
  }

  hasRoomFor({ isWatch }: Receiver): boolean {
    const limit = Math.max(1, this.#streamLimit * (isWatch ? SHARE_FOR_WATCHES : 1));
    return !this.#session.closed && !this.isDestroyed && this.openStreams < limit;
  }

  get(path: string, headers: OutgoingHttpHeaders, receiver: Receiver): () => void {
    const stream = this.#session.request({ ...headers, ':path': path });
    this.openStreams++;
    stream.once('close', () => this.openStreams--);
    // Node emits the headers a tick late, which data from the same read would overtake.
    stream.pause().on('response', (head) => {
      receiver.head(head[':status'] ?? 0, head);
      stream.resume();
    });
    if (receiver.isWatch) stream.on('data', (chunk: Buffer) => this.#socket.watchReceived(chunk.length));
    else stream.once('close', this.#socket.awaitResponse());
    // A stream that is reset, or whose socket closes, also ends.
    deliver(stream, receiver, () => !stream.rstCode);
    return () => stream.resume().close(http2.constants.NGHTTP2_CANCEL);
  }

  /** The answer to a ping waits behind all that the server has already written, but never for etcd or a handler. */
  async isCongested(): Promise<boolean> {
    const limitMs = SLOW_PING_SHARE * this.#timing.timeoutMs;
    return this.#isReceiving() && !(await this.#answersPingWithin(limitMs)) && this.#isReceiving();
  }

  async closeIfDead(): Promise<void> {
    if (!(await this.#answersPingWithin(this.#timing.timeoutMs)) && !this.#isReceiving()) this.close();
  }

  close(): void {
    this.#session.destroy();
    this.#socket.destroy();
  }

  #isReceiving(): boolean {
    return this.#timing.clock.now() - this.#socket.receivedAt < this.#timing.timeoutMs / 2;
  }

  /** Callers share the ping that is under way, since servers hang up on a client that sends many. */
  async #answersPingWithin(ms: number): Promise<boolean> {
    if (this.isDestroyed || this.#session.closed) return false;
    const { clock } = this.#timing;
    if (!this.#ping || this.#ping.answered.aborted) this.#ping = { sentAt: clock.now(), answered: this.#sendPing() };
    const { sentAt, answered } = this.#ping;
    if (clock.now() >= sentAt + ms) return false;
    await sleep(clock, sentAt + ms - clock.now(), answered);
    return answered.aborted;
  }

  #sendPing(): AbortSignal {
    const answered = new AbortController();
    setMaxListeners(0, answered.signal);
    answered.signal.addEventListener('abort', this.#socket.awaitResponse());
    this.#session.ping(() => answered.abort());
    return answered.signal;
  }
}
