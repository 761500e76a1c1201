import { parseSelector } from '../../../shared/label-selector.ts';
import { counted } from '../../../shared/wording.ts';
import type { Pod } from '../../objects/pod.ts';
import { inNamespace, skipped, type Outcome, type Symptom } from '../engine/check.ts';
import { presentPods } from '../facts/owners.ts';
import { ownersIn } from '../facts/scope.ts';
import { unreadyPods } from '../facts/unready-pods.ts';
import { whyUnseen, type CheckContext } from '../engine/check-context.ts';

function noMatch(namespace: string, selector: string): Symptom {
  const message = `No pod in ${namespace} matches ${selector}`;
  return {
    level: 'degraded',
    subject: { kind: 'Selector', namespace, name: selector },
    reason: 'NoPodMatches',
    message,
    headline: message,
    look: inNamespace(namespace, 'get', 'pods', '-l', selector),
  };
}

export function podsSelected(cluster: CheckContext): Outcome {
  const expected = cluster.settings.expect.pods ?? [];
  if (expected.length === 0) return skipped('Set expect.pods to watch pods by their labels');
  const namespaces = [...new Set(expected.map(({ namespace }) => namespace))];

  const symptoms: Symptom[] = [];
  const selected = new Set<Pod>();
  for (const { namespace, selector } of expected) {
    if (whyUnseen(cluster.objects, ['pods'], [namespace]) !== undefined) continue;
    const matches = parseSelector(selector);
    const pods = ownersIn(cluster, namespace)
      .flatMap(presentPods)
      .filter(({ labels }) => matches(labels));
    if (pods.length === 0) symptoms.push(noMatch(namespace, selector));
    for (const pod of pods) selected.add(pod);
  }
  for (const owner of namespaces.flatMap((namespace) => ownersIn(cluster, namespace))) {
    const unready = owner.unready.filter((pod) => selected.has(pod));
    symptoms.push(...unreadyPods(cluster, owner, unready));
  }
  return {
    summary: `${counted(selected.size, 'pod')} found for ${counted(expected.length, 'selector')}`,
    symptoms,
    unseen: whyUnseen(cluster.objects, ['pods'], namespaces),
  };
}
