import { MINUTE } from '../../../shared/time.ts';
import { describe, REACHABILITY_ONLY, skipped, unknown, type Outcome, type Symptom } from '../engine/check.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import { isScaledToZero } from '../facts/scaled-to-zero.ts';
import { share } from '../phrases.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

const GRACE = 5 * MINUTE;

export function apiExtensions(cluster: CheckContext): Outcome {
  const { objects, clock, settings } = cluster;
  const unseen = whyUnseen(objects, ['apiServices']);
  if (unseen !== undefined) return unknown(unseen);
  if (objects.apiServices.length === 0) {
    return settings.monitor === 'reachability' ? REACHABILITY_ONLY : skipped('No APIService is listed');
  }
  const extensions = objects.apiServices.filter(({ service }) => service !== '');
  if (extensions.length === 0) return { summary: 'No extension API is installed' };

  const down = extensions.filter((api) => !conditionWith(api, 'Available', 'True'));
  const summary = `${share(extensions.length - down.length, extensions.length, 'extension API')} available`;
  // Where only reachability is monitored, having no nodes just means that none were read.
  if (settings.monitor !== 'reachability' && isScaledToZero(cluster)) return { summary: `${summary}; scaled to zero` };
  const symptoms = down.map((api): Symptom => {
    const available = conditionOf(api, 'Available');
    const since = available?.changedAt ?? api.createdAt;
    return {
      level: clock.grace(since, GRACE),
      subject: { kind: 'APIService', name: api.name },
      reason: 'APIServiceUnavailable',
      message: explained(`Not available from the service ${api.serviceNamespace}/${api.service}`, available),
      headline: `${api.name} is not available`,
      since,
      look: describe('apiservice', api),
    };
  });
  return { summary, symptoms };
}
