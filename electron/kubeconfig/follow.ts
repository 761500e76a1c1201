import { isDeepStrictEqual } from 'node:util';
import type { Locations } from './locations.ts';
import { KubeconfigReader, type Kubeconfig } from './reader.ts';
import { watchPaths } from '../system/file-watch.ts';

/** Reads the kubeconfig now, and again whenever one of its files changes. */
export class KubeconfigFeed {
  readonly #reader = new KubeconfigReader();
  readonly #locations: () => Locations;
  readonly #deliver: (kubeconfig: Kubeconfig) => void;
  #watched: { paths: string[]; stop: () => void } | undefined;
  #turn: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(locations: () => Locations, deliver: (kubeconfig: Kubeconfig) => void) {
    this.#locations = locations;
    this.#deliver = deliver;
  }

  reload(): Promise<void> {
    const done = this.#turn.then(() => this.#read());
    this.#turn = done.catch(() => undefined);
    return done;
  }

  close(): void {
    this.#closed = true;
    this.#watched?.stop();
  }

  async #read(): Promise<void> {
    const kubeconfig = await this.#reader.read(this.#locations());
    if (this.#closed) return;
    this.#deliver(kubeconfig);
    const { paths } = kubeconfig;
    if (isDeepStrictEqual(paths, this.#watched?.paths)) return;
    this.#watched?.stop();
    this.#watched = { paths, stop: watchPaths(paths, () => void this.reload()) };
    // A change between that read and the start of the watch would go unseen.
    await this.#read();
  }
}
