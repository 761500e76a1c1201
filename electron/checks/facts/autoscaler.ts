import { MINUTE, timestamp } from '../../../shared/time.ts';
import { LAST_UPDATED_ANNOTATION } from '../../objects/control-plane.ts';
import { KINDS } from '../../objects/kinds.ts';
import { SYSTEM_NAMESPACE } from '../../objects/workload.ts';
import { sharedFact } from '../engine/check-context.ts';
import { autoscalerTime, parseAutoscalerStatus, type AutoscalerReport } from './autoscaler-status.ts';

/** It writes its status every 10 seconds. */
const STALE_AFTER = 10 * MINUTE;
export const [STATUS_NAME] = KINDS.autoscalerStatuses.names;

export type Autoscaler =
  { state: 'absent' } | { state: 'stale' | 'unreadable'; why: string } | { state: 'current'; report: AutoscalerReport };

/** A cluster is judged many times between two polls, and a status can list hundreds of groups. */
const parsed = new WeakMap<object, AutoscalerReport | undefined>();

export const autoscaler = sharedFact(({ objects, clock }): Autoscaler => {
  const configMap = objects.autoscalerStatuses.find(
    ({ namespace, name }) => namespace === SYSTEM_NAMESPACE && name === STATUS_NAME,
  );
  if (!configMap) return { state: 'absent' };
  if (!parsed.has(configMap)) parsed.set(configMap, parseAutoscalerStatus(configMap.status));
  const report = parsed.get(configMap);
  const writtenAt =
    autoscalerTime(report?.writtenAt ?? '') ?? autoscalerTime(configMap.annotations[LAST_UPDATED_ANNOTATION] ?? '');
  if (writtenAt !== undefined && !clock.within(writtenAt, STALE_AFTER + 1)) {
    return { state: 'stale', why: `The autoscaler's status is stale: it was last written at ${timestamp(writtenAt)}` };
  }
  return report
    ? { state: 'current', report }
    : { state: 'unreadable', why: "The autoscaler's status is in a format that Masthead does not know" };
});
