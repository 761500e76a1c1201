import { DAY, MINUTE } from '../../../shared/time.ts';
import { AUTOSCALER_STATUS, LAST_UPDATED_ANNOTATION } from '../../objects/kinds/autoscaler-status.ts';
import { NODE_POOLS } from '../../objects/kinds/karpenter.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact } from '../engine/check-context.ts';
import { inSystemNamespace, type Need } from '../engine/check.ts';
import { autoscalerTime, parseAutoscalerStatus, type AutoscalerReport } from './autoscaler-status.ts';

/** It writes its status every 10 seconds. */
const STALE_AFTER = 10 * MINUTE;
const LEFTOVER_AFTER = 7 * DAY;

export const AUTOSCALER_NEEDS: Need[] = [
  { kind: NODE_POOLS },
  { kind: AUTOSCALER_STATUS, namespaces: inSystemNamespace },
];

export type Autoscaler =
  | { state: 'absent' }
  | { state: 'stopped'; writtenAt: number }
  | { state: 'unreadable'; why: string }
  | { state: 'current'; report: AutoscalerReport };

/** A cluster is judged many times between two polls, and a status can list hundreds of groups. */
const parsed = new WeakMap<object, AutoscalerReport | undefined>();

export const autoscaler = sharedFact(({ objects, timer }): Autoscaler => {
  const [configMap] = objects.list(AUTOSCALER_STATUS, SYSTEM_NAMESPACE);
  if (!configMap) return { state: 'absent' };
  if (!parsed.has(configMap)) parsed.set(configMap, parseAutoscalerStatus(configMap.status));
  const report = parsed.get(configMap);
  const writtenAt =
    autoscalerTime(report?.writtenAt ?? '') ?? autoscalerTime(configMap.annotations[LAST_UPDATED_ANNOTATION] ?? '');
  if (writtenAt !== undefined && !timer.within(writtenAt, STALE_AFTER + 1)) {
    // A cluster that has moved to Karpenter often keeps the old status.
    const leftover = !timer.within(writtenAt, LEFTOVER_AFTER) || objects.list(NODE_POOLS).length > 0;
    return leftover ? { state: 'absent' } : { state: 'stopped', writtenAt };
  }
  return report
    ? { state: 'current', report }
    : { state: 'unreadable', why: "The autoscaler's status is in a format that Masthead does not know" };
});
