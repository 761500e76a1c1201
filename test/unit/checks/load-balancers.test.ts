import { expect, test } from 'vitest';
import { judged, type Given } from '../../support/judging.ts';
import { application, loadBalancer, service, staticPod, workers } from '../../support/saved-objects.ts';

const cluster = (objects: object[], given?: Given) => judged([...workers(1), ...objects], given);
const PENDING = (level: string) => [`services.load-balancers ${level} door LoadBalancerPending`];
const FAILING = ['services.load-balancers degraded load-balancers LoadBalancersFailing'];
const door = loadBalancer('shop/door', 10);
const metallb = application('lb/metallb', [{}]);

test('a Service has 10 minutes to get an address, and is then a notice unless it is watched', () => {
  expect(cluster([loadBalancer('shop/door', 9.9), service('shop/inner'), ...metallb]).brief).toEqual([]);
  expect(cluster([door], { production: true }).brief).toEqual(PENDING('notice'));
  expect(cluster([door], { namespaces: ['sh*'] }).brief).toEqual(PENDING('degraded'));
});

test('a controller that has given no Service an address is one finding', () => {
  expect(cluster([door, loadBalancer('bank/gate', 60), ...metallb])).toMatchObject({
    brief: FAILING,
    messages: [
      'No LoadBalancer Service has an address, although lb/metallb is installed to give them one: bank/gate and shop/door',
    ],
  });
  expect(cluster([door, loadBalancer('bank/gate', 60, '192.0.2.1'), ...metallb]).brief).toEqual(PENDING('notice'));
  expect(cluster([door, ...application('lb/metallb', [])]).brief).toEqual(PENDING('notice'));
});

test.each([
  ['true', FAILING],
  ['false', PENDING('notice')],
])('kube-vip with svc_enable=%s', (value, brief) => {
  const spec = { containers: [{ env: [{ name: 'svc_enable', value }] }] };
  expect(cluster([door, ...application('kube-system/kube-vip', [{}], { podSpec: spec })]).brief).toEqual(brief);
  expect(cluster([door, staticPod('kube-vip', 'w1', { spec })]).brief).toEqual(brief);
});
