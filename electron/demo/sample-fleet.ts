/** The demo's clusters, and what happens to each in one round of its story. */
import type { Connection } from '../../shared/health.ts';
import type { ContextSettings } from '../../shared/settings.ts';
import { HOUR, MINUTE, SECOND } from '../../shared/time.ts';
import {
  diskFills,
  mayOnlyView,
  nodesAreCordoned,
  nodesDie,
  nodesJoin,
  podsFindNoRoom,
  podsRunOutOfMemory,
  schedulerDies,
  type DemoFailure,
} from './failures.ts';
import {
  applicationGoesDown,
  certificateIsNotRenewed,
  loadBalancerGetsNoAddress,
  nobodyApprovesAKubelet,
  nodeRunsOutOfAddresses,
  upgradeIsUnderWay,
  webhookLosesItsPods,
} from './outages.ts';
import { suffix, type Layout } from './sample-objects.ts';

/** The story then starts again. */
export const ROUND = 4 * MINUTE;

export interface Episode {
  failure: DemoFailure;
  /** From the start of the round; before it for what was already so. */
  from: number;
  until?: number;
  /** How long it seems to have lasted when it begins, so that nobody has to wait out a grace period. */
  age?: number;
}

export interface SampleCluster {
  name: string;
  server: string;
  latencyMs: number;
  layout: Layout;
  settings?: Partial<ContextSettings>;
  episodes?: Episode[];
  /** Why it cannot be seen, and how long ago it last was, if ever. */
  outage?: { connection: Connection; seenAgo?: number };
}

function eks(region: string, pools: Layout['pools'], apps?: Layout['apps']): Layout {
  return {
    version: 'v1.33.5-eks-113cf36',
    zones: ['a', 'b', 'c'].map((letter) => region + letter),
    poolLabel: 'eks.amazonaws.com/nodegroup',
    nodeName: ({ address }) => `ip-${address.replaceAll('.', '-')}.${region}.compute.internal`,
    networkPlugin: 'aws-node',
    pools,
    apps,
  };
}

function gke(cluster: string, region: string, pools: Layout['pools']): Layout {
  return {
    version: 'v1.34.1-gke.1829001',
    zones: ['b', 'c', 'd'].map((letter) => `${region}-${letter}`),
    poolLabel: 'cloud.google.com/gke-nodepool',
    nodeName: ({ pool, number }) => `gke-${cluster}-${pool}-${suffix(pool, 8)}-${suffix(`${pool}${number}`, 4)}`,
    networkPlugin: 'netd',
    pools,
  };
}

function aks(pools: Layout['pools'], apps?: Layout['apps']): Layout {
  return {
    version: 'v1.33.3',
    zones: ['westeurope-1', 'westeurope-2'],
    poolLabel: 'kubernetes.azure.com/agentpool',
    nodeName: ({ pool, number }) => `aks-${pool}-31415926-vmss${String(number).padStart(6, '0')}`,
    networkPlugin: 'azure-cns',
    pools,
    apps,
  };
}

function selfManaged(controlPlane: number, pools: Layout['pools'], apps?: Layout['apps']): Layout {
  return {
    version: 'v1.34.3',
    zones: ['rack-1', 'rack-2', 'rack-3'],
    poolLabel: 'kops.k8s.io/instancegroup',
    nodeName: ({ pool, number }) => `${pool}-${number}`,
    networkPlugin: 'cilium',
    controlPlane,
    pools,
    apps,
  };
}

function signedOut(name: string, latencyMs: number, pools: Layout['pools']): SampleCluster {
  const connection: Connection = {
    state: 'sign-in-needed',
    reason: 'PluginFailed',
    message: 'The SSO session has expired. Run: aws sso login --profile sandbox',
    signIn: { group: 'aws-sandbox', need: 'AWS sign-in', command: 'aws eks get-token --profile sandbox' },
  };
  return {
    name: `arn:aws:eks:us-west-2:444455556666:cluster/${name}`,
    server: `https://${name}.us-west-2.eks.example.com`,
    layout: eks('us-west-2', pools),
    latencyMs,
    outage: { connection },
  };
}

export const SAMPLE_FLEET: SampleCluster[] = [
  {
    name: 'arn:aws:eks:eu-west-1:111122223333:cluster/shop-prod',
    server: 'https://shop-prod.eu-west-1.eks.example.com',
    latencyMs: 38,
    layout: eks('eu-west-1', { system: 3, general: 18, memory: 6 }, { 'shop/cart': 3, 'shop/checkout': 4 }),
    settings: { pinned: true, production: true, namespaces: ['shop'] },
    episodes: [
      { failure: podsRunOutOfMemory('coredns', 2), from: 15 * SECOND, until: 75 * SECOND },
      {
        failure: webhookLosesItsPods('shop/cart', 'shop/checkout'),
        from: 150 * SECOND,
        until: 210 * SECOND,
        age: 3 * MINUTE,
      },
    ],
  },
  {
    name: 'gke_example-data_europe-west1_analytics',
    server: 'https://analytics.gke.example.com',
    latencyMs: 44,
    layout: gke('analytics', 'europe-west1', { default: 24, batch: 420, highmem: 120, gpu: 36 }),
    settings: { production: true },
    episodes: [
      { failure: nodesJoin(160, 161, 162, 163, 164), from: -2 * MINUTE, until: 150 * SECOND },
      { failure: nodesAreCordoned(8, 71), from: -25 * MINUTE },
      { failure: upgradeIsUnderWay(24, 'v1.33.5-gke.1201000'), from: -HOUR },
    ],
  },
  {
    name: 'metal-fra',
    server: 'https://metal-fra.example.com:6443',
    latencyMs: 21,
    layout: selfManaged(3, { worker: 9, storage: 3 }, { 'search/indexer': 2, 'search/api': 2, 'wiki/web': 2 }),
    settings: { pinned: true, expect: { controlPlane: 3, groups: { worker: 9, storage: 3 } } },
    episodes: [
      { failure: nodesDie(5), from: -23 * MINUTE, until: 2 * MINUTE },
      { failure: diskFills(2), from: -48 * MINUTE, until: 2 * MINUTE },
      {
        failure: nodeRunsOutOfAddresses(7, 'search/indexer', 'search/api', 'wiki/web'),
        from: -17 * MINUTE,
        until: 2 * MINUTE,
      },
      { failure: certificateIsNotRenewed('wiki', 'wiki-tls'), from: -3 * HOUR, until: 2 * MINUTE },
    ],
  },
  {
    name: 'staging',
    server: 'https://staging.aks.example.com',
    latencyMs: 29,
    layout: aks({ system: 2, apps: 6 }, { 'preview-214/web': 1 }),
    episodes: [
      { failure: nodesJoin(1, 2), from: -3 * MINUTE, until: 3 * MINUTE },
      { failure: applicationGoesDown('preview-214/web'), from: -52 * MINUTE },
      { failure: loadBalancerGetsNoAddress('preview-214', 'web'), from: -52 * MINUTE },
    ],
  },
  {
    name: 'chaos-lab',
    server: 'https://chaos-lab.example.com:6443',
    latencyMs: 17,
    layout: selfManaged(1, { worker: 3 }),
    settings: { quiet: true },
    episodes: [
      { failure: schedulerDies, from: -34 * MINUTE },
      { failure: podsFindNoRoom('metrics-server', 1), from: -40 * MINUTE },
      { failure: nobodyApprovesAKubelet, from: -20 * MINUTE, until: ROUND },
    ],
  },
  {
    name: 'partner-shared',
    server: 'https://partner-shared.aks.example.com',
    latencyMs: 112,
    layout: aks({ system: 3, tenants: 9 }, { 'billing/api': 3, 'billing/ledger': 2 }),
    settings: { namespaces: ['billing'] },
    episodes: [{ failure: mayOnlyView, from: 0 }],
  },
  {
    name: 'kind-dev',
    server: 'https://127.0.0.1:52114',
    latencyMs: 2,
    layout: selfManaged(1, { worker: 2 }),
  },
  {
    name: 'edge-osl',
    server: 'https://edge-osl.example.com:6443',
    latencyMs: 64,
    layout: selfManaged(3, { edge: 2 }),
    outage: {
      seenAgo: 2 * HOUR,
      connection: { state: 'unreachable', reason: 'TimedOut', message: 'edge-osl.example.com did not answer in 10 s' },
    },
  },
  signedOut('sandbox-web', 151, { general: 3 }),
  signedOut('sandbox-ml', 148, { general: 2, gpu: 2 }),
  signedOut('sandbox-ci', 156, { runners: 6 }),
  {
    name: 'gke_example-labs_us-east1_old-prototype',
    server: 'https://old-prototype.gke.example.com',
    latencyMs: 0,
    layout: gke('old-prototype', 'us-east1', {}),
    outage: {
      connection: {
        state: 'unreachable',
        reason: 'NameNotFound',
        message: 'The name old-prototype.gke.example.com does not resolve',
      },
    },
  },
];
