import { isDeepStrictEqual } from 'node:util';
import { shellLine } from '../../../shared/shell.ts';
import { MINUTE, SECOND, timestamp } from '../../../shared/time.ts';
import type { Access } from '../../kubeconfig/contexts.ts';
import { fields } from '../../kubeconfig/entries.ts';
import type { Validity } from '../../objects/observation.ts';
import type { Clock } from '../../system/clock.ts';
import { decodeText } from '../../system/text-file.ts';
import { readCredentialFile, readPem, type Credential } from '../transport/credential-files.ts';
import type { Credentials } from './credentials.ts';
import { ConnectionFailure } from '../transport/failure.ts';
import { cacheFor, type CachedCredential } from './cached-credential.ts';
import { digest, type Consents } from './consents.ts';
import { parseCertificate, validityOf } from '../transport/tls-options.ts';

/** As often as kubectl looks at a token file. */
const REREAD_MS = MINUTE;
const OIDC_EXPIRED = 'The OIDC token has expired. Run any kubectl command against this context to renew it.';

interface StoredCredentialsOptions {
  access: Access;
  clock: Clock;
  consents: () => Consents;
  rememberConsent: boolean;
}

function expiryOf(jwt: string): number {
  try {
    return Number(fields(JSON.parse(Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString())).exp) * SECOND;
  } catch {
    return NaN;
  }
}

/** Tokens, passwords and certificates that are in the kubeconfig, or in files that it names. */
export class StoredCredentials implements Credentials {
  certificate: Validity | undefined;
  readonly #access: Access;
  readonly #clock: Clock;
  readonly #consents: () => Consents;
  readonly #rememberConsent: boolean;
  #allowed = false;
  #cached: CachedCredential | undefined;
  #retried = false;

  constructor({ access, clock, consents, rememberConsent }: StoredCredentialsOptions) {
    this.#clock = clock;
    this.#access = access;
    this.#consents = consents;
    this.#rememberConsent = rememberConsent;
  }

  async get(): Promise<Credential> {
    if (!this.#cached?.isFresh()) {
      const fresh = { authorization: await this.#authorization(), client: await this.#client() };
      // An unchanged credential stays the same object, so that its connection is kept.
      const old = this.#cached?.credential;
      this.#cached = cacheFor(REREAD_MS, old && isDeepStrictEqual(old, fresh) ? old : fresh, this.#clock);
    }
    return this.#cached.credential;
  }

  renew(): boolean {
    if (this.#cached) this.#cached = cacheFor(0, this.#cached.credential, this.#clock);
    const { tokenFile, certificate } = this.#access.user;
    const mayHaveChanged = !this.#retried && Boolean(tokenFile || certificate?.file);
    this.#retried = true;
    return mayHaveChanged;
  }

  accepted(): void {
    this.#retried = false;
  }

  refusal(): Promise<ConnectionFailure> {
    const failure = (reason: string, message: string): Promise<ConnectionFailure> =>
      Promise.resolve(new ConnectionFailure('sign-in-needed', reason, message));
    const { authorization, client } = this.#cached?.credential ?? {};
    if (this.certificate && this.certificate.to < this.#clock.wallTime()) {
      const message = `The client certificate expired on ${timestamp(this.certificate.to)}. Get a new kubeconfig.`;
      return failure('ClientCertificateExpired', message);
    }
    if (this.#access.user.authProvider) return failure('TokenRejected', OIDC_EXPIRED);
    if (!authorization && !client)
      return failure('NoCredentials', 'The server requires credentials, and this context has none.');
    const what = authorization?.startsWith('Bearer') ? 'token' : authorization ? 'password' : 'client certificate';
    return failure('CredentialsRejected', `The server rejected the ${what}. Sign in again, or get a new kubeconfig.`);
  }

  allow(): void {
    this.#allowed = true;
    if (this.#rememberConsent && this.#needsConsent())
      this.#consents().give(digest(this.#access.user.tokenFile), this.#access.url);
  }

  close(): void {
    this.#cached = undefined;
  }

  /** A downloaded kubeconfig could name any file of the user's as its token, and have it sent to its own server. */
  #needsConsent(): boolean {
    return this.#access.standalone && this.#access.user.tokenFile !== '';
  }

  async #authorization(): Promise<string | undefined> {
    const { token, tokenFile, username, password, authProvider } = this.#access.user;
    if (tokenFile) return `Bearer ${await this.#tokenFromFile()}`;
    if (token) return `Bearer ${token}`;
    if (username) return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    if (!authProvider) return undefined;
    if (authProvider.name !== 'oidc') {
      const message = `kubectl no longer has the auth-provider "${authProvider.name}". Fetch the kubeconfig again to get its plugin.`;
      throw new ConnectionFailure('misconfigured', 'AuthProviderRemoved', message);
    }
    // Refreshing would rotate the refresh token and lock kubectl out.
    if (!authProvider.idToken || expiryOf(authProvider.idToken) < this.#clock.wallTime()) {
      throw new ConnectionFailure('sign-in-needed', 'TokenExpired', OIDC_EXPIRED);
    }
    return `Bearer ${authProvider.idToken}`;
  }

  async #tokenFromFile(): Promise<string> {
    const { url, user } = this.#access;
    const group = digest(user.tokenFile);
    if (this.#needsConsent() && !this.#allowed && !this.#consents().has(group, url)) {
      const signIn = { group, need: 'permission to read a token file', command: shellLine(['cat', user.tokenFile]) };
      const message = `Connecting sends the contents of ${user.tokenFile} to ${url}. Choose Connect to allow that.`;
      throw new ConnectionFailure('sign-in-needed', 'ConsentNeeded', message, signIn);
    }
    try {
      return decodeText(await readCredentialFile(user.tokenFile, 'token file')).trim() || user.token;
    } catch (error) {
      if (user.token) return user.token;
      throw error;
    }
  }

  async #client(): Promise<Credential['client']> {
    const { certificate, key } = this.#access.user;
    if (!certificate || !key) return undefined;
    const client = {
      certificate: await readPem(certificate, 'client certificate'),
      key: await readPem(key, 'client key'),
    };
    this.certificate = validityOf(parseCertificate(client.certificate, 'client certificate'));
    return client;
  }
}
