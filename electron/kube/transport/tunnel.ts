import { once } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { messageOf } from '../../../shared/wording.ts';
import { ConnectionFailure } from './failure.ts';
import { bareHost, portOf } from './proxy-choice.ts';

function passwordRefused(proxy: URL): ConnectionFailure {
  const message = `The proxy ${proxy.host} requires a valid user name and password. Put them in the proxy's URL.`;
  return new ConnectionFailure('misconfigured', 'ProxyPasswordRejected', message);
}

function tunnelRefused(proxy: URL, server: URL, why: string): ConnectionFailure {
  const message = `The proxy ${proxy.host} did not connect to ${server.host} (${why}). Check that it can reach the cluster.`;
  return new ConnectionFailure('unreachable', 'ProxyRefused', message);
}

async function socksTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const { SocksClient } = await import('socks');
  try {
    await SocksClient.createConnection({
      existing_socket: socket,
      command: 'connect',
      destination: { host: bareHost(server), port: portOf(server) },
      proxy: {
        type: 5,
        host: bareHost(proxy),
        port: portOf(proxy),
        userId: unescape(proxy.username),
        password: unescape(proxy.password),
      },
    });
  } catch (error) {
    throw /auth/i.test(messageOf(error)) ? passwordRefused(proxy) : tunnelRefused(proxy, server, messageOf(error));
  }
}

async function httpTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const target = `${server.hostname}:${portOf(server)}`;
  const login = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: target, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const request = http.request({ method: 'CONNECT', path: target, headers, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(request, 'connect')) as [http.IncomingMessage];
  if (statusCode === 407) throw passwordRefused(proxy);
  if (statusCode !== 200) throw tunnelRefused(proxy, server, `status ${String(statusCode)}`);
}

/** Turns a socket to the proxy into one to the server. The proxy resolves the server's name. */
export function openTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  return (proxy.protocol.startsWith('socks') ? socksTunnel : httpTunnel)(socket, proxy, server);
}
