import { oldest } from '../checks/engine/grace-timer.ts';
import type { StateMemory } from '../objects/observation.ts';

/** One context's `StateMemory`. What a judgement does not ask about is forgotten. */
export class JudgementMemory implements StateMemory {
  wasMonitoring = false;
  #known = new Map<string, number>();
  #asked = new Map<string, number>();

  earliest(key: string, since: number | undefined): number | undefined {
    const first = oldest([this.#asked.get(key), this.#known.get(key), since]);
    if (first !== undefined) this.#asked.set(key, first);
    return first;
  }

  /** No check runs without a connection, so what was known is then kept. */
  endJudgement(connected: boolean): void {
    if (connected) this.#known = this.#asked;
    this.#asked = new Map();
    this.wasMonitoring = connected;
  }
}
