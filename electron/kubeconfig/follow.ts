import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { systemClock, type Clock, type Timer } from '../system/clock.ts';
import { watchPaths } from '../system/file-watch.ts';
import type { Locations } from './locations.ts';
import { KubeconfigReader, type Kubeconfig } from './reader.ts';

/** Reads the kubeconfig now, and again whenever one of its files changes. */
export class KubeconfigFeed {
  readonly #reader: KubeconfigReader;
  readonly #locations: () => Locations;
  readonly #deliver: (kubeconfig: Kubeconfig) => void;
  readonly #clock: Clock;
  /** So that an older read is never delivered after a newer one. */
  readonly #oneAtATime = pLimit(1);
  #watched: { paths: string[]; stop: () => void } | undefined;
  #expiry: Timer | undefined;
  #closed = false;

  constructor(locations: () => Locations, deliver: (kubeconfig: Kubeconfig) => void, clock: Clock = systemClock) {
    this.#reader = new KubeconfigReader(clock);
    this.#locations = locations;
    this.#deliver = deliver;
    this.#clock = clock;
  }

  reload(): Promise<void> {
    return this.#oneAtATime(() => this.#read());
  }

  close(): void {
    this.#closed = true;
    this.#watched?.stop();
    this.#expiry?.cancel();
  }

  async #read(): Promise<void> {
    const kubeconfig = await this.#reader.read(this.#locations());
    if (this.#closed) return;
    const { paths } = kubeconfig;
    const reload = (): void => void this.reload();
    // A file that stays missing causes no further event.
    const expiresAt = this.#reader.nextExpiry();
    this.#expiry?.cancel();
    this.#expiry = expiresAt === undefined ? undefined : this.#clock.after(expiresAt - this.#clock.now(), reload);
    const watchingAlready = isDeepStrictEqual(paths, this.#watched?.paths);
    if (!watchingAlready) {
      this.#watched?.stop();
      this.#watched = { paths, stop: watchPaths(paths, reload) };
    }
    this.#deliver(kubeconfig);
    // A change between that read and the start of the watch would be missed.
    if (!watchingAlready) await this.#read();
  }
}
