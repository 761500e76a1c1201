import type {
  V1MutatingWebhookConfiguration,
  V1RuleWithOperations,
  V1ValidatingWebhook,
  V1ValidatingWebhookConfiguration,
} from '@kubernetes/client-node';
import { at, list, shapeOf, text, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { metadata } from '../metadata.ts';
import { labelSelector } from '../selectors.ts';

const rule = shapeOf<V1RuleWithOperations>()({
  groups: at('apiGroups', list(word)),
  operations: at('operations', list(word)),
  resources: at('resources', list(word)),
  scope: at('scope', word),
});

const webhook = shapeOf<V1ValidatingWebhook>()({
  name: at('name', text),
  failurePolicy: at('failurePolicy', word),
  /** Empty for a webhook with a URL. */
  service: at('clientConfig.service.name', text),
  serviceNamespace: at('clientConfig.service.namespace', text),
  rules: at('rules', list(rule)),
  namespaceSelector: at('namespaceSelector', labelSelector),
  objectSelector: at('objectSelector', labelSelector),
});
export type Webhook = Decoded<typeof webhook>;

const codec = shapeOf<V1ValidatingWebhookConfiguration | V1MutatingWebhookConfiguration>()({
  ...metadata,
  webhooks: at('webhooks', list(webhook)),
});

export const WEBHOOK_CONFIGURATIONS: Kind<Decoded<typeof codec>>[] = ['Mutating', 'Validating'].map((type) => ({
  kind: `${type}WebhookConfiguration`,
  group: 'admissionregistration.k8s.io',
  resource: `${type.toLowerCase()}webhookconfigurations`,
  codec,
}));
