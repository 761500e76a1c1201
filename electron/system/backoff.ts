/** A delay that doubles up to a cap, then stretched by up to as much again so that many clients spread out. */
export class Backoff {
  failures = 0;
  readonly #firstMs: number;
  readonly #capMs: number;

  constructor(firstMs: number, capMs: number) {
    this.#firstMs = firstMs;
    this.#capMs = capMs;
  }

  next(): number {
    return Math.min(this.#capMs, this.#firstMs * 2 ** this.failures++) * (1 + Math.random());
  }

  reset(): void {
    this.failures = 0;
  }
}
