/** Custom resources that report their own health. */
import { MINUTE } from '../../../shared/time.ts';
import { at, flag, isRecord, labels, list, shape, text, time, word, type Codec, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

/** There can be thousands of these, each large and rewritten at every reconciliation. */
const BUSY = { optional: true, listEveryMs: 3 * MINUTE } as const;

const reporting = { ...metadata, conditions: at('status.conditions', conditions) };

const clusterOperator = shape(reporting);
export const CLUSTER_OPERATORS: Kind<Decoded<typeof clusterOperator>> = {
  kind: 'ClusterOperator',
  group: 'config.openshift.io',
  resource: 'clusteroperators',
  codec: clusterOperator,
  optional: true,
};

const certificate = shape({
  ...reporting,
  validFrom: at('status.notBefore', time),
  validTo: at('status.notAfter', time),
  renewAt: at('status.renewalTime', time),
});
export const CERTIFICATES: Kind<Decoded<typeof certificate>> = {
  kind: 'Certificate',
  group: 'cert-manager.io',
  resource: 'certificates',
  codec: certificate,
  ...BUSY,
};

const cephDetail = shape({ message: at('message', text) });
const cephDetails: Codec<readonly string[]> = {
  ...list(text),
  fromJson: (value) => Object.values(isRecord(value) ? value : {}).map((detail) => cephDetail.fromJson(detail).message),
};
const cephCluster = shape({
  ...metadata,
  health: at('status.ceph.health', word),
  changedAt: at('status.ceph.lastChanged', time),
  details: at('status.ceph.details', cephDetails),
});
export const CEPH_CLUSTERS: Kind<Decoded<typeof cephCluster>> = {
  kind: 'CephCluster',
  group: 'ceph.rook.io',
  resource: 'cephclusters',
  codec: cephCluster,
  optional: true,
};

const fluxAttempt = shape({
  result: at('lastReconciledStatus', word),
  firstAt: at('firstReconciled', time),
  lastAt: at('lastReconciled', time),
});
const fluxObject = shape({
  ...reporting,
  suspended: at('spec.suspend', flag),
  targetNamespace: at('spec.targetNamespace', word),
  /** Newest first. Only Kustomizations have it, from Flux 2.7. */
  attempts: at(
    'status.history',
    list(fluxAttempt, ({ result }) => result !== ''),
  ),
});
export type FluxObject = Decoded<typeof fluxObject>;
export const FLUX_KINDS: Kind<FluxObject>[] = [
  {
    kind: 'Kustomization',
    group: 'kustomize.toolkit.fluxcd.io',
    resource: 'kustomizations',
    codec: fluxObject,
    ...BUSY,
  },
  { kind: 'HelmRelease', group: 'helm.toolkit.fluxcd.io', resource: 'helmreleases', codec: fluxObject, ...BUSY },
];

export const SKIP_RECONCILE_ANNOTATION = 'argocd.argoproj.io/skip-reconcile';
const application = shape({
  ...metadata,
  annotations: at(
    'metadata.annotations',
    labels((key) => key === SKIP_RECONCILE_ANNOTATION),
  ),
  server: at('spec.destination.server', word),
  clusterName: at('spec.destination.name', word),
  targetNamespace: at('spec.destination.namespace', word),
  health: at('status.health.status', word),
  message: at('status.health.message', text),
  /** From Argo CD 2.14. */
  changedAt: at('status.health.lastTransitionTime', time),
});
export const APPLICATIONS: Kind<Decoded<typeof application>> = {
  kind: 'Application',
  group: 'argoproj.io',
  resource: 'applications',
  codec: application,
  ...BUSY,
};

const expected = shape({ ...reporting, kind: at('kind', word) });
export type ExpectedKind = Kind<Decoded<typeof expected>>;

/** A kind that the settings name as `resource.group`. Its own name is known only once an object has been read. */
export function expectedKind(name: string): ExpectedKind {
  const [resource = '', ...group] = name.split('.');
  return { kind: '', resource, group: group.join('.'), codec: expected, optional: true, variant: 'expected' };
}
