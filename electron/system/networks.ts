import os from 'node:os';
import ipaddr from 'ipaddr.js';

/** Bridges of containers and virtual machines come and go with their owner's work. */
const LOCAL_BRIDGE =
  /^(docker|br-|veth|virbr|vmnet|vboxnet|cni|podman|bridge\d|awdl|llw|vEthernet \((WSL|Default Switch))/;

/** The networks that this machine is on; empty when it is offline. */
export function networksOf(interfaces: NodeJS.Dict<os.NetworkInterfaceInfo[]>): string {
  const networks = Object.entries(interfaces)
    .filter(([name]) => !LOCAL_BRIDGE.test(name))
    .flatMap(([, addresses = []]) => addresses)
    .filter(({ internal, address }) => !internal && !/^(fe80:|169\.254\.)/.test(address))
    // The second half of an IPv6 address changes daily for privacy, on the same network.
    .map(({ address }) => address.split(':').slice(0, 4).join(':'));
  return [...new Set(networks)].sort().join();
}

function isInSubnet(address: string, cidr: string): boolean {
  const [parsed, subnet] = [ipaddr.process(address), ipaddr.parseCIDR(cidr)];
  return parsed.kind() === subnet[0].kind() && parsed.match(subnet);
}

/**
 * Whether being offline explains a failure to reach a host with these addresses (none, if its name did not resolve).
 * Loopback, containers and virtual machines need no network.
 */
export function isOfflineFor(addresses: string[]): boolean {
  const interfaces = os.networkInterfaces();
  const subnets = Object.values(interfaces).flatMap((entries = []) => entries.flatMap(({ cidr }) => cidr ?? []));
  const isLocal = (address: string): boolean => subnets.some((cidr) => isInSubnet(address, cidr));
  return networksOf(interfaces) === '' && !addresses.some(isLocal);
}
