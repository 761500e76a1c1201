/** How the expectations in the settings compare with the live cluster. */
import type { PresentState } from '../../shared/fleet.ts';
import type { Expectations } from '../../shared/settings.ts';
import { listed } from '../../shared/wording.ts';
import { isAddress } from './notation.ts';

export const RECORDABLE = ['controlPlane', 'apps', 'nodes', 'groups'] as const;
export type Recordable = (typeof RECORDABLE)[number];

/** An expectation as the entries that its field shows. */
export function entriesOf(value: Expectations[Recordable]): string[] {
  if (value === undefined) return [];
  if (typeof value === 'number') return value > 0 ? [String(value)] : [];
  return Array.isArray(value) ? value : Object.entries(value).map(([name, size]) => `${name}: ${size}`);
}

/**
 * The kinds that the context expects already, so that an earlier choice is remembered. The first time, nodes are
 * recorded by group if they have groups, because groups replace their nodes under new names.
 */
export function recordedByDefault(expect: Expectations, present: PresentState): Recordable[] {
  const available = RECORDABLE.filter((kind) => entriesOf(present[kind]).length > 0);
  const earlier = available.filter((kind) => expect[kind] !== undefined);
  if (earlier.length > 0) return earlier;
  return available.filter((kind) => kind !== 'nodes' || !available.includes('groups'));
}

/** The entries in the settings that replacing them with the live ones would lose. */
export function lostByReplacing(expect: Expectations, present: PresentState, kind: Recordable): string[] {
  const live = new Set(entriesOf(present[kind]));
  return entriesOf(expect[kind]).filter((entry) => !live.has(entry));
}

/** The expectations with the live cluster added to them. None is changed or removed unless `replace` is set. */
export function withPresent(expect: Expectations, present: PresentState, replace: boolean): Expectations {
  const kept = replace ? {} : expect;
  return {
    controlPlane: kept.controlPlane ?? present.controlPlane,
    apps: [...new Set([...(kept.apps ?? []), ...present.apps])],
    nodes: [...new Set([...(kept.nodes ?? []), ...present.nodes])],
    groups: { ...present.groups, ...kept.groups },
  };
}

/** One missing node is worth expecting. A list that matches no node at all is more likely to be a mistake. */
export function unknownNodesWarning(value: unknown, liveNodes: readonly string[] | undefined): string | undefined {
  if (!Array.isArray(value) || !liveNodes) return undefined;
  const entries = value.map(String);
  if (entries.some((entry) => isAddress(entry) || liveNodes.includes(entry.toLowerCase()))) return undefined;
  return `Not saved: the cluster has no node named ${listed(entries.map((entry) => `“${entry}”`))}.`;
}
