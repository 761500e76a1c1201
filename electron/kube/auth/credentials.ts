import type { Connection } from '../../../shared/health.ts';
import type { Credential } from '../transport/credential-files.ts';
import type { ConnectionFailure } from '../transport/failure.ts';
import type { Validity } from '../../objects/observation.ts';

/** Where one connection's credential comes from. */
export interface Credentials {
  /** Of a client certificate from the kubeconfig, once it has been read. */
  readonly certificate?: Validity;
  /** While a plugin waits for the user. */
  readonly waiting?: Connection;
  /** `reach` rejects if the server cannot be reached, in which case no plugin is started. */
  get(reach: () => Promise<void>): Promise<Credential>;
  /** After a 401: whether asking again may give a better one. */
  renew(refused: Credential): boolean;
  /** The server accepted the credential. */
  accepted(): void;
  /** Why the server keeps answering 401, and what to do. */
  refusal(): Promise<ConnectionFailure>;
  /** The user asked for this connection. */
  allow(): void;
  close(): void;
}
