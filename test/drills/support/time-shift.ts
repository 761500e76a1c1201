/** Graces run on the API server's clock, so to shorten them both that and the engine's clock are moved ahead. */
import type { Channel, Receiver } from '../../../electron/kube/transport/channel.ts';
import type { Transport } from '../../../electron/kube/transport/network.ts';
import { systemClock, type Clock } from '../../../electron/system/clock.ts';

/** Its timers keep to real time, or a skip would time out every request that is under way. */
export class ShiftedClock implements Clock {
  /** How far the wall time is ahead of the real one. */
  aheadMs = 0;
  #skippedMs = 0;

  now = () => systemClock.now() + this.#skippedMs;
  wallTime = () => systemClock.wallTime() + this.aheadMs;
  after = systemClock.after;

  skip(ms: number) {
    this.#skippedMs += ms;
    this.aheadMs += ms;
  }

  /** The monotonic time never goes back. */
  returnToRealTime() {
    this.aheadMs = 0;
  }
}

const later = (time: string, ms: number) => new Date(Date.parse(time) + ms);

/** Leases are compared with the server's clock, and would all look expired if they stayed behind. */
export function withLeasesShifted(json: string, ms: number) {
  return json.replace(/(?<="renewTime": ?")[^"]+/g, (time) => later(time, ms).toISOString());
}

function shiftedReceiver(receiver: Receiver, clock: ShiftedClock, hasLeases: boolean): Receiver {
  const chunks: Buffer[] = [];
  let aheadMs = 0;
  return {
    ...receiver,
    head(status, headers) {
      aheadMs = clock.aheadMs;
      receiver.head(status, { ...headers, date: later(headers.date!, aheadMs).toUTCString() });
    },
    data: (chunk) => (hasLeases ? chunks.push(chunk) : receiver.data(chunk)),
    end() {
      if (hasLeases) receiver.data(Buffer.from(withLeasesShifted(Buffer.concat(chunks).toString(), aheadMs)));
      receiver.end();
    },
  };
}

/** Makes the server's time follow `clock`, and notes each path in `requests`. */
export function shiftedTransport(real: Transport, clock: ShiftedClock, requests: string[]): Transport {
  const shifted = (channel: Channel): Channel => ({
    ...channel,
    get(path, headers, receiver) {
      requests.push(path);
      const hasLeases = /\/leases\b/.test(path);
      const sent = hasLeases ? { ...headers, 'accept-encoding': 'identity' } : headers;
      return channel.get(path, sent, shiftedReceiver(receiver, clock, hasLeases));
    },
  });
  return {
    get lookup() {
      return real.lookup;
    },
    reach: real.reach,
    open: (...given) => real.open(...given).then(shifted),
  };
}
