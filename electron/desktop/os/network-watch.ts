import os from 'node:os';
import { SECOND } from '../../../shared/time.ts';
import { networksOf } from '../../system/networks.ts';

/** No system tells the main process of a new network. Listing the interfaces takes well under a millisecond. */
const LOOK_MS = 10 * SECOND;

export class NetworkWatch {
  #networks = networksOf(os.networkInterfaces());

  constructor(changed: () => void) {
    setInterval(() => {
      const before = this.#networks;
      this.#networks = networksOf(os.networkInterfaces());
      if (this.#networks !== before) changed();
    }, LOOK_MS).unref();
  }

  get offline(): boolean {
    return this.#networks === '';
  }
}
