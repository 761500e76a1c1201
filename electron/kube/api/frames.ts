import { LIMITS, OverLimit } from '../transport/limits.ts';

const NEWLINE = 10;
const LENGTH_BYTES = 4;

/** Cuts a watch's bytes into events: lines of JSON, or protobuf messages that each follow their length. */
export class Frames {
  readonly #lengthPrefixed: boolean;
  readonly #emit: (frame: Buffer) => void;
  #pieces: Buffer[] = [];
  #held = 0;
  /** Pieces are joined only when they can complete something, which keeps a slow drip linear. */
  #needed = LENGTH_BYTES;

  constructor(lengthPrefixed: boolean, emit: (frame: Buffer) => void) {
    this.#lengthPrefixed = lengthPrefixed;
    this.#emit = emit;
  }

  /** Whether the bytes so far end inside an event. */
  get unfinished(): boolean {
    return this.#held > 0;
  }

  push(chunk: Buffer): void {
    this.#pieces.push(chunk);
    this.#held += chunk.length;
    if (this.#lengthPrefixed ? this.#held >= this.#needed : chunk.includes(NEWLINE)) {
      const bytes = this.#pieces.length === 1 ? chunk : Buffer.concat(this.#pieces);
      const rest = bytes.subarray(this.#lengthPrefixed ? this.#takeMessages(bytes) : this.#takeLines(bytes));
      this.#pieces = rest.length > 0 ? [rest] : [];
      this.#held = rest.length;
    }
    if (Math.max(this.#held, this.#needed) > LIMITS.watchEventBytes)
      throw OverLimit.bytes('a watch event', LIMITS.watchEventBytes);
  }

  #takeLines(bytes: Buffer): number {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      // Some proxies keep a stream alive with blank lines.
      if (end - start > 1) this.#emit(bytes.subarray(start, end));
      start = end + 1;
    }
    return start;
  }

  #takeMessages(bytes: Buffer): number {
    for (let start = 0; ; start += this.#needed) {
      const left = bytes.length - start;
      this.#needed = LENGTH_BYTES + (left < LENGTH_BYTES ? 0 : bytes.readUInt32BE(start));
      if (left < this.#needed) return start;
      this.#emit(bytes.subarray(start + LENGTH_BYTES, start + this.#needed));
    }
  }
}
