import type { Connection, ConnectionState, SignIn } from '../../../shared/health.ts';
import { clipped, messageOf } from '../../../shared/wording.ts';
import { errorCode } from '../../system/text-file.ts';
import { LIMITS } from './limits.ts';

/** Why a cluster's API server cannot be used at all. `connection` is what users are shown. */
export class ConnectionFailure extends Error {
  readonly connection: Connection;

  constructor(state: ConnectionState, reason: string, message: string, signIn?: SignIn) {
    super(clipped(message, LIMITS.messageLength));
    this.connection = { state, message: this.message, reason, ...(signIn && { signIn }) };
  }
}

/** An answer other than 200. */
export class ApiError extends Error {
  readonly status: number;
  readonly retryAfterMs: number;

  constructor(status: number, message: string, retryAfterMs = 0) {
    super(clipped(message, LIMITS.messageLength));
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof ApiError ? error.status : undefined;
}

export function timedOut(peer: string): ConnectionFailure {
  const message = `${peer} did not answer in time. Check the network or VPN, and that the cluster is running.`;
  return new ConnectionFailure('unreachable', 'TimedOut', message);
}

export function isTimeout(error: unknown): boolean {
  return error instanceof ConnectionFailure && error.connection.reason === 'TimedOut';
}

export function notKubernetes(host: string, what: string): ConnectionFailure {
  const message = `${host} answered with ${what}, which is not a Kubernetes response. Log in to the Wi-Fi portal or proxy, or correct the server address.`;
  return new ConnectionFailure('unreachable', 'NotKubernetes', message);
}

type Explanation = [codes: RegExp, state: ConnectionState, reason: string, says: (peer: string) => string];

const FETCH_AGAIN = 'If the cluster was rebuilt, fetch its kubeconfig again.';

const EXPLANATIONS: Explanation[] = [
  [
    /^(ENOTFOUND|EAI_)/,
    'unreachable',
    'NameNotFound',
    (peer) => `The name of ${peer} does not resolve. Check the VPN, and that the cluster still exists.`,
  ],
  [
    /^ECONNREFUSED/,
    'unreachable',
    'ConnectionRefused',
    (peer) => `${peer} refused the connection. Check that it is running, and that any tunnel to it is open.`,
  ],
  [
    /^E(NET|HOST)(UNREACH|DOWN)|^EADDRNOTAVAIL/,
    'unreachable',
    'NoRoute',
    (peer) => `There is no route to ${peer}. Check the network or VPN.`,
  ],
  [
    /^CERT_HAS_EXPIRED/,
    'misconfigured',
    'ServerCertificateExpired',
    (peer) => `The certificate of ${peer} has expired. Renew it on the server.`,
  ],
  [
    /^CERT_NOT_YET_VALID/,
    'misconfigured',
    'ServerCertificateNotYetValid',
    (peer) => `The certificate of ${peer} is not valid yet. Check this machine's clock.`,
  ],
  [
    /^ERR_TLS_CERT_ALTNAME/,
    'misconfigured',
    'ServerNameMismatch',
    (peer) => `The certificate of ${peer} is for another name. Correct the server address, or set tls-server-name.`,
  ],
  [
    /^(UNABLE_TO_|SELF_SIGNED|DEPTH_ZERO|CERT_|INVALID_(CA|PURPOSE))/,
    'misconfigured',
    'ServerCertificateUntrusted',
    (peer) => `The certificate of ${peer} is not signed by a trusted authority. ${FETCH_AGAIN}`,
  ],
  [
    /^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE)/,
    'sign-in-needed',
    'ClientCertificateRejected',
    (peer) => `${peer} requires a client certificate that it trusts. ${FETCH_AGAIN}`,
  ],
  [
    /^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/,
    'misconfigured',
    'NotTls',
    (peer) => `${peer} does not use TLS. Check the scheme and port of its address.`,
  ],
];

/** `peer` is whom the failed step was talking to: the server, or its proxy. */
export function explain(error: unknown, peer: string): ConnectionFailure {
  if (error instanceof ConnectionFailure) return error;
  const code = errorCode(error) ?? '';
  if (code === 'ETIMEDOUT') return timedOut(peer);
  const [, state, reason, says] = EXPLANATIONS.find(([codes]) => codes.test(code)) ?? [];
  if (state && reason && says) return new ConnectionFailure(state, reason, says(peer).replace(/^the /, 'The '));
  const message = `The connection to ${peer} broke (${messageOf(error).trim() || code}). Check the network or VPN.`;
  return new ConnectionFailure('unreachable', 'ConnectionBroken', message);
}
