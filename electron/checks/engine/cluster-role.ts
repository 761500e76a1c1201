import { DEFAULT_CONTEXT_SETTINGS } from '../../../shared/settings.ts';
import type { Kind } from '../../objects/kind.ts';
import { CHECKS } from '../check-list.ts';
import { kindsOf } from './plan.ts';

function ruleFor({ group, resource, names, polled }: Kind): string {
  const verbs = names ? 'get' : polled ? 'list' : 'list, watch';
  const only = names ? `, resourceNames: [${names.join(', ')}]` : '';
  return `{ apiGroups: ['${group}'], resources: [${resource}]${only}, verbs: [${verbs}] }`;
}

/** The least that lets every check run, as YAML. */
export function clusterRole(): string {
  const rules = [
    ...kindsOf(CHECKS, DEFAULT_CONTEXT_SETTINGS).map(ruleFor).sort(),
    "{ apiGroups: [''], resources: [events], verbs: [list] }",
    '{ nonResourceURLs: [/readyz, /version, /apis], verbs: [get] }',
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
