/** The Services that the API server itself calls, and the workloads behind them. */
import type { ObjectRef } from '../../../shared/health.ts';
import { API_SERVICES } from '../../objects/kinds/api-services.ts';
import { SERVICES, type Service } from '../../objects/kinds/services.ts';
import { WEBHOOK_CONFIGURATIONS, type Webhook } from '../../objects/kinds/webhooks.ts';
import type { Workload } from '../../objects/kinds/workloads.ts';
import { hasLabels } from '../../objects/selectors.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import type { Need } from '../engine/check.ts';
import { byName } from '../phrases.ts';
import { ALL_WORKLOADS, workloadsIn, type NamedWorkload } from './workloads.ts';

export interface ConfiguredWebhook extends Webhook {
  configuration: ObjectRef & { createdAt: number | undefined };
}

/** Those with no rules are never called. */
export const webhooks = sharedFact(({ objects }): ConfiguredWebhook[] =>
  WEBHOOK_CONFIGURATIONS.flatMap((kind) =>
    objects
      .list(kind)
      .flatMap(({ name, createdAt, webhooks: all }) =>
        all
          .filter(({ rules }) => rules.length > 0)
          .map((webhook) => ({ ...webhook, configuration: { kind: kind.kind, name, createdAt } })),
      ),
  ).sort((a, b) => byName(a, b) || byName(a.configuration, b.configuration)),
);

export const WEBHOOK_NEEDS: Need[] = WEBHOOK_CONFIGURATIONS.map((kind) => ({ kind }));

export function failsClosed({ failurePolicy }: Webhook): boolean {
  return failurePolicy !== 'Ignore';
}

interface ServiceRef {
  serviceNamespace: string;
  service: string;
}

export function serviceOf({ objects }: CheckContext, { serviceNamespace, service }: ServiceRef): Service | undefined {
  return objects.list(SERVICES, serviceNamespace).find(({ name }) => name === service);
}

export function workloadsBehind(cluster: CheckContext, ref: ServiceRef): NamedWorkload[] {
  const { selector = {} } = serviceOf(cluster, ref) ?? {};
  if (Object.keys(selector).length === 0) return [];
  return workloadsIn(cluster, ref.serviceNamespace).filter(({ workload }) => hasLabels(workload.podLabels, selector));
}

/** Those behind an APIService or a webhook that fails closed. */
export const backends = sharedFact((cluster): Set<Workload> => {
  const called = [...cluster.objects.list(API_SERVICES), ...webhooks(cluster).filter(failsClosed)];
  const found = called.flatMap((ref) => (ref.service ? workloadsBehind(cluster, ref) : []));
  return new Set(found.map(({ workload }) => workload));
});

export const BACKEND_NEEDS: Need[] = [{ kind: API_SERVICES }, { kind: SERVICES }, ...WEBHOOK_NEEDS, ...ALL_WORKLOADS];
