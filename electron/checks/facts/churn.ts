/** A busy autoscaling cluster always has a few nodes coming and going, and must still be green. */
import type { Level } from '../../../shared/health.ts';
import { NODE_CLAIMS, type KarpenterObject } from '../../objects/kinds/karpenter.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { conditionWith } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { autoscaler, AUTOSCALER_NEEDS } from './autoscaler.ts';
import { NODE_GRACE, nodeFacts } from './nodes.ts';

const READY_NODES_FOR_EACH_IN_TRANSIT = 10;

export const CHURN_NEEDS: Need[] = [{ kind: NODES }, { kind: NODE_CLAIMS }, ...AUTOSCALER_NEEDS];

export function isUnregistered(claim: KarpenterObject): boolean {
  return !conditionWith(claim, 'Registered', 'True');
}

/** Those that are joining or leaving, and those that have been asked for and are not registered yet. */
const nodesInTransit = sharedFact((cluster): number => {
  const { unready, named } = nodeFacts(cluster);
  const claims = cluster.objects
    .list(NODE_CLAIMS)
    .filter(
      (claim) =>
        isUnregistered(claim) && !named.has(claim.nodeName) && cluster.timer.within(claim.createdAt, NODE_GRACE),
    );
  const status = autoscaler(cluster);
  const groups = status.state === 'current' ? status.report.groups : [];
  const ordered = groups.reduce(
    (sum, group) => sum + Math.max(0, group.target - group.registered - group.neverJoined),
    0,
  );
  return unready.filter(({ inTransit }) => inTransit).length + claims.length + ordered;
});

/** The level of churn inside its grace. `alsoMoving` counts ready nodes that are still starting, or draining. */
export function churnLevel(cluster: CheckContext, alsoMoving = 0): Level {
  const moving = nodesInTransit(cluster) + alsoMoving;
  const { length: ready } = nodeFacts(cluster).ready;
  return ready > 0 && moving * READY_NODES_FOR_EACH_IN_TRANSIT <= ready ? 'notice' : 'progressing';
}
