/** The ExecCredential protocol: what a plugin is told, and what it answers. */
import { fields, text, type Cluster, type Plugin } from '../../kubeconfig/entries.ts';
import { readPem, type Credential } from '../transport/credential-files.ts';

export async function execInfo(plugin: Plugin, cluster: Cluster, interactive: boolean): Promise<string> {
  const authority =
    plugin.provideClusterInfo && cluster.authority && (await readPem(cluster.authority, 'certificate authority'));
  const about = {
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName || undefined,
    'insecure-skip-tls-verify': cluster.insecure || undefined,
    'certificate-authority-data': authority ? authority.toString('base64') : undefined,
    'proxy-url': cluster.proxyUrl || undefined,
    'disable-compression': cluster.disableCompression || undefined,
    config: cluster.pluginConfig ?? null,
  };
  const spec = { cluster: plugin.provideClusterInfo ? about : undefined, interactive };
  return JSON.stringify({ kind: 'ExecCredential', apiVersion: plugin.apiVersion, spec });
}

export interface ExecCredential {
  credential: Credential;
  /** A date, or infinity if the plugin gave none. */
  expiresAt: number;
}

/** Undefined for output that holds no credential. The output is never quoted, since it may hold part of one. */
export async function readExecCredential(output: string): Promise<ExecCredential | undefined> {
  // kubectl takes YAML as well as JSON.
  const { parseDocument } = await import('yaml');
  const document = parseDocument(output, { logLevel: 'silent' });
  const status = fields(document.errors.length > 0 ? undefined : fields(document.toJS()).status);
  const [token, certificate, key] = [status.token, status.clientCertificateData, status.clientKeyData].map(text);
  const client = certificate && key ? { certificate: Buffer.from(certificate), key: Buffer.from(key) } : undefined;
  if (!token && !client) return undefined;
  return {
    credential: { authorization: token ? `Bearer ${token.trim()}` : undefined, client },
    expiresAt: Date.parse(text(status.expirationTimestamp)) || Infinity,
  };
}
