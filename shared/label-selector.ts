/** Kubernetes's label-selector syntax: `app=web,tier in (a, b),!canary,rank>3`. */
import { InputError } from './input-error.ts';

type Labels = Readonly<Record<string, string>>;
type Matcher = (labels: Labels) => boolean;

const NAME = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const PREFIX = /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;
const LONGEST_PREFIX = 253;
const SYMBOL = /^[=!<>(),]/;
const TOKEN = /==|!=|[=!<>(),]|[^\s=!<>(),]+/g;

export const isLabelValue = (value: string): boolean => NAME.test(value);

function key(token: string | undefined): string {
  if (token === undefined) throw new InputError('a label name is missing at the end');
  const [name = '', prefix, ...rest] = token.split('/').reverse();
  const prefixFits = prefix === undefined || (prefix.length <= LONGEST_PREFIX && PREFIX.test(prefix));
  if (rest.length > 0 || !prefixFits || !NAME.test(name)) throw new InputError(`"${token}" is not a label name`);
  return token;
}

/** Takes the next token if it is a value. The empty value is written as nothing at all. */
function takeValue(tokens: string[]): string {
  if (SYMBOL.test(tokens.at(-1) ?? ',')) return '';
  const value = tokens.pop() ?? '';
  if (!isLabelValue(value)) throw new InputError(`"${value}" is not a label value`);
  return value;
}

function takeSet(tokens: string[]): string[] {
  if (tokens.pop() !== '(') throw new InputError('"in" and "notin" need a list in brackets');
  const values: string[] = [];
  for (;;) {
    values.push(takeValue(tokens));
    const separator = tokens.pop();
    if (separator === ')') return values;
    if (separator !== ',') throw new InputError('a list of values needs commas and a closing bracket');
  }
}

function takeRequirement(tokens: string[]): Matcher {
  const negated = tokens.at(-1) === '!';
  if (negated) tokens.pop();
  const name = key(tokens.pop());
  if (negated || (tokens.at(-1) ?? ',') === ',') return (labels) => Object.hasOwn(labels, name) !== negated;

  const operator = tokens.pop() ?? '';
  if (operator === '>' || operator === '<') {
    const bound = takeValue(tokens);
    if (!/^\d+$/.test(bound)) throw new InputError(`"${operator}" needs a whole number`);
    const sign = operator === '>' ? 1 : -1;
    return (labels) => /^\d+$/.test(labels[name] ?? '') && Math.sign(Number(labels[name]) - Number(bound)) === sign;
  }
  const isSet = operator === 'in' || operator === 'notin';
  if (!isSet && !['=', '==', '!='].includes(operator)) throw new InputError(`"${operator}" is not an operator`);
  const values: (string | undefined)[] = isSet ? takeSet(tokens) : [takeValue(tokens)];
  const wanted = operator !== '!=' && operator !== 'notin';
  return (labels) => values.includes(labels[name]) === wanted;
}

/** Throws an `InputError` that names the mistake. The empty selector matches everything. */
export function parseSelector(selector: string): Matcher {
  const tokens = [...(selector.match(TOKEN) ?? [])].reverse();
  const requirements = tokens.length > 0 ? [takeRequirement(tokens)] : [];
  for (let next = tokens.pop(); next !== undefined; next = tokens.pop()) {
    if (next !== ',') throw new InputError(`expected a comma before "${next}"`);
    requirements.push(takeRequirement(tokens));
  }
  return (labels) => requirements.every((matches) => matches(labels));
}
