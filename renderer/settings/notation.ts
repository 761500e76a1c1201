/** How each kind of setting is written in a text field. The settings file's own rules check the values too. */
import { InputError } from '../../shared/input-error.ts';
import type { Expectations } from '../../shared/settings.ts';

export interface Notation<T> {
  write: (value: T) => string;
  /** Is never given blank text, which removes the setting. Throws an `InputError` for text that it might misread. */
  read: (text: string) => unknown;
}

const NAME = /^[a-z\d]([\w.-]*[a-z\d])?$/i;
/** Valid as a name, but meant as a count. */
const COUNT = /^(\d+(x|-?nodes?)?|no|none|zero|one|two|three|four|five|six|seven|eight|nine|ten)$/i;
const IPV4 = /^((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)$/;

export const isAddress = (entry: string): boolean =>
  IPV4.test(entry) || (/^[\da-f:.]+$/i.test(entry) && URL.canParse(`http://[${entry}]`));

function entries(text: string, separator: RegExp = /[\s,]/): string[] {
  const found = text
    .split(separator)
    .map((entry) => entry.trim())
    .filter(Boolean);
  if (found.length === 0) throw new InputError('The list has no entries. To remove the setting, empty the field.');
  return found;
}

function listOf(mistake: (entry: string) => string | undefined): Notation<readonly string[]> {
  return {
    write: (list) => list.join(', '),
    read: (text) =>
      entries(text).map((entry) => {
        const problem = entry === 'and' ? 'would be read as a name. Separate the names with commas' : mistake(entry);
        if (problem) throw new InputError(`“${entry}” ${problem}.`);
        return entry;
      }),
  };
}

function nodeList(countAdvice: string): Notation<readonly string[]> {
  return listOf((entry) => {
    if (COUNT.test(entry)) return `would be read as a node’s name. ${countAdvice}`;
    const isName = NAME.test(entry) && !/^[\d.-]+$/.test(entry);
    return isName || isAddress(entry) ? undefined : 'is not a node name or an IP address';
  });
}

export const TEXT: Notation<string | number> = { write: String, read: (text) => text.replace(/\s*\n\s*/g, ' ') };

export const NAMESPACES = listOf(() => undefined);

export const APPS = listOf((entry) => (NAME.test(entry) ? undefined : 'is not a label value, such as kube-dns'));

export const NODES = nodeList('List the nodes by name or IP address');

const CONTROL_PLANE_NODES = nodeList('For a count, enter only digits, such as 3');

export const CONTROL_PLANE: Notation<number | readonly string[]> = {
  write: (value) => (typeof value === 'number' ? String(value) : CONTROL_PLANE_NODES.write(value)),
  read: (text) => (/^[-+]?\d+$/.test(text) ? Number(text) : CONTROL_PLANE_NODES.read(text)),
};

export const GROUP_SIZES: Notation<Record<string, number>> = {
  write: (groups) =>
    Object.entries(groups)
      .map(([name, size]) => `${name}: ${size}`)
      .join(', '),
  read(text) {
    const sizes = new Map<string, number>();
    for (const entry of entries(text.replace(/ *[:=] */g, ':'))) {
      const [, name = '', size] = /^(.*):(\d+)$/.exec(entry) ?? [];
      if (!NAME.test(name)) throw new InputError(`“${entry}” needs a name and a size, such as workers: 3`);
      if (sizes.has(name)) throw new InputError(`The group “${name}” is listed twice.`);
      sizes.set(name, Number(size));
    }
    return Object.fromEntries(sizes);
  },
};

export const POD_SELECTORS: Notation<NonNullable<Expectations['pods']>> = {
  write: (pods) => pods.map(({ namespace, selector }) => `${namespace}: ${selector}`).join('\n'),
  read: (text) =>
    entries(text, /\n/).map((line) => {
      const [, namespace, selector] = /^([^\s:]+)\s*:\s*(.+)$/.exec(line) ?? [];
      if (!namespace) throw new InputError(`“${line}” needs a namespace and a selector, such as ingress: app=nginx`);
      return { namespace, selector };
    }),
};

export const RESOURCES: Notation<NonNullable<Expectations['resources']>> = {
  write: (resources) =>
    resources
      .map(
        ({ kind, namespace, condition }) =>
          `${kind}${namespace ? ` in ${namespace}` : ''}${condition ? `: ${condition}` : ''}`,
      )
      .join('\n'),
  read: (text) =>
    entries(text, /\n/).map((line) => {
      const [, kind, namespace, condition] =
        /^([^\s:,]+)(?:\s+in\s+([^\s:]+))?(?:\s*:\s*([^\s=,]+))?$/.exec(line) ?? [];
      if (!kind) throw new InputError(`“${line}” should look like clusters.postgresql.cnpg.io in db: Ready`);
      return { kind, ...(namespace && { namespace }), ...(condition && { condition }) };
    }),
};

/** Beside its field a setting needs no path, only the place in a list. */
export function besideField(message: string, path: readonly string[]): string {
  const [before = '', after] = message.split(`: ${path.join('.')}`);
  if (after === undefined) return message;
  const entry = /^\.(\d+)(?:\.(\w+))? (.*)$/s.exec(after);
  if (entry)
    return `${before}: ${entry[2] ? `the ${entry[2]} in ` : ''}entry ${Number(entry[1]) + 1} ${entry[3] ?? ''}`;
  return `${before}: ${after.startsWith('.') ? after.slice(1) : `this${after}`}`;
}
