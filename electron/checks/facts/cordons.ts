import { listed } from '../../../shared/wording.ts';
import { DISRUPTION_BUDGETS } from '../../objects/kinds/disruption-budgets.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { shareIs } from '../phrases.ts';
import { nodeFacts, type NodeState } from './nodes.ts';
import { pathName } from './workloads.ts';

function cordonedNodes(cluster: CheckContext): NodeState[] {
  return nodeFacts(cluster).all.filter(({ node }) => node.cordoned);
}

export const CORDON_NEEDS: Need[] = [
  { kind: NODES },
  { kind: DISRUPTION_BUDGETS, when: (cluster) => cordonedNodes(cluster).length > 0 },
];

/** Sentences that say how many workers are cordoned, and what can keep them from draining. */
export function cordonNotes(cluster: CheckContext): string[] {
  const cordoned = cordonedNodes(cluster);
  if (cordoned.length === 0) return [];
  const { all, controlPlane } = nodeFacts(cluster);
  const workers = cordoned.filter((state) => !state.controlPlane).length;
  const share =
    workers > 0
      ? shareIs(workers, all.length - controlPlane.length, 'worker')
      : shareIs(cordoned.length, all.length, 'node');
  const budgets = cluster.objects
    .list(DISRUPTION_BUDGETS)
    .filter(({ allowed, expectedPods }) => allowed === 0 && expectedPods !== 0)
    .map(pathName)
    .sort();
  const blocking = `The disruption ${budgets.length === 1 ? 'budget' : 'budgets'} ${listed(budgets, 5)} ${budgets.length === 1 ? 'allows' : 'allow'} no eviction`;
  return [`${share} cordoned`, ...(budgets.length > 0 ? [blocking] : [])];
}
