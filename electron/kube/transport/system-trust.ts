import { existsSync, readFileSync } from 'node:fs';
import tls from 'node:tls';

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

/** Node has it from 22.15. */
const { getCACertificates } = tls as { getCACertificates?: (store: 'system' | 'default') => string[] };

/** What the system trusts, company authorities included, which Node leaves out by default. */
export function systemAuthorities(environment: NodeJS.ProcessEnv): string[] {
  const bundle = [environment.SSL_CERT_FILE, ...SYSTEM_BUNDLES].find((file) => file && existsSync(file));
  return [
    ...(bundle === undefined ? [] : [readFileSync(bundle, 'utf8')]),
    ...(getCACertificates?.('system') ?? []),
    // Windows fetches most public roots only on demand, so its store alone is not enough.
    ...(bundle === undefined ? tls.rootCertificates : []),
  ];
}
