import { expect, test } from 'vitest';
import { proxyFor } from '../../electron/kube/transport/proxy-choice.ts';

test.each([
  ['api.example.com', '', true],
  ['api.example.com', '*', false],
  ['api.example.com', 'other, Example.com', false],
  ['example.com', 'example.com', false],
  ['example.com', '.example.com', true],
  ['api.example.com', '*.example.com', false],
  ['notexample.com', 'example.com', true],
  ['example.com:6443', 'example.com:443', true],
  ['example.com', 'example.com:443', false],
  ['10.1.2.3:6443', '10.0.0.0/8', false],
  ['11.1.2.3', '10.0.0.0/8,fd00::/8', true],
  ['10.1.2.3', '2.3', true],
  ['[fd00::1]', 'fd00::/8', false],
  ['[fd00::1]', 'fd00:0::1', false],
  ['[fd00::1]:6443', '[fd00::1]:6443', false],
  ['localhost', '', false],
  ['127.0.0.2', '', false],
  ['[::1]', '', false],
])('%s with NO_PROXY=%j is proxied: %s', (host, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(`https://${host}`), '', { HTTPS_PROXY: 'proxy:3128', NO_PROXY })?.href).toBe(
    proxied ? 'http://proxy:3128/' : undefined,
  );
});

test("the cluster's own proxy overrules the environment, and each scheme has its variable", () => {
  const environment = { HTTPS_PROXY: 'secure:1', http_proxy: 'plain:2' };
  expect(proxyFor(new URL('https://localhost'), 'socks5://own:3', { ...environment, NO_PROXY: '*' })?.host).toBe(
    'own:3',
  );
  expect(proxyFor(new URL('http://example.com'), '', environment)?.host).toBe('plain:2');
});
