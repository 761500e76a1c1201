/** The demo's failures that lie outside the nodes and kube-system. */
import { DAY, MINUTE } from '../../shared/time.ts';
import type { Kind, Named } from '../objects/kind.ts';
import { ENDPOINT_SLICES, SERVICE_NAME_LABEL } from '../objects/kinds/endpoint-slices.ts';
import { EVENTS } from '../objects/kinds/events.ts';
import { CERTIFICATES } from '../objects/kinds/operators.ts';
import { PODS, type Pod } from '../objects/kinds/pods.ts';
import { SERVICES } from '../objects/kinds/services.ts';
import { SIGNING_REQUESTS } from '../objects/kinds/signing-requests.ts';
import { WEBHOOK_CONFIGURATIONS } from '../objects/kinds/webhooks.ts';
import type { Deployment } from '../objects/kinds/workloads.ts';
import { labelSelector } from '../objects/selectors.ts';
import type { DemoFailure } from './failures.ts';
import { condition, type SampleObjects } from './sample-objects.ts';

function adding<T extends Named>(sample: SampleObjects, kind: Kind<T>, ...fields: Partial<T>[]): SampleObjects {
  const objects = fields.map((each) => ({ ...kind.codec.empty, ...each }));
  return { ...sample, others: [...sample.others, { kind, objects }] };
}

const isAmong = (paths: string[], { namespace, name }: Named): boolean => paths.includes(`${namespace}/${name}`);

function changingApps(sample: SampleObjects, paths: string[], change: Partial<Deployment>): SampleObjects {
  return { ...sample, deployments: sample.deployments.map((it) => (isAmong(paths, it) ? { ...it, ...change } : it)) };
}

/** `victims` are Deployments, as `namespace/name`. */
export function webhookLosesItsPods(...victims: string[]): DemoFailure {
  const [name, namespace, service] = ['validate.kyverno.svc-fail', 'kyverno', 'kyverno-svc'];
  const message = `Internal error occurred: failed calling webhook "${name}": no endpoints available for service "${service}"`;
  const webhook = {
    name,
    service,
    serviceNamespace: namespace,
    failurePolicy: 'Fail',
    rules: [{ groups: [''], operations: ['CREATE'], resources: ['pods'], scope: '*' }],
    namespaceSelector: labelSelector.empty,
    objectSelector: labelSelector.empty,
  };
  return {
    strike(sample, since) {
      const conditions = [{ ...condition('ReplicaFailure', 'True', since, 'FailedCreate', message), updatedAt: since }];
      const pods = sample.pods.filter(
        ({ namespace, labels }) => !isAmong(victims, { namespace, name: labels['k8s-app'] ?? '' }),
      );
      let struck = changingApps({ ...sample, pods }, victims, { conditions, existing: 0, ready: 0 });
      struck = adding(struck, SERVICES, { namespace, name: service, type: 'ClusterIP' });
      struck = adding(struck, ENDPOINT_SLICES, {
        namespace,
        name: service,
        labels: { [SERVICE_NAME_LABEL]: service },
        changedAt: since,
      });
      return WEBHOOK_CONFIGURATIONS.slice(-1).reduce(
        (to, kind) => adding(to, kind, { name: 'kyverno-resource-validating-webhook-cfg', webhooks: [webhook] }),
        struck,
      );
    },
  };
}

/** One new pod of each of `victims` lands on the node at `place` from the last. */
export function nodeRunsOutOfAddresses(place: number, ...victims: string[]): DemoFailure {
  const reason = 'FailedCreatePodSandBox';
  const message =
    'Failed to create pod sandbox: failed to allocate for range 0: no IP addresses available in range set';
  return {
    strike(sample, createdAt) {
      const stuck = sample.deployments
        .filter((it) => isAmong(victims, it))
        .flatMap(
          ({ namespace, name }) =>
            sample.pods.find((pod) => pod.namespace === namespace && pod.labels['k8s-app'] === name) ?? [],
        );
      const change: Partial<Pod> = {
        createdAt,
        phase: 'Pending',
        nodeName: sample.nodes.at(-place)?.name ?? '',
        conditions: [condition('Ready', 'False', createdAt, 'ContainersNotReady')],
        containers: PODS.codec.fromJson({
          status: { containerStatuses: [{ state: { waiting: { reason: 'ContainerCreating' } } }] },
        }).containers,
      };
      const pods = sample.pods.map((pod) => (stuck.includes(pod) ? { ...pod, ...change } : pod));
      const events = stuck.map(({ namespace, name }) => ({
        namespace,
        name,
        about: name,
        aboutKind: 'Pod',
        type: 'Warning',
        reason,
        message,
        createdAt,
      }));
      return adding(changingApps({ ...sample, pods }, victims, { ready: 1 }), EVENTS, ...events);
    },
    events: (_, name) => (name === reason ? [{ reason, message, count: 63 }] : []),
  };
}

export function applicationGoesDown(path: string): DemoFailure {
  return { strike: (sample, statusChangedAt) => changingApps(sample, [path], { ready: 0, statusChangedAt }) };
}

export function certificateIsNotRenewed(namespace: string, name: string): DemoFailure {
  const message = 'The certificate request has failed to complete and will be retried: the order is in "invalid" state';
  return {
    strike: (sample, since) =>
      adding(sample, CERTIFICATES, {
        namespace,
        name,
        validFrom: since - 86 * DAY,
        validTo: since + 4 * DAY,
        conditions: [condition('Issuing', 'False', since, 'Failed', message)],
      }),
  };
}

export function loadBalancerGetsNoAddress(namespace: string, name: string): DemoFailure {
  return {
    strike: (sample, createdAt) => adding(sample, SERVICES, { namespace, name, createdAt, type: 'LoadBalancer' }),
  };
}

export const nobodyApprovesAKubelet: DemoFailure = {
  strike(sample, since) {
    const request = { signer: 'kubernetes.io/kubelet-serving', username: `system:node:${sample.nodes.at(-1)?.name}` };
    return adding(
      sample,
      SIGNING_REQUESTS,
      { ...request, name: 'csr-8x2kq', createdAt: since },
      { ...request, name: 'csr-vt5wn', createdAt: since + 15 * MINUTE },
    );
  },
};

/** The first `count` nodes have yet to be replaced. */
export function upgradeIsUnderWay(count: number, version: string): DemoFailure {
  return {
    strike: (sample) => ({
      ...sample,
      nodes: sample.nodes.map((it, index) => (index < count ? { ...it, version } : it)),
    }),
  };
}
