import type { Cluster } from '../../kubeconfig/entries.ts';
import type { NameLookup } from '../../objects/observation.ts';
import type { Clock } from '../../system/clock.ts';
import type { Channel } from './channel.ts';
import type { ClientCertificate } from './credential-files.ts';

/** Opens channels to one server. Both methods reject with a `ConnectionFailure`, or the signal's reason. */
export interface Transport {
  /** What the last attempt learnt of the server's name. */
  readonly lookup: NameLookup;
  /** Connects without credentials, and hangs up. */
  reach(signal: AbortSignal): Promise<void>;
  /** `signal` closes its sockets. `ending` is called when the server will take no more requests on it. */
  open(client: ClientCertificate | undefined, signal: AbortSignal, ending: () => void): Promise<Channel>;
}

export interface Timing {
  clock: Clock;
  /** How long a server may stay silent. */
  timeoutMs: number;
}

/** All that the engine uses of the outside world to talk to clusters. */
export interface Network extends Timing {
  transportTo: (server: URL, cluster: Cluster) => Transport;
}
