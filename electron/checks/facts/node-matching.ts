import { canonicalAddress } from '../../../shared/addresses.ts';
import { byName } from '../phrases.ts';
import type { NodeState } from './nodes.ts';

export interface NodeMatching {
  matched: Set<NodeState>;
  /** The entries that match no node. */
  missing: string[];
  extra: NodeState[];
}

/** Pairs each entry, a name or an address, with one node. */
export function matchNodes(entries: readonly string[], nodes: readonly NodeState[]): NodeMatching {
  const wanted = new Map(entries.map((entry) => [canonicalAddress(entry), { entry, candidates: [] as NodeState[] }]));
  for (const state of nodes) {
    wanted.get(canonicalAddress(state.name))?.candidates.push(state);
    for (const { address } of state.node.addresses) wanted.get(canonicalAddress(address))?.candidates.push(state);
  }
  const matched = new Set<NodeState>();
  const missing: string[] = [];
  // Nodes can share an address, as when one replaces a dead one, so entries with no choice go first.
  const choices = [...wanted.values()].map(({ entry, candidates }) => ({ entry, options: [...new Set(candidates)] }));
  for (const { entry, options } of choices.sort((a, b) => a.options.length - b.options.length)) {
    const fit = ({ name, ready }: NodeState): number => (name === entry ? 2 : Number(ready));
    const free = options.sort((a, b) => fit(b) - fit(a) || byName(a, b)).find((state) => !matched.has(state));
    if (free) matched.add(free);
    if (options.length === 0) missing.push(entry);
  }
  return { matched, missing, extra: nodes.filter((state) => !matched.has(state)) };
}

export function ipAddresses({ node }: NodeState): string[] {
  return [...new Set(node.addresses.filter(({ type }) => type.endsWith('IP')).map(({ address }) => address))];
}

/** "cp-1 (10.0.0.1)". */
export function nameAndAddresses(state: NodeState): string {
  const addresses = ipAddresses(state);
  return addresses.length > 0 ? `${state.name} (${addresses.join(', ')})` : state.name;
}
