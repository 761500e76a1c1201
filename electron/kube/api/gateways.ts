/** Proxies in front of API servers that need special treatment, and that their URL gives away. */
export type Gateway = 'gke-connect' | 'vcluster-platform';

export function gatewayOf({ hostname, pathname }: URL): Gateway | undefined {
  if (/(^|[.-])connectgateway\.googleapis\.com$/.test(hostname)) return 'gke-connect';
  return /^\/kubernetes\/project\/[^/]+\/virtualcluster\//.test(pathname) ? 'vcluster-platform' : undefined;
}
