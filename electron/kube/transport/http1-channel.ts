import http from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { deliver, type Channel } from './channel.ts';

/** Enough that a cluster's watches can all end at once and start again without new handshakes. */
const MOST_IDLE_SOCKETS = 32;

/** One socket for each request under way. */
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
