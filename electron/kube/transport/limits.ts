import { MEGABYTE } from '../../system/text-file.ts';

/** Far above what real clusters send. Past one, only the context concerned is refused. */
export const LIMITS = {
  /** After decompression. A page past it is asked for again with fewer objects. */
  pageBytes: 64 * MEGABYTE,
  /** etcd stores objects of up to 1.5 MB, and JSON can triple that. */
  watchEventBytes: 16 * MEGABYTE,
  /** `/readyz`, `/version` and error responses. */
  smallResponseBytes: MEGABYTE,
  /** Certificate, key and token files. */
  credentialFileBytes: 4 * MEGABYTE,
  messageLength: 1000,
  objectsOfAKind: 200_000,
};

export class OverLimit extends Error {
  static bytes(what: string, most: number): OverLimit {
    return new OverLimit(`${what} is larger than the limit of ${most / MEGABYTE} MB`);
  }
}
