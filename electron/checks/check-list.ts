import type { CheckId } from '../../shared/health.ts';
import type { Check } from './engine/check.ts';
import { apiCertificates } from './rules/api-certificates.ts';
import { apiDns } from './rules/api-dns.ts';
import { apiExtensions } from './rules/api-extensions.ts';
import { apiReady } from './rules/api-ready.ts';
import { apiWebhooks } from './rules/api-webhooks.ts';
import { controlPlaneComponents } from './rules/control-plane-components.ts';
import { controlPlaneNodes } from './rules/control-plane-nodes.ts';
import { machinesDeployments } from './rules/machines-deployments.ts';
import { machinesScaling } from './rules/machines-scaling.ts';
import { nodesCertificates } from './rules/nodes-certificates.ts';
import { nodesExpected } from './rules/nodes-expected.ts';
import { nodesGroups } from './rules/nodes-groups.ts';
import { nodesReady } from './rules/nodes-ready.ts';
import { nodesSchedulable } from './rules/nodes-schedulable.ts';
import { nodesVersions } from './rules/nodes-versions.ts';
import { operators } from './rules/operators.ts';
import { podsSelected } from './rules/pods-selected.ts';
import { podsStarting } from './rules/pods-starting.ts';
import { servicesLoadBalancers } from './rules/services-load-balancers.ts';
import { systemApps } from './rules/system-apps.ts';
import { systemPods } from './rules/system-pods.ts';
import { workloads } from './rules/workloads.ts';

/** In the order in which they are shown, which runs from causes to effects. */
export const CHECKS: readonly Check[] = [
  apiDns,
  apiReady,
  apiCertificates,
  apiWebhooks,
  apiExtensions,
  controlPlaneNodes,
  controlPlaneComponents,
  nodesExpected,
  nodesReady,
  nodesSchedulable,
  nodesGroups,
  nodesCertificates,
  nodesVersions,
  podsStarting,
  systemPods,
  systemApps,
  podsSelected,
  machinesDeployments,
  machinesScaling,
  servicesLoadBalancers,
  operators,
  workloads,
];

export const CHECK_IDS: CheckId[] = CHECKS.map(({ id }) => id);
