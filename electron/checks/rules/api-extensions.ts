import { MINUTE } from '../../../shared/time.ts';
import { API_SERVICES } from '../../objects/kinds/api-services.ts';
import { conditionOf, conditionWith, explained } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { graceLevel, isScaledToZero, unlessScalingToZero, ZERO_NODES_NEEDS } from '../facts/zero-nodes.ts';
import { describe } from '../kubectl.ts';
import { share } from '../phrases.ts';

const GRACE = 5 * MINUTE;

function run(cluster: CheckContext): Outcome {
  const apiServices = cluster.objects.list(API_SERVICES);
  if (apiServices.length === 0) return skipped('No APIService is listed');
  const extensions = apiServices.filter(({ service }) => service !== '');
  if (extensions.length === 0) return { summary: 'No extension API is installed' };

  const down = extensions.filter((api) => !conditionWith(api, 'Available', 'True'));
  const summary = `${share(extensions.length - down.length, extensions.length, 'extension API')} available`;
  if (isScaledToZero(cluster)) return { summary: `${summary}; scaled to zero` };
  const symptoms = down.map((api): Symptom => {
    const available = conditionOf(api, 'Available');
    const since = available?.changedAt ?? api.createdAt;
    return {
      level: graceLevel(cluster, since, GRACE),
      subject: { kind: 'APIService', name: api.name },
      reason: 'APIServiceUnavailable',
      message: explained(`Not available from the service ${api.serviceNamespace}/${api.service}`, available),
      headline: `${api.name} is not available`,
      since,
      command: describe('apiservice', api),
    };
  });
  return { summary, symptoms: unlessScalingToZero(cluster, symptoms) };
}

export const apiExtensions: Check = {
  id: 'api.extensions',
  title: 'Extension APIs',
  reasons: ['APIServiceUnavailable'],
  requires: [{ kind: API_SERVICES }],
  consults: ZERO_NODES_NEEDS,
  run,
};
