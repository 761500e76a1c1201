import ipaddr from 'ipaddr.js';

/** One spelling for each name or address: `FD00:0::1` is `fd00::1`, and `::ffff:10.0.0.1` is `10.0.0.1`. */
export function canonicalAddress(address: string): string {
  return address.includes(':') && ipaddr.isValid(address) ? ipaddr.process(address).toString() : address.toLowerCase();
}
