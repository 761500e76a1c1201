/** What runs on the drills' cluster. */
import { base64, makeCertificate } from '../../support/certificates.ts';

export const IMAGE = 'local.test/busybox:1';

export const ON_CONTROL_PLANE = {
  nodeSelector: { 'kubernetes.io/hostname': 'cp-1' },
  tolerations: [{ key: 'node-role.kubernetes.io/control-plane', operator: 'Exists' }],
};

const namespace = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

/** `path` is `NAMESPACE/NAME`. Its pods are spread evenly over the nodes that take them. */
export function deployment(path: string, { replicas = 1, container = {}, pod = {}, spec = {} } = {}) {
  const [namespace, name] = path.split('/');
  const labels = { app: name };
  const selector = { matchLabels: labels };
  const spread = { maxSkew: 1, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'DoNotSchedule' };
  const readinessProbe = { tcpSocket: { port: 8080 }, periodSeconds: 2, failureThreshold: 30 };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace, name },
    spec: {
      replicas,
      selector,
      template: {
        metadata: { labels },
        spec: {
          terminationGracePeriodSeconds: 1,
          topologySpreadConstraints: [{ ...spread, nodeTaintsPolicy: 'Honor', labelSelector: selector }],
          containers: [{ name: 'main', image: IMAGE, readinessProbe, ...container }],
          ...pod,
        },
      },
      ...spec,
    },
  };
}

export const ingressController = (container = {}) =>
  deployment('ingress/ingress-nginx', { replicas: 2, container, spec: { strategy: { type: 'Recreate' } } });

export const SHOP = ['shop/web', 'shop/cart', 'shop/checkout'];

export const ALWAYS_THERE = [
  ...['ingress', 'shop', 'search', 'billing', 'policy', 'dns'].map(namespace),
  ingressController(),
  ...[...SHOP, 'search/api', 'billing/ledger'].map((path) => deployment(path)),
];

export const LEDGER_BUDGET = {
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { namespace: 'billing', name: 'ledger' },
  spec: { maxUnavailable: 0, selector: { matchLabels: { app: 'ledger' } } },
};

const ALLOW_EVERYTHING = String.raw`
length=0
while read -r name value && [ -n "$value" ]; do
  case $name in [Cc]ontent-[Ll]ength:) length=$(echo "$value" | tr -dc 0-9) ;; esac
done
uid=$(head -c "$length" | grep -o '"uid":"[^"]*"' | head -n 1)
body='{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{'$uid',"allowed":true}}'
printf 'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n'
printf 'Content-Length: %s\r\n\r\n%s' "$(printf %s "$body" | wc -c)" "$body"
`;

/** A fail-closed webhook on the creation of pods, and the server that answers it. */
export function policyWebhook() {
  const metadata = { namespace: 'policy', name: 'policy' };
  const issuer = makeCertificate({ subject: '/CN=authority', authority: true });
  const { cert, key } = makeCertificate({ issuer, names: 'DNS:policy.policy.svc' });
  const listen = 'OPENSSL-LISTEN:8080,fork,reuseaddr,verify=0,cert=/policy/cert,key=/policy/key';
  const excluded = { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['kube-system', 'policy'] };
  return {
    backend: [
      { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { cert, key, answer: ALLOW_EVERYTHING } },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { selector: { app: 'policy' }, ports: [{ port: 443, targetPort: 8080 }] },
      },
      deployment('policy/policy', {
        container: {
          command: ['socat', listen, 'EXEC:sh /policy/answer'],
          // While a pod terminates, its EndpointSlice does not say when it last changed.
          lifecycle: { preStop: { sleep: { seconds: 4 } } },
          volumeMounts: [{ name: 'policy', mountPath: '/policy' }],
        },
        pod: {
          ...ON_CONTROL_PLANE,
          terminationGracePeriodSeconds: 5,
          volumes: [{ name: 'policy', secret: { secretName: 'policy' } }],
        },
      }),
    ],
    configuration: {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: 'policy' },
      webhooks: [
        {
          name: 'pods.policy.test',
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          timeoutSeconds: 30,
          clientConfig: { service: metadata, caBundle: base64(issuer.cert) },
          namespaceSelector: { matchExpressions: [excluded] },
          rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        },
      ],
    },
  };
}
