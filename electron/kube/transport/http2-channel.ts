import type { OutgoingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { Channel, Receiver } from './channel.ts';
import { Http2Session } from './http2-session.ts';
import type { Timing } from './network.ts';

/** One socket, and more when the server's limit on streams is reached. `ending` concerns the first. */
export function http2Channel(
  server: URL,
  socket: Socket,
  dial: () => Promise<Socket>,
  timing: Timing,
  ending: () => void,
): Channel {
  const first = new Http2Session(server, socket, timing, ending);
  let sessions = [first];
  let adding: Promise<void> | undefined;

  async function addSession(): Promise<void> {
    try {
      // When this one ends, its watches fail and start again on another.
      sessions.push(new Http2Session(server, await dial(), timing, () => undefined));
    } finally {
      adding = undefined;
    }
  }

  function get(path: string, headers: OutgoingHttpHeaders, receiver: Receiver): () => void {
    const session = sessions.find((candidate) => candidate.hasRoomFor(receiver));
    if (session) return session.get(path, headers, receiver);
    let cancelled = false;
    let cancel = (): void => void (cancelled = true);
    (adding ??= addSession())
      .then(() => {
        if (!cancelled) cancel = get(path, headers, receiver);
      })
      .catch((error: unknown) => receiver.fail(error as Error));
    return () => cancel();
  }

  return {
    multiplexed: true,
    get,
    isCongested: async () => (await Promise.all(sessions.map((session) => session.isCongested()))).includes(true),
    checkSockets() {
      for (const session of sessions) if (session !== first && session.openStreams === 0) session.close();
      sessions = sessions.filter(({ isDestroyed }) => !isDestroyed);
      // A poll uses whichever socket has room, so with several it proves nothing about the others.
      if (sessions.length > 1) for (const session of sessions) void session.closeIfDead();
    },
    close: () => sessions.forEach((session) => session.close()),
  };
}
