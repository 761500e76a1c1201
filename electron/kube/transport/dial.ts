import type dns from 'node:dns';
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { canonicalAddress } from '../../../shared/addresses.ts';
import type { Cluster } from '../../kubeconfig/entries.ts';
import type { NameLookup } from '../../objects/observation.ts';
import { isOfflineFor } from '../../system/networks.ts';
import type { ClientCertificate } from './credential-files.ts';
import { ConnectionFailure, explain, timedOut } from './failure.ts';
import type { Timing } from './network.ts';
import { bareHost, portOf, proxyFor } from './proxy-choice.ts';
import type { Resolver } from './resolver.ts';
import { systemContext, tlsOptions, type TlsOptions } from './tls-options.ts';
import { openTunnel } from './tunnel.ts';

/** kops publishes these until the real address is known. They belong to nobody, so they are never dialled. */
const PLACEHOLDERS = ['203.0.113.123', 'fd00:dead:add::'];
/** Node's 250 ms gives up on a good address over a slow network. */
const NEXT_ADDRESS_AFTER_MS = 1500;
const KEEP_ALIVE_MS = 30_000;
/** Which of these a machine without a network gives depends on its resolver and caches, and changes between tries. */
const OFFLINE_REASONS = ['NameNotFound', 'NoRoute', 'TimedOut'];
const OFFLINE = 'This computer is offline';

export interface DialOptions extends Timing {
  environment: NodeJS.ProcessEnv;
  resolver: Resolver;
}

/** Opens sockets to one server, through its proxy and TLS. */
export class Dialer {
  /** What the last attempt learnt of the server's name. */
  lookup: NameLookup = { result: 'unknown', why: 'The name has not been looked up yet' };
  readonly #server: URL;
  readonly #cluster: Cluster;
  readonly #options: DialOptions;

  constructor(server: URL, cluster: Cluster, options: DialOptions) {
    this.#server = server;
    this.#cluster = cluster;
    this.#options = options;
  }

  /** Rejects with a `ConnectionFailure`, or the signal's reason. */
  async dial(client: ClientCertificate | undefined, signal: AbortSignal): Promise<net.Socket> {
    signal.throwIfAborted();
    const server = this.#server;
    const { clock, environment, timeoutMs } = this.#options;
    const proxy = proxyFor(server, this.#cluster.proxyUrl, environment);
    const security = server.protocol === 'https:' ? await tlsOptions(this.#cluster, client, environment) : undefined;
    if (proxy) this.lookup = { result: 'skipped', why: 'The proxy looks the name up' };

    signal.throwIfAborted();
    let peer = proxy ? `the proxy ${proxy.host}` : server.host;
    const addresses: string[] = [];
    let socket = this.#connect(proxy ?? server, proxy !== undefined, addresses);
    const cancel = (): void => void socket.destroy(new Error('cancelled'));
    const deadline = clock.after(timeoutMs, () => socket.destroy(timedOut(peer)));
    signal.addEventListener('abort', cancel);
    try {
      await once(socket, 'connect');
      if (proxy?.protocol === 'https:') {
        socket = secured(socket, proxy, { secureContext: systemContext(environment), rejectUnauthorized: true }, []);
        await once(socket, 'secureConnect');
      }
      if (proxy) await openTunnel(socket, proxy, server);
      peer = server.host;
      if (security) {
        socket = secured(socket, server, security, ['h2', 'http/1.1']);
        await once(socket, 'secureConnect');
      }
      return socket;
    } catch (error) {
      socket.destroy();
      signal.throwIfAborted();
      throw this.#withRootCause(explain(socket.errored ?? error, peer), addresses);
    } finally {
      deadline.cancel();
      signal.removeEventListener('abort', cancel);
    }
  }

  #withRootCause(failure: ConnectionFailure, addresses: string[]): ConnectionFailure {
    const { state, reason = '' } = failure.connection;
    if (!OFFLINE_REASONS.includes(reason)) return failure;
    const offline = isOfflineFor(addresses);
    if (addresses.length === 0 && this.lookup.result !== 'skipped')
      this.lookup = {
        result: 'unknown',
        why: offline ? OFFLINE : `The name ${this.#server.hostname} does not resolve`,
      };
    return offline ? new ConnectionFailure(state, reason, `${OFFLINE}. Connect it to a network.`) : failure;
  }

  /** Adds the host's addresses to `addresses` as soon as they are known. */
  #connect(url: URL, isProxy: boolean, addresses: string[]): net.Socket {
    const host = bareHost(url);
    if (net.isIP(host)) addresses.push(host);
    if (!isProxy && net.isIP(host)) {
      this.#refusePlaceholder(host, [host]);
      this.lookup = { result: 'skipped', why: 'The server is given by its address' };
    }
    const lookup: net.LookupFunction = (_host, _options, done) => {
      (isProxy ? this.#options.resolver(host) : this.#resolveServer(host)).then(
        (found) => {
          addresses.push(...found.map(({ address }) => address));
          done(null, found);
        },
        (error: unknown) => done(error as Error, []),
      );
    };
    const options = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: NEXT_ADDRESS_AFTER_MS, noDelay: true };
    return net
      .connect({ host, port: portOf(url), lookup, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS, ...options })
      .on('error', ignore);
  }

  async #resolveServer(host: string): Promise<dns.LookupAddress[]> {
    const found = await this.#options.resolver(host);
    this.#refusePlaceholder(
      host,
      found.map(({ address }) => address),
    );
    this.lookup = host.endsWith('.k8s.local') ? GOSSIP_NAME : { result: 'resolved', host };
    return found;
  }

  #refusePlaceholder(host: string, addresses: string[]): void {
    const address = addresses.find((found) => PLACEHOLDERS.includes(canonicalAddress(found)));
    if (address === undefined) return;
    this.lookup = host.endsWith('.k8s.local') ? GOSSIP_NAME : { result: 'placeholder', host, address };
    const message = `${host} still points at kops's placeholder ${address}. Wait for dns-controller to publish the real address.`;
    throw new ConnectionFailure('unreachable', 'PlaceholderAddress', message);
  }
}

const GOSSIP_NAME: NameLookup = { result: 'skipped', why: 'Names under .k8s.local are not in DNS' };

/** Whoever is waiting on a socket hears of its error; between two waits, it must not end the process. */
function ignore(): void {}

function secured(socket: net.Socket, url: URL, options: TlsOptions, protocols: string[]): tls.TLSSocket {
  const name = options.servername ?? bareHost(url);
  // `host` is what the certificate is checked against; an address may not be sent as the server name.
  const servername = net.isIP(name) ? undefined : name;
  const offered = protocols.length > 0 ? protocols : undefined;
  // With no buffer to fill, a paused socket stops reading at once. See `PacedSocket`.
  const settings = { ...options, highWaterMark: 1, host: name, servername, ALPNProtocols: offered };
  return tls.connect({ ...settings, socket }).on('error', ignore);
}
