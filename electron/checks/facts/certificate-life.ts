import { DAY } from '../../../shared/time.ts';
import type { Validity } from '../../objects/observation.ts';

const WARNING_TIME = 14 * DAY;

/** When too little of a certificate's life is left. One that is renewed every day is always within 14 days of its end. */
export function warningStart({ from, to }: Validity): number {
  return to - Math.min(WARNING_TIME, (to - from) / 10);
}
