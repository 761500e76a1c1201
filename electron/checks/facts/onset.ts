import type { CheckContext } from '../engine/check-context.ts';

/** When a state began, if the monitor saw it begin. Nothing for a dump, a single verdict, or what was found on connecting. */
export function observedOnset({ memory, now }: CheckContext, key: string): number | undefined {
  const since = memory?.earliest(key, memory.wasMonitoring ? now : -Infinity);
  return since === -Infinity ? undefined : since;
}
