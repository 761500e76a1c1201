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
const namespace = text.check(z.regex(/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/, { error: 'is not a valid namespace name' }));
const namespacePattern = text.check(
  z.regex(/^[a-z\d*]([a-z\d*-]{0,61}[a-z\d*])?$/, {
    error: 'is not a valid namespace name, or a pattern such as "shop-*"',
  }),
);
const customResource = text.check(
  z.regex(/^[a-z][a-z\d-]*(\.[a-z\d][a-z\d-]*)+$/, {
    error: 'must be a plural resource name and its API group, such as clusters.postgresql.cnpg.io',
  }),
);
const listOf = <T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> =>
  z.array(item, { error: 'must be a list, such as [a, b]' });
const NOT_A_SECTION = 'must be a mapping of "name: value" lines';

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const unknown = `is not a setting. The settings allowed here are ${Object.keys(shape).join(', ')}`;
  return z.strictObject(shape, { error: ({ code }) => (code === 'unrecognized_keys' ? unknown : NOT_A_SECTION) });
}

/** Not `z.record`, which drops the key `__proto__`. A context or a node group may have any name. */
function byName<T>(value: z.ZodMiniType<T>): z.ZodMiniType<Record<string, T>> {
  const isMapping = (given: unknown): given is object =>
    typeof given === 'object' && given !== null && !Array.isArray(given);
  return z.pipe(
    z.pipe(
      z.transform((given: unknown) => (isMapping(given) ? new Map(Object.entries(given)) : given)),
      z.map(z.string(), value, { error: NOT_A_SECTION }),
    ),
    z.transform((entries) => Object.fromEntries(entries)),
  );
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
  groups: optional(byName(count)),
  apps: optional(listOf(text)),
  pods: optional(listOf(section({ namespace, selector }))),
  resources: optional(
    listOf(section({ kind: customResource, namespace: optional(namespace), condition: optional(text) })),
  ),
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
  namespaces: orElse(listOf(namespacePattern), []),
  expect: orElse(expectations, {}),
  machines: optional(section({ context: optional(text), namespace })),
});

const { intervalSeconds, notifications } = DEFAULT_SETTINGS;

const notificationSettings = section({
  enabled: toggle(notifications.enabled),
  confirmSeconds: orElse(whole(0, LONGEST_WAIT_SECONDS), notifications.confirmSeconds),
  recoverSeconds: orElse(whole(0, LONGEST_WAIT_SECONDS), notifications.recoverSeconds),
});

const file = orElse(
  section({
    version: optional(z.literal('1', { error: 'must be 1. A higher version needs a newer Masthead' })),
    kubeconfigs: orElse(listOf(text), []),
    intervalSeconds: orElse(whole(1, LONGEST_WAIT_SECONDS), intervalSeconds),
    notifications: orElse(notificationSettings, {}),
    shortcut: optional(text),
    contexts: orElse(byName(orElse(context, {})), {}),
  }),
  {},
);

/** The version describes the file, and is no setting. */
export const settingsSchema: z.ZodMiniType<Settings> = z.pipe(
  file,
  z.transform(({ kubeconfigs, intervalSeconds, notifications, shortcut, contexts }) => ({
    kubeconfigs,
    intervalSeconds,
    notifications,
    contexts,
    ...(shortcut !== undefined && { shortcut }),
  })),
);
