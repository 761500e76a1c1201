import pLimit from 'p-limit';
import { InputError } from '../../shared/input-error.ts';
import type { Overview } from '../../shared/window.ts';
import type { FleetSource } from '../fleet/fleet-source.ts';

/** Switches kubectl's current context, and back. */
export class ContextSwitch {
  readonly #fleet: Pick<FleetSource, 'state' | 'use'>;
  readonly #changed: () => void;
  readonly #oneAtATime = pLimit(1);
  #last: Overview['switched'];

  constructor(fleet: Pick<FleetSource, 'state' | 'use'>, changed: () => void) {
    this.#fleet = fleet;
    this.#changed = changed;
  }

  /** The last switch, while its target is still current and the earlier context still exists. */
  get undoable(): Overview['switched'] {
    const { clusters } = this.#fleet.state();
    const stillCurrent = clusters.some(({ context, current }) => current && context === this.#last?.to);
    return stillCurrent && clusters.some(({ context }) => context === this.#last?.from) ? this.#last : undefined;
  }

  use(context: string): Promise<void> {
    return this.#oneAtATime(async () => {
      const from = await this.#fleet.use(context);
      // The second click of a double click switches nothing, so the first can still be undone.
      if (from === context) return;
      this.#last = from === undefined ? undefined : { from, to: context };
      this.#changed();
    });
  }

  undo(): Promise<void> {
    return this.#oneAtATime(async () => {
      const { undoable } = this;
      if (!undoable) throw new InputError('There is no switch to undo.');
      await this.#fleet.use(undoable.from);
      this.#last = undefined;
      this.#changed();
    });
  }
}
