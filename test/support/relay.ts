import http2, { type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeCertificate, type Certificate } from './certificates.ts';
import { listen } from './ports.ts';

const PIECE_BYTES = 4096;
/** A late timer is made up for, so that the rate holds on a busy machine. */
const TIMER_SLACK_MS = 20;

/** Passes TCP on, and can reset, freeze or delay it. All its connections share `bytesASecond` towards the client. */
export async function tcpRelay(targetPort: number, { delayMs = 0, host = '127.0.0.1', bytesASecond = Infinity } = {}) {
  const sockets = new Set<net.Socket>();
  const frozen = new WeakSet<net.Socket>();
  const traffic = { bytes: 0, connections: 0 };
  const pairs: net.Socket[][] = [];
  let frozenToo = false;
  let busyUntil = 0;

  /** The sender is not read meanwhile, so the rest waits in its buffers, as behind a slow tunnel. */
  async function trickle(from: net.Socket, pass: (piece: Buffer) => void) {
    for await (const chunk of from) {
      for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
        const piece = chunk.subarray(start, start + PIECE_BYTES);
        busyUntil = Math.max(busyUntil, performance.now() - TIMER_SLACK_MS) + (1000 * piece.length) / bytesASecond;
        await sleep(Math.max(0, busyUntil - performance.now()));
        pass(piece);
      }
    }
  }

  const server = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port: targetPort, host: '127.0.0.1', noDelay: true });
    traffic.connections++;
    pairs.push([near, far]);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      const later = (pass: () => void) => !frozen.has(from) && (delayMs > 0 ? setTimeout(pass, delayMs) : pass());
      const pass = (chunk: Buffer) => later(() => ((traffic.bytes += chunk.length), to.write(chunk)));
      const end = () => (sockets.delete(from), later(() => to.end()));
      if (frozenToo) frozen.add(from);
      sockets.add(from.on('error', () => undefined));
      if (from === far && bytesASecond < Infinity) {
        trickle(far, pass).then(end, end);
        near.on('close', () => far.destroy());
      } else from.on('data', pass).on('close', end);
    }
  });
  const port = await listen(server, host);
  return {
    port,
    traffic,
    /** Keeps everything back during `work`, and then delivers it in one burst. */
    async holdDuring(work: () => Promise<unknown>) {
      sockets.forEach((socket) => socket.pause());
      await work();
      sockets.forEach((socket) => socket.resume());
    },
    reset: () => sockets.forEach((socket) => socket.resetAndDestroy()),
    /** Those open now stay silent for good; with `newOnesToo`, so do later ones until the next call. */
    freeze(newOnesToo: boolean) {
      frozenToo = newOnesToo;
      sockets.forEach((socket) => frozen.add(socket));
    },
    /** Only the connection that the target sees coming from this port stays silent. */
    freezeOne: (from: number) =>
      pairs.find(([, far]) => far.localPort === from)!.forEach((socket) => frozen.add(socket)),
    stop() {
      server.close();
      sockets.forEach((socket) => socket.destroy());
    },
  };
}

export interface Passing {
  url: URL;
  isWatch: boolean;
  request: Http2ServerRequest;
  response: Http2ServerResponse;
  /** Asks the real server. `deliver` decides what becomes of its body. */
  forward(deliver?: (body: http2.ClientHttp2Stream) => void, path?: string): void;
  status(code: number, headers?: object): void;
}

/** An HTTP proxy in front of a real API server. Set `fault` to take over requests; it returns false to let one by. */
export async function httpRelay(
  upstreamUrl: string,
  { h2 = true, certificate = makeCertificate() as Certificate, chain = '', prefix = '', tls = {} } = {},
) {
  let upstream: http2.ClientHttp2Session | undefined;
  const seen: { url: URL; headers: Record<string, unknown>; at: number; peer?: string; port: number }[] = [];

  function handle(request, response) {
    const url = new URL(request.url.slice(prefix.length), upstreamUrl);
    seen.push({
      url,
      headers: request.headers,
      at: Date.now(),
      port: request.socket.remotePort,
      peer: request.socket.getPeerCertificate()?.subject?.CN,
    });
    const passing: Passing = {
      url,
      isWatch: url.searchParams.has('watch'),
      request,
      response,
      forward(deliver = (body) => body.pipe(response), path = url.pathname + url.search) {
        if (!upstream || upstream.closed || upstream.destroyed) {
          upstream = http2.connect(upstreamUrl, { rejectUnauthorized: false }).on('error', () => undefined);
        }
        const headers = Object.entries(request.headers).filter(([name]) => !/^(:|host$|connection$)/.test(name));
        const stream = upstream.request({ ...Object.fromEntries(headers), ':path': path });
        stream.on('response', ({ ':status': code, ...rest }) => {
          if (response.destroyed || response.stream?.destroyed) return;
          response.writeHead(code, Object.fromEntries(Object.entries(rest)));
          if (!h2) response.flushHeaders();
          deliver(stream);
        });
        const broken = () =>
          response.headersSent ? stream.readableEnded || response.destroy() : response.writeHead(502).end();
        stream.on('error', broken).on('aborted', broken);
        response.on('close', () => stream.destroy());
      },
      status(code, headers = {}) {
        response.writeHead(code, { 'content-type': 'application/json', ...headers });
        response.end(JSON.stringify({ kind: 'Status', status: 'Failure', code, message: `made-up ${code}` }));
      },
    };
    if (!request.url.startsWith(prefix)) passing.status(404);
    else if (!relay.fault || relay.fault(passing) === false) passing.forward();
  }

  const options = { cert: certificate.cert + chain, key: certificate.key, ...tls };
  const server = h2
    ? http2.createSecureServer({ ...options, allowHTTP1: true }, handle)
    : https.createServer(options, handle);
  const tcp = await tcpRelay(await listen(server));
  const url = `https://127.0.0.1:${tcp.port}${prefix}`;
  const relay = {
    url,
    tcp,
    seen,
    fault: undefined as ((passing: Passing) => unknown) | undefined,
    cluster: { server: url, 'certificate-authority': certificate.certFile },
    /** For new connections only, as when an API server reloads its certificate. */
    present: ({ cert, key }: Certificate) => server.setSecureContext({ cert, key }),
    passTo(another: string) {
      upstreamUrl = another;
      upstream?.destroy();
    },
    stop() {
      tcp.stop();
      server.close();
      upstream?.destroy();
    },
  };
  return relay;
}
