import * as z from 'zod/mini';
import { SNOOZE_LENGTHS } from '../../../shared/snooze.ts';
import type { Calls } from '../../../shared/ipc.ts';

const text = z.string().check(z.maxLength(10_000));
const nothing = z.undefined();
const ofCluster = z.object({ context: text });
const ofAny = z.object({ context: z.optional(text) });
const target = { context: text, finding: z.optional(text) };
const onOrOff = z.object({ enabled: z.boolean() });
// The settings' own schema judges the values, before anything is written.
const edit = z.object({ path: z.array(text).check(z.minLength(1), z.maxLength(8)), value: z.optional(z.unknown()) });

export const CALL_SCHEMAS: { [Name in keyof Calls]: z.ZodMiniType<Calls[Name]['payload']> } = {
  open: nothing,
  show: ofAny,
  warningEvents: z.object({ context: text, finding: text }),
  presentState: ofCluster,
  useContext: ofCluster,
  undoSwitch: nothing,
  recheck: ofAny,
  setMonitored: z.object({ context: text, monitored: z.boolean() }),
  connect: z.object({ group: text }),
  snooze: z.object({ ...target, length: z.enum(SNOOZE_LENGTHS) }),
  unsnooze: z.object(target),
  pauseNotifications: z.object({ paused: z.boolean() }),
  testNotification: nothing,
  editSettings: z.object({ edits: z.array(edit).check(z.maxLength(10_000)) }),
  revealSettingsFile: nothing,
  chooseKubeconfig: z.object({ folder: z.boolean() }),
  setLaunchAtLogin: onOrOff,
  setDemo: onOrOff,
  copyText: z.object({ text: z.string().check(z.maxLength(4_000_000)) }),
  copyReport: ofCluster,
  copyDiagnostics: nothing,
  closeWindow: nothing,
  quit: nothing,
};
