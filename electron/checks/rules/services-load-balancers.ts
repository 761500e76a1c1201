import type { ObjectRef } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import { listed } from '../../../shared/wording.ts';
import { PODS } from '../../objects/kinds/pods.ts';
import { SERVICES, type Service } from '../../objects/kinds/services.ts';
import { desiredPods } from '../../objects/kinds/workloads.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { inSystemNamespace, skipped, whileFailing, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { isLoadBalancerController, servesLoadBalancers } from '../facts/add-ons.ts';
import { observedOnset } from '../facts/onset.ts';
import { ownerNeeds } from '../facts/owners.ts';
import { isStaticPod } from '../facts/pod-state.ts';
import { isWatched } from '../facts/watched.ts';
import { ALL_WORKLOADS, allWorkloads, inFixedOrder, pathName } from '../facts/workloads.ts';
import { isInGrace, unlessScalingToZero, ZERO_NODES_NEEDS } from '../facts/zero-nodes.ts';
import { describe } from '../kubectl.ts';
import { share } from '../phrases.ts';

const GRACE = 10 * MINUTE;

function controllerOf(cluster: CheckContext): string | undefined {
  const workloads = allWorkloads(cluster).filter(
    ({ workload }) => desiredPods(workload) > 0 && isLoadBalancerController(workload),
  );
  const staticPods = cluster.objects
    .list(PODS, SYSTEM_NAMESPACE)
    .filter((pod) => isStaticPod(pod) && servesLoadBalancers(pod));
  return [...workloads, ...staticPods].map(pathName).sort()[0];
}

const refOf = ({ namespace, name }: Service): ObjectRef => ({ kind: 'Service', namespace, name });

function noneHasAnAddress(waiting: Service[], controller: string): Symptom {
  const services = inFixedOrder(waiting.map(refOf));
  const headline = 'No LoadBalancer Service has an address';
  return {
    level: 'degraded',
    subject: { kind: 'Cluster', name: 'load-balancers' },
    reason: 'LoadBalancersFailing',
    message: `${headline}, although ${controller} is installed to give them one: ${listed(services.map(pathName), 5)}`,
    headline,
    command: ['get', 'services', '--all-namespaces'],
    evidence: services,
  };
}

function withoutAddress(cluster: CheckContext, service: Service): Symptom {
  return {
    level: isWatched(cluster, service.namespace) ? 'degraded' : 'notice',
    subject: refOf(service),
    reason: 'LoadBalancerPending',
    message: 'It is of type LoadBalancer, and has not been given an address',
    headline: `The Service ${pathName(service)} has no address`,
    command: describe('service', service),
  };
}

function run(cluster: CheckContext): Outcome {
  const services = cluster.objects
    .list(SERVICES)
    .filter(({ type, deletedAt }) => type === 'LoadBalancer' && deletedAt === undefined);
  if (services.length === 0) return skipped('There are no LoadBalancer Services');
  const without = services.filter(({ addresses }) => addresses.length === 0);
  // An old Service may have only just been changed to this type.
  const waiting = without.filter(
    (it) => !isInGrace(cluster, observedOnset(cluster, `address ${pathName(it)}`) ?? it.createdAt, GRACE),
  );
  const controller = waiting.length > 0 && without.length === services.length ? controllerOf(cluster) : undefined;
  const symptoms = controller
    ? [noneHasAnAddress(waiting, controller)]
    : waiting.map((it) => withoutAddress(cluster, it));
  return {
    summary: `${share(services.length - without.length, services.length, 'LoadBalancer Service')} with an address`,
    symptoms: unlessScalingToZero(cluster, symptoms),
  };
}

export const servicesLoadBalancers: Check = {
  id: 'services.load-balancers',
  title: 'Load balancers',
  reasons: ['LoadBalancerPending', 'LoadBalancersFailing'],
  requires: [{ kind: SERVICES }],
  reads: whileFailing(ALL_WORKLOADS),
  consults: [...ownerNeeds(inSystemNamespace), ...ZERO_NODES_NEEDS],
  run,
};
