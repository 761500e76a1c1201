import path from 'node:path';
import * as z from 'zod/mini';
import { mastheadPaths } from '../system/paths.ts';
import { StoredRecord } from '../system/stored-record.ts';
import type { Locations } from './locations.ts';
import { switchContext } from './switch.ts';

const schema = z.object({ version: z.literal(1), contexts: z.array(z.string()) });

type Report = (problem: string) => void;

/** The app and the CLI share this file, so `masthead use -` also undoes a switch made from the menu. */
function lastSwitch(report: Report): StoredRecord<z.infer<typeof schema>> {
  return new StoredRecord(
    path.join(mastheadPaths().data, 'last-switch.json'),
    schema,
    { version: 1, contexts: [] },
    report,
  );
}

export async function switchAndRemember(locations: Locations, id: string, report: Report): Promise<string | undefined> {
  const previous = await switchContext(locations, id);
  if (previous !== undefined && previous !== id) lastSwitch(report).save({ version: 1, contexts: [id, previous] });
  return previous;
}

/** If kubectl has switched since, going back means the context that Masthead last chose. */
export function contextToGoBackTo(current: string, report: Report): string | undefined {
  return lastSwitch(report).value.contexts.find((context) => context !== current);
}
