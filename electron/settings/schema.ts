import * as z from 'zod/mini';
import { parseSelector } from '../../shared/label-selector.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings.ts';
import { messageOf } from '../../shared/wording.ts';
import { CHECK_IDS } from '../checks/check-list.ts';

const LONGEST_WAIT_SECONDS = 3600;

/** A key with nothing after it, as left by commenting out its lines, means the default. */
function orElse<T>(schema: z.ZodMiniType<T>, fallback: unknown): z.ZodMiniType<T> {
  return z.pipe(
    z.transform((value: unknown) => value ?? fallback),
    schema,
  );
}

function optional<T>(schema: z.ZodMiniType<T>): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  return z.optional(orElse(z.optional(schema), undefined));
}

/** The file is read with every value as text, so that `alias: 1.10` and `namespaces: [007]` stay as typed. */
function fromText<T>(read: (text: string) => unknown, schema: z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.pipe(
    z.transform((value: unknown) => (typeof value === 'string' ? read(value.trim()) : value)),
    schema,
  );
}

function whole(least: number, most: number): z.ZodMiniType<number> {
  const error = `must be a whole number from ${least} to ${most}`;
  const read = (text: string): unknown => (/^\+?\d+(\.0*)?$/.test(text) ? Number(text) : text);
  return fromText(read, z.int({ error }).check(z.gte(least, { error }), z.lte(most, { error })));
}

const yesOrNo = z.stringbool({ truthy: ['true', 'yes', 'on'], falsy: ['false', 'no', 'off'] });
const toggle = (fallback: boolean): z.ZodMiniType<boolean> =>
  orElse(
    fromText((text) => yesOrNo.safeParse(text).data ?? text, z.boolean({ error: 'must be true or false' })),
    fallback,
  );

const text = z.string({ error: 'must be text' }).check(z.trim(), z.minLength(1, { error: 'must not be empty' }));
const namespace = text.check(z.regex(/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/, { error: 'is not the name of a namespace' }));
const listOf = <T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> =>
  z.array(item, { error: 'must be a list, such as [a, b]' });
const NOT_A_SECTION = 'must hold "name: value" lines';

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const unknown = `is not a setting; those here are ${Object.keys(shape).join(', ')}`;
  return z.strictObject(shape, { error: ({ code }) => (code === 'unrecognized_keys' ? unknown : NOT_A_SECTION) });
}

const selector = text.check((context) => {
  try {
    parseSelector(context.value);
  } catch (error) {
    context.issues.push({
      code: 'custom',
      input: context.value,
      message: `is not a label selector: ${messageOf(error)}`,
    });
  }
});

const count = whole(0, 100_000);

const expectations = section({
  nodes: optional(listOf(text)),
  controlPlane: optional(z.union([count, listOf(text)], { error: 'must be a count, or a list of names or addresses' })),
  groups: optional(z.record(z.string(), count, { error: NOT_A_SECTION })),
  apps: optional(listOf(text)),
  pods: optional(listOf(section({ namespace, selector }))),
});

const context = section({
  monitor: orElse(
    fromText(
      (word) => word.toLowerCase(),
      z.enum(['full', 'reachability', 'off'], { error: 'must be full, reachability or off' }),
    ),
    'full',
  ),
  alias: optional(text),
  pinned: toggle(false),
  production: toggle(false),
  quiet: toggle(false),
  ignore: orElse(listOf(z.enum(CHECK_IDS, { error: `must be one of ${CHECK_IDS.join(', ')}` })), []),
  namespaces: orElse(listOf(namespace), []),
  expect: orElse(expectations, {}),
  machines: optional(section({ context: optional(text), namespace })),
});

const { intervalSeconds, notifications } = DEFAULT_SETTINGS;

const notificationSettings = section({
  enabled: toggle(notifications.enabled),
  confirmSeconds: orElse(whole(0, LONGEST_WAIT_SECONDS), notifications.confirmSeconds),
  recoverSeconds: orElse(whole(0, LONGEST_WAIT_SECONDS), notifications.recoverSeconds),
});

export const settingsSchema: z.ZodMiniType<Settings> = orElse(
  section({
    version: optional(z.literal('1', { error: 'must be 1; a higher one needs a newer Masthead' })),
    kubeconfigs: orElse(listOf(text), []),
    intervalSeconds: orElse(whole(1, LONGEST_WAIT_SECONDS), intervalSeconds),
    notifications: orElse(notificationSettings, {}),
    shortcut: optional(text),
    contexts: orElse(z.record(z.string(), orElse(context, {}), { error: NOT_A_SECTION }), {}),
  }),
  {},
);
