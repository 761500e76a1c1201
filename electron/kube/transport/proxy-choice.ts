/** Which proxy a server is reached through, by the rules of Go's HTTP client and so of kubectl. */
import ipaddr from 'ipaddr.js';
import { canonicalAddress } from '../../../shared/addresses.ts';
import { ConnectionFailure } from './failure.ts';

/** Without the brackets that a URL puts around an IPv6 address. */
export function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

export function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === 'https:' ? 443 : protocol === 'http:' ? 80 : 1080);
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');
}

function sameAddress(one: string, other: string): boolean {
  return canonicalAddress(one) === canonicalAddress(other);
}

function exempts(rule: string, host: string, port: number): boolean {
  if (rule === '*' || sameAddress(rule, host)) return true;
  if (ipaddr.isValidCIDR(rule)) {
    const range = ipaddr.parseCIDR(rule);
    return ipaddr.isValid(host) && ipaddr.process(host).kind() === range[0].kind() && ipaddr.process(host).match(range);
  }
  const [, name = '', rulePort] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(rule) ?? [];
  if (!name || (rulePort !== undefined && Number(rulePort) !== port)) return false;
  if (ipaddr.isValid(host)) return sameAddress(name, host);
  const domain = name.replace(/^\*(?=\.)/, '');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function fromEnvironment(server: URL, environment: NodeJS.ProcessEnv): string {
  const variable = (name: string): string => environment[name] || environment[name.toLowerCase()] || '';
  const host = bareHost(server);
  const rules = variable('NO_PROXY').toLowerCase().split(',');
  if (isLoopback(host) || rules.some((rule) => exempts(rule.trim(), host, portOf(server)))) return '';
  return variable(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
}

export function proxyFor(server: URL, proxyUrl: string, environment: NodeJS.ProcessEnv): URL | undefined {
  const chosen = proxyUrl || fromEnvironment(server, environment);
  if (!chosen) return undefined;
  const address = chosen.includes('://') ? chosen : `http://${chosen}`;
  if (/^(https?|socks5h?):/i.test(address) && URL.canParse(address)) return new URL(address);
  // The address is not quoted, since it may hold a password.
  const source = proxyUrl ? "The cluster's proxy-url" : 'The proxy set in the environment';
  throw new ConnectionFailure('misconfigured', 'BadProxy', `${source} is not an http, https or socks5 address.`);
}
