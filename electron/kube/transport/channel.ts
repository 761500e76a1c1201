/** Node's two HTTP clients behind one way to send a GET, on sockets that are dialled elsewhere. */
import http, { type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http';
import http2 from 'node:http2';
import type { Socket } from 'node:net';
import type { Duplex, Readable } from 'node:stream';
import type { Validity } from '../../objects/observation.ts';
import { ReadPacer } from './read-pacer.ts';

/** Wide enough that a compressed page arrives in one round trip. */
const STREAM_WINDOW_BYTES = 4 * 1024 * 1024;
/** Enough for a cluster's watches and its poll. */
const MOST_IDLE_SOCKETS = 8;

export interface Receiver {
  /** Its body trickles in for minutes, and nobody waits for it. */
  isWatch: boolean;
  head(status: number, headers: IncomingHttpHeaders): void;
  data(chunk: Buffer): void;
  end(): void;
  /** Also called after `end`, when there is nothing left to fail. */
  fail(error: Error): void;
}

export interface Channel {
  serverCertificate?: Validity;
  /** HTTP/2: every request shares one socket, so a poll that succeeds vouches for the watches beside it. */
  multiplexed: boolean;
  /** Gives the way to cancel. */
  get(path: string, headers: OutgoingHttpHeaders, receiver: Receiver): () => void;
  close(): void;
}

const CUT_OFF = new Error('the reply was cut off');

function deliver(body: Readable, receiver: Receiver, whole: () => boolean): void {
  body.on('data', (chunk: Buffer) => receiver.data(chunk));
  body.on('end', () => (whole() ? receiver.end() : receiver.fail(CUT_OFF)));
  body.on('error', (error) => receiver.fail(error));
  body.on('close', () => receiver.fail(CUT_OFF));
}

/** `ending` is called when the server will take no more requests, though it may still answer those under way. */
export function http2Channel(server: URL, socket: Socket, ending: () => void): Channel {
  const settings = { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES };
  const session = http2.connect(server.origin, { createConnection: () => socket, settings });
  session.once('connect', () => session.destroyed || session.setLocalWindowSize(2 * STREAM_WINDOW_BYTES));
  for (const event of ['goaway', 'error', 'close']) session.on(event, ending);
  const pacer = new ReadPacer(socket);
  return {
    multiplexed: true,
    get(path, headers, receiver) {
      const stream = session.request({ ...headers, ':path': path });
      stream.on('response', (head) => receiver.head(head[':status'] ?? 0, head));
      if (receiver.isWatch) stream.on('data', (chunk: Buffer) => pacer.watchDelivered(chunk.length));
      else stream.once('close', pacer.awaitReply());
      // A stream that is reset, or whose socket closes, also ends.
      deliver(stream, receiver, () => !stream.rstCode);
      return () => stream.resume().close(http2.constants.NGHTTP2_CANCEL);
    },
    close: () => session.destroy(),
  };
}

export function http1Channel(server: URL, first: Socket, dial: () => Promise<Socket>): Channel {
  const spare = [first];
  const createConnection = (_options: unknown, done: (error: unknown, socket?: Duplex) => void): void => {
    const socket = spare.pop();
    (socket && !socket.destroyed ? Promise.resolve(socket) : dial()).then((ready) => done(null, ready), done);
  };
  const agent = Object.assign(new http.Agent({ keepAlive: true, maxFreeSockets: MOST_IDLE_SOCKETS }), {
    createConnection,
  });
  return {
    multiplexed: false,
    get(path, headers, receiver) {
      const request = http.get({ agent, path, headers: { ...headers, host: server.host } }, (response) => {
        receiver.head(response.statusCode ?? 0, response.headers);
        deliver(response, receiver, () => response.complete);
      });
      request.on('error', (error) => receiver.fail(error));
      return () => request.destroy();
    },
    close: () => agent.destroy(),
  };
}
