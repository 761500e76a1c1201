import type { Pem } from '../../kubeconfig/entries.ts';
import { fileErrorText, readBytes } from '../../system/text-file.ts';
import { ConnectionFailure } from './failure.ts';
import { LIMITS } from './limits.ts';

export interface ClientCertificate {
  certificate: Buffer;
  key: Buffer;
}

/** What proves who the user is. With neither part, the user is anonymous. */
export interface Credential {
  authorization?: string;
  client?: ClientCertificate;
}

export async function readCredentialFile(file: string, what: string): Promise<Buffer> {
  try {
    return await readBytes(file, LIMITS.credentialFileBytes);
  } catch (error) {
    const message = `The ${what} ${file} cannot be read: ${fileErrorText(error)}.`;
    throw new ConnectionFailure('misconfigured', 'FileUnreadable', message);
  }
}

export async function readPem({ data, file }: Pem, what: string): Promise<Buffer> {
  return data ? Buffer.from(data, 'base64') : readCredentialFile(file, what);
}
