import os from 'node:os';
import { SECOND } from '../../shared/time.ts';
import { networksOf } from './networks.ts';

/** No system tells the main process of a new network. Listing the interfaces takes well under a millisecond. */
const POLL_MS = 10 * SECOND;

export class NetworkWatch {
  #networks = networksOf(os.networkInterfaces());

  constructor(changed: () => void) {
    setInterval(() => {
      const before = this.#networks;
      this.#networks = networksOf(os.networkInterfaces());
      if (this.#networks !== before) changed();
    }, POLL_MS).unref();
  }

  get hasNetwork(): boolean {
    return this.#networks !== '';
  }
}
