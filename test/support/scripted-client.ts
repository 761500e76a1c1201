import { onTestFinished } from 'vitest';
import type { Query } from '../../electron/kube/api/query.ts';
import { Keyring } from '../../electron/kube/auth/keyring.ts';
import { ClusterClient } from '../../electron/kube/sync/cluster-client.ts';
import type { Channel, Receiver } from '../../electron/kube/transport/channel.ts';
import { readCluster, readUser } from '../../electron/kubeconfig/entries.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { DAY, SECOND } from '../../shared/time.ts';
import { fakeClock } from './fake-clock.ts';

export interface Asked {
  url: URL;
  at: number;
  verb: 'get' | 'list' | 'watch' | 'buffering probe';
  /** Neither ended nor cancelled. */
  open: boolean;
  receiver: Receiver;
  head(status?: number, headers?: object): void;
  send(body: object | string): void;
  end(): void;
  answer(status: number, body?: object | string, headers?: object): void;
  /** What a healthy server would do. */
  serve(): void;
}

export const TIMEOUT_MS = 10 * SECOND;

/** A real `ClusterClient` on a fake clock at the default interval. `server.script` returns false to let a request by. */
export function scriptedClient(queries: Query[], { multiplexed = true, url = 'https://cluster.invalid' } = {}) {
  const clock = fakeClock();
  const pace = { intervalMs: DEFAULT_SETTINGS.intervalSeconds * SECOND, once: false };
  const asked: Asked[] = [];
  const timeOffset = clock.wallTime() - clock.now();
  const server = {
    script: undefined as ((request: Asked) => unknown) | undefined,
    /** Every collection has objects of these names. */
    names: ['one'],
    certificate: { from: clock.wallTime() - DAY, to: clock.wallTime() + 365 * DAY },
    version: '7',
    handshakes: 0,
    dialError: undefined as Error | undefined,
    congested: false,
    now: () => clock.now() + timeOffset,
  };
  const object = (name: string) => ({ metadata: { name, resourceVersion: '7' } });

  function serve({ url: { pathname, searchParams }, verb, head, send, end, answer }: Asked) {
    if (pathname === '/readyz') return answer(200, 'ok');
    if (verb === 'get') return answer(200, object(pathname.split('/').at(-1)!));
    if (verb === 'list') {
      const from = Number(searchParams.get('continue'));
      const to = from + Number(searchParams.get('limit') ?? Infinity);
      const metadata = { resourceVersion: server.version, continue: to < server.names.length ? `${to}` : '' };
      return answer(200, { metadata, items: server.names.slice(from, to).map(object) });
    }
    head();
    if (verb === 'buffering probe') send({ type: 'ADDED', object: object(server.names[0]) });
    clock.after(Number(searchParams.get('timeoutSeconds')) * SECOND, end);
  }

  function verbOf({ pathname, searchParams }: URL): Asked['verb'] {
    if (searchParams.has('watch')) return searchParams.get('resourceVersion') === '0' ? 'buffering probe' : 'watch';
    return queries.some(({ kind }) => pathname.endsWith(`/${kind.resource}`)) || searchParams.has('limit')
      ? 'list'
      : 'get';
  }

  function openChannel(): Channel {
    const own: Asked[] = [];
    return {
      multiplexed,
      serverCertificate: server.certificate,
      isCongested: () => Promise.resolve(server.congested),
      get(path, _headers, receiver) {
        const target = new URL(path, url);
        const date = () => new Date(server.now()).toUTCString();
        const request: Asked = {
          url: target,
          at: clock.now(),
          verb: verbOf(target),
          open: true,
          receiver,
          head: (status = 200, headers = {}) => receiver.head(status, { date: date(), ...headers }),
          send: (body) => receiver.data(Buffer.from(typeof body === 'string' ? body : `${JSON.stringify(body)}\n`)),
          end: () => ((request.open = false), receiver.end()),
          answer(status, body = { kind: 'Status', message: `made-up ${status}` }, headers = {}) {
            request.head(status, headers);
            request.send(body);
            request.end();
          },
          serve: () => serve(request),
        };
        for (const log of [asked, own]) log.push(request);
        queueMicrotask(() => (!server.script || server.script(request) === false) && serve(request));
        return () => void (request.open = false);
      },
      close: () => own.forEach(({ receiver }) => receiver.fail(new Error('closed'))),
    };
  }

  const transport = {
    lookup: { result: 'skipped', why: 'scripted' } as const,
    reach: () => Promise.resolve(),
    open: () => (
      server.handshakes++,
      server.dialError ? Promise.reject(server.dialError) : Promise.resolve(openChannel())
    ),
  };
  const rules = { terminal: false, rememberConsent: false, patient: false, pluginTimeoutMs: TIMEOUT_MS };
  const signal = new AbortController().signal;
  const access = {
    url,
    cluster: readCluster({ server: url }, '/'),
    user: readUser({ token: 't' }, '/'),
    standalone: false,
  };
  const client = new ClusterClient(access, {
    network: { clock, timeoutMs: TIMEOUT_MS, transportTo: () => transport },
    keyring: new Keyring({ clock, environment: {}, signal, report: () => undefined, ...rules }),
    pace: () => pace,
    turnToStart: () => Promise.resolve(),
  });
  onTestFinished(() => client.close());
  const collections = client.subscribe({ namespace: () => 'default', changed: () => undefined }, queries);
  client.poller.start(0);

  /** The requests of one verb, or to one path. */
  const sent = (what: string) =>
    asked.filter(({ verb, url: { pathname } }) => verb === what || pathname.endsWith(what));
  return { clock, pace, server, client, collections, sent };
}
