import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Cluster } from '../../kubeconfig/entries.ts';
import { Dialer, type DialOptions } from './dial.ts';
import { http1Channel } from './http1-channel.ts';
import { http2Channel } from './http2-channel.ts';
import type { Transport } from './network.ts';
import { validityOf } from './tls-options.ts';

/** HTTP/2 where the server offers it, and HTTP/1.1 otherwise. */
export function socketTransport(server: URL, cluster: Cluster, options: DialOptions): Transport {
  const dialer = new Dialer(server, cluster, options);
  return {
    get lookup() {
      return dialer.lookup;
    },
    reach: async (signal) => void (await dialer.dial(undefined, signal)).destroy(),
    async open(client, signal, ending) {
      const dial = async (): Promise<Socket> => {
        const socket = await dialer.dial(client, signal);
        const destroy = (): void => void socket.destroy();
        if (signal.aborted) destroy();
        signal.throwIfAborted();
        signal.addEventListener('abort', destroy);
        return socket.on('close', () => signal.removeEventListener('abort', destroy));
      };
      const first = await dial();
      const secure = first instanceof TLSSocket ? first : undefined;
      const { valid_from: validFrom, valid_to: validTo } = secure?.getPeerCertificate() ?? {};
      return {
        ...(secure?.alpnProtocol === 'h2'
          ? http2Channel(server, first, dial, options, ending)
          : http1Channel(server, first, dial)),
        serverCertificate: validFrom && validTo ? validityOf({ validFrom, validTo }) : undefined,
      };
    },
  };
}
