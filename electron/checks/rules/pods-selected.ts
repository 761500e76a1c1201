import { parseSelector } from '../../../shared/label-selector.ts';
import { counted } from '../../../shared/wording.ts';
import { PODS, type Pod } from '../../objects/kinds/pods.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Outcome, Symptom } from '../engine/check.ts';
import { ownerNeeds, ownersIn, presentPods } from '../facts/owners.ts';
import { POD_JUDGING_NEEDS, unreadyPods } from '../facts/unready-pods.ts';
import { unlessScalingToZero } from '../facts/zero-nodes.ts';
import { inNamespace } from '../kubectl.ts';

function selectedNamespaces({ settings }: CheckContext): string[] {
  return [...new Set(settings.expect.pods?.map(({ namespace }) => namespace))];
}

function noMatch(namespace: string, selector: string): Symptom {
  const message = `No pod in ${namespace} matches ${selector}`;
  return {
    level: 'degraded',
    subject: { kind: 'Selector', namespace, name: selector },
    reason: 'NoPodMatches',
    message,
    headline: message,
    evidence: [],
    command: inNamespace(namespace, 'get', 'pods', '-l', selector),
  };
}

function run(cluster: CheckContext): Outcome {
  const expected = cluster.settings.expect.pods ?? [];

  const symptoms: Symptom[] = [];
  const selected = new Set<Pod>();
  for (const { namespace, selector } of expected) {
    if (cluster.objects.gap(PODS, namespace)) continue;
    const matches = parseSelector(selector);
    const pods = ownersIn(cluster, namespace)
      .flatMap(presentPods)
      .filter(({ labels }) => matches(labels));
    if (pods.length === 0) symptoms.push(noMatch(namespace, selector));
    for (const pod of pods) selected.add(pod);
  }
  for (const owner of selectedNamespaces(cluster).flatMap((namespace) => ownersIn(cluster, namespace))) {
    const unready = owner.unready.filter((pod) => selected.has(pod));
    symptoms.push(...unlessScalingToZero(cluster, unreadyPods(cluster, owner, unready)));
  }
  return {
    summary: `${counted(selected.size, 'pod')} found for ${counted(expected.length, 'selector')}`,
    symptoms,
  };
}

export const podsSelected: Check = {
  id: 'pods.selected',
  title: 'Selected pods',
  reasons: ['PodNotReady', 'Unschedulable', 'CrashLoop', 'NoPodMatches'],
  skip: ({ expect }) => (expect.pods?.length ? undefined : 'Set expect.pods to check pods by their labels'),
  reads: [{ kind: PODS, namespaces: selectedNamespaces }],
  consults: [...ownerNeeds(selectedNamespaces), ...POD_JUDGING_NEEDS],
  run,
};
