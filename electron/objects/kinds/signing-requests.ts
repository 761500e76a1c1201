import type { V1CertificateSigningRequest } from '@kubernetes/client-node';
import { at, shapeOf, text, word, type Decoded } from '../codec.ts';
import type { Kind } from '../kind.ts';
import { conditions, metadata } from '../metadata.ts';

const request = shapeOf<V1CertificateSigningRequest>()({
  ...metadata,
  signer: at('spec.signerName', word),
  username: at('spec.username', text),
  conditions: at('status.conditions', conditions),
});
export type SigningRequest = Decoded<typeof request>;

export const SIGNING_REQUESTS: Kind<SigningRequest> = {
  kind: 'CertificateSigningRequest',
  group: 'certificates.k8s.io',
  resource: 'certificatesigningrequests',
  codec: request,
  versionVaries: true,
};
