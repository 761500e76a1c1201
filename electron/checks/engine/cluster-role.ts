import { DEFAULT_CONTEXT_SETTINGS, type ContextSettings } from '../../../shared/settings.ts';
import type { Kind } from '../../objects/kind.ts';
import { CHECKS } from '../check-list.ts';
import { kindsOf } from './plan.ts';

function ruleFor({ group, resource, names, polled, listEveryMs }: Kind): string {
  const verbs = names ? 'get' : (polled ?? listEveryMs) ? 'list' : 'list, watch';
  const only = names ? `, resourceNames: [${names.join(', ')}]` : '';
  return `{ apiGroups: ['${group}'], resources: [${resource}]${only}, verbs: [${verbs}] }`;
}

/** The least that lets every check run for these contexts, as YAML. */
export function clusterRole(contexts: readonly ContextSettings[] = []): string {
  const kinds = [DEFAULT_CONTEXT_SETTINGS, ...contexts].flatMap((settings) => kindsOf(CHECKS, settings));
  const rules = [
    ...new Set(kinds.map(ruleFor).sort()),
    '{ nonResourceURLs: [/readyz, /version, /apis, /apis/*], verbs: [get] }',
  ];
  const head = [
    'apiVersion: rbac.authorization.k8s.io/v1',
    'kind: ClusterRole',
    'metadata:',
    '  name: masthead',
    'rules:',
  ];
  return [...head, ...rules.map((rule) => `  - ${rule}`)].join('\n');
}
