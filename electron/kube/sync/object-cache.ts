import { isDeepStrictEqual } from 'node:util';
import { shape, type Codec } from '../../objects/codec.ts';
import type { Named } from '../../objects/kind.ts';
import { metadata } from '../../objects/metadata.ts';
import { checkCount, keyOf, type Page } from '../api/list.ts';
import type { WatchEvent } from '../api/watch.ts';

const metadataOnly = shape(metadata);

/** The objects of one query, as lists and watch events have left them. */
export class ObjectCache {
  readonly #codec: Codec<Named>;
  readonly #changed: () => void;
  #byKey = new Map<string, Named>();
  #array: readonly Named[] | undefined;

  constructor(codec: Codec<Named>, changed: () => void) {
    this.#codec = codec;
    this.#changed = changed;
  }

  /** The same array until something changes. */
  get objects(): readonly Named[] {
    return (this.#array ??= [...this.#byKey.values()]);
  }

  /** Whether a page of one object could be from the cluster that these objects are from. */
  recognises({ items: [item] }: Page): boolean {
    if (!item) return this.#byKey.size === 0;
    const first = item(metadataOnly);
    const known = this.#byKey.get(keyOf(first));
    return known !== undefined && known.createdAt === first.createdAt;
  }

  replace(objects: Map<string, Named>): void {
    this.#byKey = objects;
    this.#touch();
  }

  apply({ type, object }: WatchEvent): void {
    if (type === 'BOOKMARK') return;
    const decoded = object(this.#codec);
    const key = keyOf(decoded);
    if (type === 'DELETED') {
      if (this.#byKey.delete(key)) this.#touch();
    } else if (!isDeepStrictEqual(this.#byKey.get(key), decoded)) {
      checkCount(this.#byKey.size);
      this.#byKey.set(key, decoded);
      this.#touch();
    }
  }

  #touch(): void {
    this.#array = undefined;
    this.#changed();
  }
}
