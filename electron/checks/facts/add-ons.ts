/** The add-ons that applications depend on, by the labels that their own charts and manifests give them. */
import type { Workload } from '../../objects/kinds/workloads.ts';

const NAME_LABELS = ['app.kubernetes.io/name', 'app', 'k8s-app'];

const variants = (stem: string, endings: string): string[] => endings.split(' ').map((ending) => `${stem}-${ending}`);

const LOAD_BALANCER_CONTROLLERS = ['metallb', 'aws-load-balancer-controller'];

/** A generic value, such as `webhook`, `controller` or `envoy`, would match applications too. */
const ADD_ONS = new Set([
  // Ingress, gateways and meshes
  ...['ingress-nginx', 'traefik', 'gateway-helm', 'envoy-gateway', 'envoy-ratelimit', 'contour', 'kong'],
  ...['nginx-ingress', 'haproxy-ingress', 'kubernetes-ingress', 'istiod', 'ztunnel', 'linkerd-cni'],
  ...variants('istio', 'ingress ingressgateway egressgateway cni cni-node'),
  // Load balancers
  ...LOAD_BALANCER_CONTROLLERS,
  ...['frr-k8s', 'kube-vip', 'kube-vip-ds', 'kube-vip-cloud-provider'],
  // Storage
  ...['longhorn', 'openebs', 'local-path-provisioner', 'csi-secrets-store', 'hcloud-csi', 'hcloud-csi-controller'],
  ...variants('longhorn', 'manager driver-deployer csi-plugin'),
  ...variants('rook-ceph', 'operator mon mgr osd mds rgw nfs'),
  ...variants('openebs-lvm', 'controller node'),
  ...variants('csi', 'rbdplugin rbdplugin-provisioner cephfsplugin cephfsplugin-provisioner driver-nfs driver-smb'),
  ...variants('csi', 'attacher provisioner resizer snapshotter'),
  ...variants('csi-cinder', 'controllerplugin nodeplugin'),
  ...variants('ceph-csi', 'rbd cephfs'),
  ...['ebs-csi', 'efs-csi', 'vsphere-csi', 'csi-azuredisk', 'csi-azurefile', 'csi-nfs', 'csi-smb'].flatMap((driver) =>
    variants(driver, 'controller node'),
  ),
  // Certificates, DNS and secrets
  ...['cert-manager', 'cainjector', 'external-dns', 'external-secrets'],
  ...variants('external-secrets', 'webhook cert-controller'),
  // Scaling
  'karpenter',
  ...variants('keda', 'operator operator-metrics-apiserver metrics-apiserver admission-webhooks'),
  // Flux and Argo CD
  ...['source', 'kustomize', 'helm', 'image-reflector', 'image-automation'].map((name) => `${name}-controller`),
  ...variants(
    'argocd',
    'application-controller applicationset-controller server repo-server dex-server redis redis-ha',
  ),
  ...variants('argocd', 'redis-ha-haproxy notifications-controller commit-server'),
]);
/** These charts put a provider's name first. */
const ADD_ON_ENDING = /(^|-)(cluster-autoscaler|csi-driver)$/;

/** The workloads of these add-ons have only generic names, and say elsewhere what they are part of. */
const FAMILIES: [label: string, value: string][] = [
  ['app.kubernetes.io/part-of', 'Linkerd'],
  ['app.kubernetes.io/part-of', 'flux'],
  ['app.kubernetes.io/managed-by', 'envoy-gateway'],
];

function isNamed({ labels, podLabels }: Workload, fits: (name: string) => boolean): boolean {
  return NAME_LABELS.some((key) => fits(labels[key] ?? '') || fits(podLabels[key] ?? ''));
}

/** Thousands of workloads are asked about at each judgement, and few of them have changed. */
const known = new WeakMap<Workload, boolean>();

export function isAddOn(workload: Workload): boolean {
  const found =
    known.get(workload) ??
    (isNamed(workload, (name) => ADD_ONS.has(name) || ADD_ON_ENDING.test(name)) ||
      FAMILIES.some(([key, value]) => workload.labels[key] === value));
  known.set(workload, found);
  return found;
}

/** kube-vip gives Services addresses only when it is told to. */
export function servesLoadBalancers({ options }: Pick<Workload, 'options'>): boolean {
  return options.some((container) => container.servesLoadBalancers.length > 0);
}

export function isLoadBalancerController(workload: Workload): boolean {
  return servesLoadBalancers(workload) || isNamed(workload, (name) => LOAD_BALANCER_CONTROLLERS.includes(name));
}
