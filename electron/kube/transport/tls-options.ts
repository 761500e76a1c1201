import { X509Certificate } from 'node:crypto';
import tls from 'node:tls';
import { messageOf } from '../../../shared/wording.ts';
import type { Cluster } from '../../kubeconfig/entries.ts';
import type { Validity } from '../../objects/observation.ts';
import { readPem, type ClientCertificate } from './credential-files.ts';
import { ConnectionFailure } from './failure.ts';
import { systemAuthorities } from './system-trust.ts';

/** Electron's TLS library leaves P-521 and Ed25519 out unless they are listed. */
const SIGNATURE_ALGORITHMS = [
  ...['ecdsa_secp256r1_sha256', 'ecdsa_secp384r1_sha384', 'ecdsa_secp521r1_sha512', 'ed25519'],
  ...['rsa_pss_rsae', 'rsa_pkcs1'].flatMap((scheme) => [256, 384, 512].map((bits) => `${scheme}_sha${bits}`)),
].join(':');

/** Go trusts any certificate given as an authority, an intermediate too. */
const LIKE_GO = { sigalgs: SIGNATURE_ALGORITHMS, allowPartialTrustChain: true };

const systemContexts = new WeakMap<NodeJS.ProcessEnv, tls.SecureContext>();

/** Shared, because each copy of the system's authorities costs a megabyte. */
export function systemContext(environment: NodeJS.ProcessEnv): tls.SecureContext {
  const context =
    systemContexts.get(environment) ?? tls.createSecureContext({ ...LIKE_GO, ca: systemAuthorities(environment) });
  systemContexts.set(environment, context);
  return context;
}

export function validityOf({ validFrom, validTo }: { validFrom: string; validTo: string }): Validity {
  return { from: Date.parse(validFrom), to: Date.parse(validTo) };
}

export function parseCertificate(pem: Buffer, what: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch {
    throw new ConnectionFailure('misconfigured', 'BadCertificate', `The ${what} is not a certificate in PEM form.`);
  }
}

export interface TlsOptions {
  secureContext: tls.SecureContext;
  rejectUnauthorized: boolean;
  servername?: string;
}

/** Files are read at each call, since minikube and others renew them in place. */
export async function tlsOptions(
  cluster: Cluster,
  client: ClientCertificate | undefined,
  environment: NodeJS.ProcessEnv,
): Promise<TlsOptions> {
  const authority = cluster.authority && (await readPem(cluster.authority, 'certificate authority'));
  if (authority) parseCertificate(authority, 'certificate authority');

  const rejectUnauthorized = !cluster.insecure;
  const servername = cluster.tlsServerName || undefined;
  const needsSystem = !authority && rejectUnauthorized;
  if (needsSystem && !client) return { secureContext: systemContext(environment), rejectUnauthorized, servername };
  try {
    const trusted = needsSystem ? systemAuthorities(environment) : (authority ?? []);
    return {
      secureContext: tls.createSecureContext({ ...LIKE_GO, ca: trusted, cert: client?.certificate, key: client?.key }),
      rejectUnauthorized,
      servername,
    };
  } catch (error) {
    const message = `The client certificate and key cannot be used together: ${messageOf(error)}`;
    throw new ConnectionFailure('misconfigured', 'BadCertificate', message);
  }
}
