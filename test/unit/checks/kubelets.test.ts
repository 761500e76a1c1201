import { describe, expect, test } from 'vitest';
import { judged } from '../../support/judging.ts';
import { disruptionBudget, node, signingRequest, workers, type NodeOptions } from '../../support/saved-objects.ts';

describe('nodes.certificates', () => {
  const findingsWith = (requests: object[]) =>
    judged([...workers(2), node('x', { down: 60 }), node('new', { age: 16 }), ...requests]).check('nodes.certificates')
      .findings;

  test.each<[string, object[], number]>([
    ['pending for under 15 min', [signingRequest('w1', 14.9)], 0],
    ['pending for 15 min', [signingRequest('w1', 15)], 1],
    ['asked for again and again', [300, 20, 5].map((age) => signingRequest('w1', age)), 1],
    ['for a client certificate', [signingRequest('w1', 20, undefined, 'kube-apiserver-client-kubelet')], 1],
    ['with one approved since', [signingRequest('w1', 30), signingRequest('w1', 10, 'Approved')], 0],
    ['with one approved before', [signingRequest('w1', 30), signingRequest('w1', 40, 'Approved')], 1],
    ['pending for hours', [signingRequest('w1', 300)], 1],
    ['asked for again, and then no more', [75, 60].map((age) => signingRequest('w1', age)), 0],
    ['denied', [signingRequest('w1', 30, 'Denied')], 0],
    ['of a node that is gone, or not ready', [signingRequest('gone', 30), signingRequest('x', 30)], 0],
    ['of an earlier node of that name', [signingRequest('new', 30)], 0],
    ['to another signer', [signingRequest('w1', 30, undefined, 'other')], 0],
  ])('a request %s', (_, requests, count) => {
    expect(findingsWith(requests)).toHaveLength(count);
  });

  test('all nodes share one finding', () => {
    expect(findingsWith([signingRequest('w2', 20), signingRequest('w1', 20)])).toMatchObject([
      {
        level: 'degraded',
        reason: 'KubeletCertificatePending',
        message: expect.stringContaining('of w1 and w2. Without a certificate, logs'),
      },
    ]);
  });
});

describe('nodes.versions', () => {
  const DIFFER = ['nodes.versions notice kubelet-versions KubeletVersionsDiffer'];
  const UNSUPPORTED = ['nodes.versions degraded kubelet-versions KubeletVersionUnsupported'];
  const beside = (options: NodeOptions, ...more: object[]) =>
    judged([...workers(2, { version: 'v1.34.1-eks-1' }), node('x', options), ...more]);

  test.each<[NodeOptions, string[]]>([
    [{ version: 'v1.34.0' }, []],
    [{ version: 'v1.31.9' }, DIFFER],
    [{ version: 'v1.30.9' }, UNSUPPORTED],
    [{ version: 'v1.19.10', labels: { type: 'virtual-kubelet' } }, []],
    [{ version: 'v1.19.10', taints: ['virtual-kubelet.io/provider=azure'] }, []],
    [{ version: 'v1.25.0-vk-azure-aci-1.6.2' }, []],
  ])('beside 1.34, a node with %j', (options, brief) => {
    expect(beside(options).brief).toEqual(brief);
  });

  test('the notice tells how far the upgrade is, and what can block it', () => {
    expect(beside({ version: 'v1.33.0', cordoned: true }, disruptionBudget('db', 0)).messages[1]).toBe(
      '2 of 3 nodes are upgraded to 1.34: 2 kubelets at 1.34 and 1 kubelet at 1.33. 1 of 3 workers is cordoned. ' +
        'The disruption budget shop/db allows no eviction',
    );
    expect(beside({ version: 'v1.33.0' }, disruptionBudget('db', 0)).messages[0]).not.toContain('budget');
  });

  test.each([
    ['1.34', '1.31', []],
    ['1.34', '1.30', UNSUPPORTED],
    ['1.34', '1.35', UNSUPPORTED],
    ['1.26', '1.24', []],
    ['1.27', '1.24', UNSUPPORTED],
  ])('a server at %s with every kubelet at %s', (server, kubelet, brief) => {
    const api = {
      lookup: { result: 'resolved', host: 'h' },
      readiness: { result: 'ready', through: 'readyz' },
      serverVersion: `v${server}.0`,
    } as const;
    expect(judged(workers(2, { version: `v${kubelet}.0` }), { observation: { api } }).brief).toEqual(brief);
  });
});
