import { describe, expect, test } from 'vitest';
import { JudgementMemory } from '../../../electron/fleet/judgement-memory.ts';
import { MINUTE } from '../../../shared/time.ts';
import { judged, type Given } from '../../support/judging.ts';
import {
  ago,
  argoApplication,
  cephCluster,
  certificate,
  CLUSTER_OPERATOR,
  HELM_RELEASE,
  is,
  KUSTOMIZATION,
  NOW,
  reporting,
  saved,
  WEEK,
  workers,
} from '../../support/saved-objects.ts';

const having = (object: object, given?: Given) => judged([...workers(1), object], given);
const told = (object: object, given?: Given) =>
  having(object, given)
    .findings.map(({ level, reason }) => `${level} ${reason}`)
    .join();
const production = true;

test('the check is skipped where there are none', () => {
  expect(judged(workers(1)).check('operators').status).toBe('skipped');
});

test.each([
  [is('Available', 'False', 9.9), 'progressing OperatorFailing'],
  [is('Available', 'False', 10), 'degraded OperatorFailing'],
  [is('Degraded', 'True', 10), 'degraded OperatorFailing'],
  [is('Progressing', 'True', 60), ''],
  [is('Upgradeable', 'False', 60), ''],
])('a ClusterOperator with $type=$status', (condition, expected) => {
  expect(told(reporting(CLUSTER_OPERATOR, 'ingress', [condition]))).toBe(expected);
});

describe('a Certificate', () => {
  test.each<[string, object, string]>([
    ['14 days left of a year', certificate(365, 14.1), ''],
    ['under 14 days left of a year', certificate(365, 13.9), 'degraded CertificateNotRenewed'],
    ['over a tenth left', certificate(90, 9.1), ''],
    ['under a tenth left', certificate(90, 8.9), 'degraded CertificateNotRenewed'],
    ['its renewal still to come', certificate(90, 2, 1), ''],
    ['6 days past its end', certificate(90, -6.9), 'degraded CertificateNotRenewed'],
    ['7 days past its end', certificate(90, -7), 'notice CertificateNotRenewed'],
    ['no issue yet, and old', saved('cert-manager.io/v1 Certificate', 'tls'), 'notice CertificateNeverIssued'],
    ['no issue yet, and new', saved('cert-manager.io/v1 Certificate', 'tls', { age: 1 }), ''],
  ])('with %s', (_, object, expected) => {
    expect(told(object)).toBe(expected);
  });

  test('is named with its end', () => {
    expect(having(certificate(90, 2)).summary).toBe(
      'The Certificate shop/tls expires on 2030-06-17, and has not been renewed',
    );
  });
});

test('Ceph is degraded on HEALTH_ERR alone', () => {
  expect(having(cephCluster('HEALTH_ERR'))).toMatchObject({
    brief: ['operators degraded ceph CephUnhealthy'],
    messages: ['It reports HEALTH_ERR: 1 full osd(s)'],
  });
  expect(told(cephCluster('HEALTH_WARN'))).toBe('');
});

describe.each([KUSTOMIZATION, HELM_RELEASE])('%s', (type) => {
  const flux = (conditions: object[], options = {}) =>
    reporting(type, 'store', conditions, { namespace: 'flux-system', ...options });
  const failed = (minutes: number, reason = 'BuildFailed') => is('Ready', 'False', minutes, reason, 'No such file.');
  const [NOTICE, DEGRADED] = ['notice ReconciliationFailing', 'degraded ReconciliationFailing'];

  test.each<[string, object, Given, string]>([
    ['failing for under 15 min', flux([failed(14.9)]), { production }, ''],
    ['failing for 15 min', flux([failed(15)]), {}, NOTICE],
    ['in production', flux([failed(15)]), { production }, DEGRADED],
    ['in production for a week', flux([failed(WEEK)]), { production }, NOTICE],
    ['watched', flux([failed(15)]), { namespaces: ['flux-*'] }, DEGRADED],
    [
      'with a watched target',
      flux([failed(15)], { spec: { targetNamespace: 'shop' } }),
      { namespaces: ['sh*'] },
      DEGRADED,
    ],
    ['suspended', flux([failed(60)], { spec: { suspend: true } }), { production }, ''],
    ['waiting for another', flux([failed(60, 'DependencyNotReady')]), { production }, ''],
    ['being applied', flux([is('Ready', 'Unknown', 60, 'Progressing')]), { production }, ''],
    ['just retried', flux([failed(1), is('Reconciling', 'True', 60, 'ProgressingWithRetry')]), {}, NOTICE],
    [
      'just retried, with a history',
      flux([failed(1)], {
        status: { history: [{ lastReconciledStatus: 'HealthCheckFailed', firstReconciled: ago(60) }] },
      }),
      {},
      NOTICE,
    ],
  ])('%s', (_, object, given, expected) => {
    expect(told(object, given)).toBe(expected);
  });

  test('under a monitor, a retry does not restart the grace period and a success does', () => {
    const memory = new JudgementMemory();
    const states = [
      [0, 'False'],
      [10, 'Unknown'],
      [14, 'False'],
      [15, 'Unknown'],
      [16, 'True'],
      [17, 'False'],
    ] as const;
    const seen = states.map(([minutes, status]) => {
      const result = told(flux([is('Ready', status, -minutes)]), {
        observation: { memory, now: NOW + minutes * MINUTE },
      });
      memory.endJudgement(true);
      return result;
    });
    expect(seen).toEqual(['', '', '', NOTICE, '', '']);
  });
});

test.each<[string, object, string]>([
  ['Degraded for under 15 min', argoApplication('Degraded', 14.9), ''],
  [
    'Degraded for 15 min',
    argoApplication('Degraded', 15, { server: 'https://kubernetes.default.svc' }),
    'degraded ApplicationDegraded',
  ],
  [
    'Degraded with no time',
    argoApplication('Degraded', undefined, { name: 'in-cluster' }),
    'degraded ApplicationDegraded',
  ],
  [
    'on another server',
    argoApplication('Degraded', 60, { server: 'https://other.example' }),
    'notice ApplicationDegraded',
  ],
  ['in a cluster of another name', argoApplication('Degraded', 60, { name: 'edge' }), 'notice ApplicationDegraded'],
  [
    'not reconciled',
    argoApplication('Degraded', 60, {}, { annotations: { 'argocd.argoproj.io/skip-reconcile': 'true' } }),
    '',
  ],
  ['Progressing', argoApplication('Progressing', 60), ''],
])('an Argo CD Application in production, %s', (_, object, expected) => {
  expect(told(object, { production })).toBe(expected);
});

describe('expect.resources', () => {
  const expecting = (more = {}): Given => ({ expect: { resources: [{ kind: 'policies.example.com', ...more }] } });
  const policy = (...conditions: object[]) =>
    reporting('example.com/v1 Policy', 'main', conditions, { namespace: 'a' });

  test.each<[object, object, string]>([
    [policy(is('Ready', 'True')), {}, ''],
    [policy(is('Ready', 'False', 4.9)), {}, 'progressing ConditionNotMet'],
    [policy(is('Ready', 'Unknown', 5)), {}, 'degraded ConditionNotMet'],
    [policy(is('Ready', 'True')), { condition: 'Synced' }, 'degraded ConditionNotMet'],
    [policy(is('Ready', 'False'), is('Synced', 'True')), { condition: 'Synced' }, ''],
  ])('case %#', (object, more, expected) => {
    expect(told(object, expecting(more))).toBe(expected);
  });

  test('an entry that finds nothing is unknown', () => {
    expect(having(policy(), expecting({ namespace: 'b' })).check('operators')).toMatchObject({
      status: 'unknown',
      summary: 'There are no policies.example.com in b, which expect.resources lists',
    });
  });
});
