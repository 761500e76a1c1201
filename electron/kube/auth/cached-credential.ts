import type { Clock } from '../../system/clock.ts';
import type { Credential } from '../transport/credential-files.ts';

export interface CachedCredential {
  credential: Credential;
  isFresh: () => boolean;
}

/**
 * Fresh until either clock says that `ms` have passed. The monotonic clock may miss a night of sleep, and the wall
 * clock may be set back. One that is set forward only makes the credential be fetched once more.
 */
export function cacheFor(ms: number, credential: Credential, clock: Clock): CachedCredential {
  const [end, wallEnd] = [clock.now() + ms, clock.wallTime() + ms];
  return { credential, isFresh: () => clock.now() < end && clock.wallTime() < wallEnd };
}
