import type os from 'node:os';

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
