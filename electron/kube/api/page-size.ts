import { SECOND } from '../../../shared/time.ts';

/** As kubectl asks for. */
export const USUAL_PAGE_SIZE = 500;
/** This many of the largest objects still fit within the limit on a page's bytes. */
const SMALLEST = 16;
/** Pages come one after another, so fewer are faster, above all from a distant server. Larger ones take more memory. */
const LARGEST = 2000;
const DISTANT_MS = 50;
/** Far below the 60 s after which the API server cuts a response off, and short enough not to hold up a poll. */
const TARGET_MS = 3 * SECOND;
const SHRINK_FACTOR = 4;
const GROWTH_AFTER_FAILURE = 1.25;

/** How many objects of one query to ask for at a time. It outlives a list, so a retry does not repeat a failed size. */
export class PageSize {
  limit = USUAL_PAGE_SIZE;
  readonly #oneOff: boolean;
  #failed = false;

  /** A process that exits after one check has no use for the memory that small pages save. */
  constructor(oneOff: boolean) {
    this.#oneOff = oneOff;
  }

  /** The first page has to arrive before anything is known about today's network. */
  startList(): void {
    this.limit = Math.min(this.limit, USUAL_PAGE_SIZE);
  }

  /** After a page that was not the last. */
  arrived(transferMs: number, decodedInSlices: boolean, roundTripMs: number): void {
    const mayBeLarge = decodedInSlices && (this.#oneOff || roundTripMs > DISTANT_MS);
    const growth = Math.min(TARGET_MS / transferMs, this.#failed ? GROWTH_AFTER_FAILURE : Infinity);
    this.limit = Math.max(SMALLEST, Math.min(Math.floor(this.limit * growth), mayBeLarge ? LARGEST : USUAL_PAGE_SIZE));
  }

  /** False if it cannot be any smaller. */
  shrink(toSmallest: boolean): boolean {
    const before = this.limit;
    this.limit = toSmallest ? SMALLEST : Math.max(SMALLEST, Math.floor(before / SHRINK_FACTOR));
    this.#failed = true;
    return this.limit < before;
  }
}
