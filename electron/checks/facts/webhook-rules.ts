/** Which requests a webhook is called for. */
import { listed } from '../../../shared/wording.ts';
import type { Webhook } from '../../objects/kinds/webhooks.ts';
import type { LabelSelector } from '../../objects/selectors.ts';
import type { CheckContext } from '../engine/check-context.ts';

/** A dump need not list its API groups, and these are served by every cluster. */
const BUILT_IN_GROUP =
  /^[^.]*$|^(networking|storage|scheduling|certificates|coordination|discovery|events|node|resource|apiextensions|apiregistration|admissionregistration|authentication|(rbac\.)?authorization|flowcontrol\.apiserver)\.k8s\.io$/;

function onlyExcludes({ labels, expressions }: LabelSelector): boolean {
  return (
    Object.keys(labels).length === 0 &&
    expressions.every(({ operator }) => operator === 'NotIn' || operator === 'DoesNotExist')
  );
}

export function refusesAllPods({ rules, namespaceSelector, objectSelector }: Webhook): boolean {
  const has = (values: readonly string[], ...wanted: string[]): boolean =>
    [...wanted, '*'].some((it) => values.includes(it));
  return (
    [namespaceSelector, objectSelector].every(onlyExcludes) &&
    rules.some(
      ({ groups, operations, resources, scope }) =>
        has(groups, '') && has(operations, 'CREATE') && has(resources, 'pods', '*/*') && scope !== 'Cluster',
    )
  );
}

export function whatIsRefused(hooks: readonly Webhook[]): string {
  if (hooks.some(refusesAllPods)) return 'new pods are refused';
  const resources = new Set(hooks.flatMap(({ rules }) => rules.flatMap((rule) => rule.resources)));
  return `changes to ${resources.has('*') ? 'the objects that it covers' : listed([...resources].sort())} are refused`;
}

export function coversServedKinds({ objects }: CheckContext, { rules }: Webhook): boolean {
  return rules.some(({ groups }) => groups.some((group) => BUILT_IN_GROUP.test(group) || objects.serves(group)));
}
