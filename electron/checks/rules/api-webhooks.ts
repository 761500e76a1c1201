import { findingId, isProblem } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { SERVICES } from '../../objects/kinds/services.ts';
import type { Webhook } from '../../objects/kinds/webhooks.ts';
import { DEPLOYMENTS, desiredPods } from '../../objects/kinds/workloads.ts';
import { conditionWith, explained } from '../conditions.ts';
import { sharedFact, type CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { oldest } from '../engine/grace-timer.ts';
import {
  BACKEND_NEEDS,
  failsClosed,
  WEBHOOK_NEEDS,
  webhooks,
  workloadsBehind,
  type ConfiguredWebhook,
} from '../facts/backends.ts';
import { groupBy } from '../facts/group-by.ts';
import { platformWorkloads } from '../facts/platform.ts';
import { isWatched, WATCHED_NEEDS, watchedNamespaces } from '../facts/watched.ts';
import { backendOf, WEBHOOK_SLICES, type EndpointState } from '../facts/webhook-endpoints.ts';
import { coversServedKinds, refusesAllPods, whatIsRefused } from '../facts/webhook-rules.ts';
import { allWorkloads, hasNoReadyPod, pathName, type NamedWorkload } from '../facts/workloads.ts';
import { isInGrace, unlessScalingToZero, ZERO_NODES_NEEDS } from '../facts/zero-nodes.ts';
import { describe } from '../kubectl.ts';
import { compareText } from '../phrases.ts';

const GRACE = 2 * MINUTE;
/** The ReplicaSet controller backs off for up to 1,000 seconds. */
const LONGEST_RETRY = 20 * MINUTE;
const FAILED_CALL = /failed calling webhook "([^"]+)"/;
/** What a workload shows when its pods are refused. */
const EFFECTS = ['ReplicaFailure', 'PodsMissing', 'RolloutStuck', 'RollingOut', 'ApplicationDown'];

interface Refusal {
  owner: NamedWorkload;
  webhook: string;
  message: string;
  since: number | undefined;
}

const refusals = sharedFact((cluster): Refusal[] =>
  allWorkloads(cluster).flatMap((owner) => {
    const failure = conditionWith(owner.workload, 'ReplicaFailure', 'True');
    const webhook = failure && FAILED_CALL.exec(failure.message)?.[1];
    return webhook ? [{ owner, webhook, message: failure.message, since: failure.changedAt }] : [];
  }),
);

function about(webhook: ConfiguredWebhook): Pick<Symptom, 'subject' | 'command' | 'evidence'> {
  const { name, configuration, service, serviceNamespace } = webhook;
  return {
    subject: { kind: 'Webhook', name },
    command: describe(configuration.kind.toLowerCase(), configuration),
    evidence: service ? [{ kind: 'Service', namespace: serviceNamespace, name: service }] : [],
  };
}

function backendProblem({ service, serviceNamespace }: Webhook, { state }: EndpointState): string {
  return `Its Service ${serviceNamespace}/${service} ${state === 'no-service' ? 'does not exist' : 'has no ready endpoint'}`;
}

/** What is wrong with the way to the webhooks, going by their endpoints and by the calls that failed. */
function diagnosis(
  cluster: CheckContext,
  hooks: ConfiguredWebhook[],
  backend: EndpointState,
  refused: Refusal[],
): Pick<Symptom, 'reason' | 'message' | 'since'> | undefined {
  const [webhook] = hooks;
  if (webhook && (backend.state === 'no-endpoint' || backend.state === 'no-service')) {
    return {
      reason: 'WebhookDown',
      message: `${backendProblem(webhook, backend)}, so ${whatIsRefused(hooks)}`,
      since: backend.since,
    };
  }
  const watched = new Set(watchedNamespaces(cluster));
  const matters = ({ owner }: Refusal): boolean =>
    platformWorkloads(cluster).has(owner.workload) || watched.has(owner.namespace);
  if (new Set(refused.map(({ owner }) => owner.namespace)).size < 2 && !refused.some(matters)) return undefined;

  const backAt = backend.state === 'ready' ? backend.since : undefined;
  const fresh = refused.filter(
    ({ since }) => !(backAt !== undefined && (since ?? 0) < backAt && cluster.timer.within(backAt, LONGEST_RETRY)),
  );
  if (!fresh[0]) {
    const message = 'Its endpoints are ready again. Controllers can wait a quarter of an hour before they retry';
    return { reason: 'WebhookRetryAwaited', message, since: backAt };
  }
  const message = explained(`The API server cannot call it, so ${whatIsRefused(hooks)}`, { message: fresh[0].message });
  return { reason: 'WebhookUnreachable', message, since: oldest(fresh.map(({ since }) => since)) };
}

/** One symptom for all the webhooks that share a Service. */
function failingWebhooks(cluster: CheckContext, sharing: ConfiguredWebhook[], backend: EndpointState): Symptom[] {
  const refused = refusals(cluster)
    .filter(({ webhook }) => sharing.some(({ name }) => name === webhook))
    .sort((a, b) => compareText(findingId(a.owner), findingId(b.owner)));
  const isDown = backend.state === 'no-endpoint' || backend.state === 'no-service';
  const hooks = isDown ? sharing : sharing.filter(({ name }) => refused.some(({ webhook }) => webhook === name));
  const found = diagnosis(cluster, hooks, backend, refused);
  const webhook = hooks.find(refusesAllPods) ?? hooks[0];
  if (!found || !webhook) return [];

  const allPods = refusesAllPods(webhook);
  const waiting = found.reason === 'WebhookRetryAwaited' || isInGrace(cluster, found.since, GRACE);
  const others = [...new Set(hooks.map(({ name }) => name))].filter((name) => name !== webhook.name);
  const victims = refused.map(({ owner }) => owner);
  const victimIds = new Set(victims.map((owner) => findingId(owner)));
  // StatefulSets and DaemonSets report no ReplicaFailure, but their pods are refused all the same.
  const starved = new Set(
    allPods && isDown
      ? allWorkloads(cluster)
          .filter(({ workload }) => workload.existing < desiredPods(workload))
          .map((it) => findingId(it))
      : [],
  );
  // These are critical by themselves, and would otherwise be hidden in a finding that is only degraded.
  const vital =
    cluster.settings.production && !allPods && !waiting
      ? victims.filter((owner) => hasNoReadyPod(owner) && isWatched(cluster, owner.namespace))
      : [];
  const { evidence = [], ...rest } = about(webhook);
  return [
    {
      ...rest,
      ...found,
      level: waiting ? 'progressing' : allPods ? 'critical' : 'degraded',
      message: [
        found.message,
        others.length > 0 && `The same goes for ${listed(others)}`,
        victims.length > 0 &&
          `${counted(victims.length, 'workload')} cannot create pods: ${listed(victims.map(pathName))}`,
      ]
        .filter(Boolean)
        .join('. '),
      headline:
        found.reason === 'WebhookRetryAwaited'
          ? `The webhook ${webhook.name} is back, and refused pods are waiting for a retry`
          : `The webhook ${webhook.name} is down: ${whatIsRefused(hooks)}`,
      evidence: [...evidence, ...victims],
      includes: [...(isDown ? workloadsBehind(cluster, webhook) : []), ...vital],
      explains: ({ subject, reason, level }) =>
        EFFECTS.includes(reason) &&
        (victimIds.has(findingId(subject)) || (starved.has(findingId(subject)) && (!waiting || !isProblem(level)))),
    },
  ];
}

/** For webhooks whose failure refuses nothing. */
function idleWebhook(cluster: CheckContext, webhook: ConfiguredWebhook, backend: EndpointState): Symptom[] {
  if (backend.state === 'ready' || backend.state === 'unknown' || isInGrace(cluster, backend.since, GRACE)) return [];
  const [reason, effect] = failsClosed(webhook)
    ? ['WebhookLeftover', 'and the kinds that it covers are no longer served']
    : ['WebhookSkipped', 'so requests pass without it (failurePolicy: Ignore)'];
  const message = `${backendProblem(webhook, backend)}, ${effect}`;
  return [
    {
      ...about(webhook),
      level: 'notice',
      reason,
      message,
      headline: `${webhook.name} is not called`,
      since: backend.since,
    },
  ];
}

function run(cluster: CheckContext): Outcome {
  const all = webhooks(cluster);
  if (all.length === 0) return skipped('There are no admission webhooks');
  const byBackend = groupBy(all, ({ name, service, serviceNamespace }) =>
    service ? `${serviceNamespace}/${service}` : name,
  );
  const symptoms = [...byBackend.values()].flatMap((sharing) => {
    const backend = backendOf(cluster, sharing[0]);
    const refusing = sharing.filter(
      (webhook) => failsClosed(webhook) && (backend.state !== 'no-service' || coversServedKinds(cluster, webhook)),
    );
    if (refusing.length > 0) return failingWebhooks(cluster, refusing, backend);
    return sharing.slice(0, 1).flatMap((webhook) => idleWebhook(cluster, webhook, backend));
  });
  return { summary: `Checked ${counted(all.length, 'webhook')}`, symptoms: unlessScalingToZero(cluster, symptoms) };
}

const hasWebhooks = (cluster: CheckContext): boolean => webhooks(cluster).length > 0;

export const apiWebhooks: Check = {
  id: 'api.webhooks',
  title: 'Admission webhooks',
  reasons: ['WebhookDown', 'WebhookUnreachable', 'WebhookRetryAwaited', 'WebhookSkipped', 'WebhookLeftover'],
  reads: [
    ...WEBHOOK_NEEDS,
    { kind: SERVICES, when: hasWebhooks },
    WEBHOOK_SLICES,
    { kind: DEPLOYMENTS, when: hasWebhooks },
  ],
  consults: [...BACKEND_NEEDS, ...WATCHED_NEEDS, ...ZERO_NODES_NEEDS],
  run,
};
