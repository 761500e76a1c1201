/** A small API server in memory, behind the engine's `Transport`, for days that a real one would take days to show. */
import { randomUUID } from 'node:crypto';
import type { Channel, Receiver } from '../../electron/kube/transport/channel.ts';
import { explain, timedOut } from '../../electron/kube/transport/failure.ts';
import type { Transport } from '../../electron/kube/transport/network.ts';
import type { Clock } from '../../electron/system/clock.ts';
import { SECOND } from '../../shared/time.ts';

export interface FakeRequest {
  /** The bearer token. */
  user: string;
  path: string;
  /** Absent for `/readyz`, `/version` and `/apis`. */
  resource?: string;
  namespace?: string;
  name?: string;
  query: URLSearchParams;
}

interface Options {
  /** The server's own date, which this machine's clock does not set. */
  serverTime?: () => number;
  /** Before Kubernetes 1.21, no header tells one cluster from another. */
  old?: boolean;
}

const LATENCY_MS = 20;
const DIAL_TIMEOUT_MS = 10 * SECOND;
const RESOURCE_PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?$/;

const resourceOf = ({ kind }) => `${kind.toLowerCase()}s`;
const keyOf = (object) => `${resourceOf(object)}/${object.metadata.namespace ?? ''}/${object.metadata.name}`;
const failure = (code: number) => ({ kind: 'Status', status: 'Failure', code, message: `refused with ${code}` });

function requestFor(target: string, authorization = ''): FakeRequest {
  const { pathname: path, searchParams: query } = new URL(target, 'https://fake.test');
  const [, namespace, resource, name] = RESOURCE_PATH.exec(path) ?? [];
  const selected = /metadata\.name=([^,]+)/.exec(query.get('fieldSelector') ?? '')?.[1];
  return { user: authorization.replace('Bearer ', ''), path, resource, namespace, name: name ?? selected, query };
}

function selects({ resource, namespace, name }: FakeRequest, object): boolean {
  return (
    resourceOf(object) === resource &&
    (namespace === undefined || namespace === object.metadata.namespace) &&
    (name === undefined || name === object.metadata.name)
  );
}

export function fakeCluster(clock: Clock, { serverTime = () => clock.wallTime(), old = false }: Options = {}) {
  const uid = randomUUID();
  const objects = new Map();
  /** An event's place in this list is its resource version, less one. */
  const events: { type: string; object }[] = [];
  const watches = new Set<{ request: FakeRequest; send: (event: object) => void; end: () => void }>();
  const sockets = new Set<(error: Error) => void>();
  /** What a silent network is holding back. */
  let held: (() => void)[] | undefined;
  let dialError: Error | undefined;
  let failingChecks: string[] = [];
  let refusal: (request: FakeRequest) => number | undefined = () => undefined;

  const transmit = (deliver: () => void) => (held ? void held.push(deliver) : deliver());

  function record(type: string, given) {
    const object = { ...given, metadata: { ...given.metadata, resourceVersion: String(events.length + 1) } };
    events.push({ type, object });
    if (type === 'DELETED') objects.delete(keyOf(object));
    else objects.set(keyOf(object), object);
    for (const { request, send } of watches) if (selects(request, object)) send({ type, object });
  }

  function answerTo(request: FakeRequest): [status: number, body: string | object] {
    const { path, resource, name } = request;
    const refused = refusal(request);
    if (refused) return [refused, failure(refused)];
    if (path === '/readyz')
      return failingChecks.length > 0 ? [500, failingChecks.map((it) => `[-]${it} failed\n`).join('')] : [200, 'ok'];
    if (path === '/version') return [200, { gitVersion: old ? 'v1.18.20' : 'v1.34.3' }];
    if (path === '/apis') {
      const served = new Set(['apps/v1', ...[...objects.values()].map(({ apiVersion }) => apiVersion)]);
      const groups = [...served].map((it) => it.split('/')).filter(({ length }) => length === 2);
      return [200, { groups: groups.map(([group, version]) => ({ name: group, preferredVersion: { version } })) }];
    }
    const items = [...objects.values()].filter((object) => selects(request, object));
    if (resource && !path.endsWith(`/${resource}/${name}`))
      return [200, { metadata: { resourceVersion: String(events.length + 1) }, items }];
    return items[0] ? [200, items[0]] : [404, failure(404)];
  }

  /** Gives the way to cancel. */
  function serve(request: FakeRequest, receiver: Receiver): () => void {
    const head = (status: number) =>
      receiver.head(status, {
        'content-type': 'application/json',
        date: new Date(serverTime()).toUTCString(),
        ...(!old && { 'x-kubernetes-pf-prioritylevel-uid': uid }),
      });
    if (!request.query.has('watch') || refusal(request)) {
      const [status, body] = answerTo(request);
      head(status);
      receiver.data(Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)));
      receiver.end();
      // A list is decoded over several turns of the event loop, during which a fake clock must not leap ahead.
      const count = (body as { items?: unknown[] }).items?.length ?? 0;
      for (let turn = 0; count > 0 && turn < 2 + count / 20; turn++) clock.after(turn, () => undefined);
      return () => undefined;
    }

    const stop = () => {
      watches.delete(watch);
      timeout.cancel();
    };
    const watch = {
      request,
      send: (event: object) => transmit(() => receiver.data(Buffer.from(`${JSON.stringify(event)}\n`))),
      end() {
        stop();
        transmit(() => receiver.end());
      },
    };
    const timeout = clock.after(Number(request.query.get('timeoutSeconds') ?? 1800) * SECOND, watch.end);
    watches.add(watch);
    head(200);
    const from = Number(request.query.get('resourceVersion'));
    const missed = from ? events.slice(from - 1) : [...objects.values()].map((object) => ({ type: 'ADDED', object }));
    for (const event of missed) if (selects(request, event.object)) watch.send(event);
    return stop;
  }

  function channel(signal: AbortSignal, ending: () => void): Channel {
    const pending = new Set<(error: Error) => void>();
    let broken: Error | undefined;
    const cut = (error: Error) => {
      if (!sockets.delete(cut)) return;
      broken = error;
      for (const fail of pending) fail(error);
      ending();
    };
    const close = () => cut(new Error('the socket was closed'));
    sockets.add(cut);
    signal.addEventListener('abort', close);
    return {
      multiplexed: true,
      close,
      get(path, headers, receiver) {
        let stop: (() => void) | undefined;
        const cancel = () => {
          pending.delete(fail);
          stop?.();
        };
        const fail = (error: Error) => {
          cancel();
          receiver.fail(error);
        };
        const end = () => {
          pending.delete(fail);
          receiver.end();
        };
        const arrive = () => {
          if (broken) fail(broken);
          else if (pending.has(fail)) stop = serve(requestFor(path, headers.authorization), { ...receiver, end });
        };
        pending.add(fail);
        clock.after(LATENCY_MS, () => transmit(arrive));
        return cancel;
      },
    };
  }

  function dial(host: string, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const timeout = clock.after(DIAL_TIMEOUT_MS, () => reject(timedOut(host)));
      const answer = () => {
        timeout.cancel();
        if (signal.aborted) reject(signal.reason);
        else if (dialError) reject(explain(dialError, host));
        else resolve();
      };
      clock.after(LATENCY_MS, () => transmit(answer));
    });
  }

  function release() {
    const waiting = held ?? [];
    held = undefined;
    for (const deliver of waiting) deliver();
  }

  return {
    transport: ({ host }: URL): Transport => ({
      lookup: { result: 'resolved', host },
      reach: (signal) => dial(host, signal),
      open: (_client, signal, ending) => dial(host, signal).then(() => channel(signal, ending)),
    }),
    /** Creates or replaces each object. Its resource is its kind in lower case, and an `s`. */
    put(...given) {
      for (const object of given) record(objects.has(keyOf(object)) ? 'MODIFIED' : 'ADDED', object);
    },
    remove(...given) {
      for (const object of given) record('DELETED', object);
    },
    /** Makes `/readyz` fail on these checks, such as `etcd`; with none, it passes again. */
    failReadiness(...checks: string[]) {
      failingChecks = checks;
    },
    /** `rule` gives the status, such as 403, with which a request is refused. The watches that it refuses end. */
    refuse(rule: typeof refusal = () => undefined) {
      refusal = rule;
      for (const watch of watches) if (rule(watch.request)) watch.end();
    },
    /** Cuts every socket, and fails new ones with `error`. */
    goDown(error: Error = Object.assign(new Error('refused'), { code: 'ECONNREFUSED' })) {
      dialError = error;
      for (const cut of sockets) cut(new Error('the socket was reset'));
      release();
    },
    /** Packets are dropped, as without the VPN. The sockets that outlast it then catch up. */
    goSilent() {
      held ??= [];
    },
    comeBack() {
      dialError = undefined;
      release();
    },
  };
}
