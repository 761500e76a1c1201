import dns from 'node:dns';

export type Resolver = (host: string) => Promise<dns.LookupAddress[]>;

const underWay = new Map<string, Promise<dns.LookupAddress[]>>();

/**
 * The system's own lookup, since only it knows a VPN's split DNS. It cannot be cancelled and holds a thread while it
 * hangs, so a name is never asked for twice at once.
 */
export const systemResolver: Resolver = (host) => {
  const lookup = underWay.get(host) ?? dns.promises.lookup(host, { all: true }).finally(() => underWay.delete(host));
  underWay.set(host, lookup);
  return lookup;
};
