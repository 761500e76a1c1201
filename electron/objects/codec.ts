/**
 * Describes the fields kept of an object once, and reads them from JSON or protobuf. Whatever arrives, the result
 * has the declared type: a missing or mistyped field gets its empty value, so no check has to guard against it.
 */
import type { PbfReader } from 'pbf';
import { clipped } from '../../shared/wording.ts';
import { knownWord, sharedWord } from './shared-words.ts';

export interface Codec<T> {
  empty: T;
  fromJson(value: unknown): T;
  /** `earlier` is the field's value so far, because protobuf sends a list as repeats of one field. */
  fromProto(reader: PbfReader, earlier: T): T;
}

export type Decoded<C> = C extends Codec<infer T> ? T : never;

const LONGEST_TEXT = 2000;
const LENGTH_DELIMITED = 2;
/** Field 1 of a Time, which comes first. */
const SECONDS_TAG = 8;
/** The end of year 9999, which is all that RFC 3339 can write. */
const LATEST_TIME = 253_402_300_799_000;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The end of the length-delimited value at the reader's position. */
export function endOfValue(reader: PbfReader): number {
  const end = reader.readVarint() + reader.pos;
  if (end > reader.length) throw new Error('a protobuf value runs past the end of its message');
  return end;
}

function readText(reader: PbfReader): string {
  const end = endOfValue(reader);
  const start = reader.pos;
  reader.pos = end;
  return start === end ? '' : (reader.buf as Buffer).toString('utf8', start, end);
}

function textOf(value: unknown): string {
  // Hand-written YAML leaves `status: True` and names made of digits unquoted.
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'string' ? value : typeof value === 'number' ? String(value) : '';
}

/** A slice would keep the whole of the original alive. */
function bounded(value: string): string {
  return value.length > LONGEST_TEXT ? Buffer.from(clipped(value, LONGEST_TEXT)).toString() : value;
}

export function mapped<From, To>(codec: Codec<From>, convert: (value: From) => To): Codec<To> {
  return {
    empty: convert(codec.empty),
    fromJson: (value) => convert(codec.fromJson(value)),
    fromProto: (reader) => convert(codec.fromProto(reader, codec.empty)),
  };
}

export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return {
    empty: undefined,
    fromJson: (value) => (value === undefined || value === null ? undefined : codec.fromJson(value)),
    fromProto: (reader) => codec.fromProto(reader, codec.empty),
  };
}

/** Text of any length. */
export const wholeText: Codec<string> = { empty: '', fromJson: textOf, fromProto: readText };

export const text: Codec<string> = mapped(wholeText, bounded);

/** Text that thousands of objects repeat, held once. */
export const word: Codec<string> = {
  empty: '',
  fromJson: (value) => sharedWord(text.fromJson(value)),
  fromProto(reader) {
    const field = reader.pos;
    const end = endOfValue(reader);
    const known = knownWord(reader.buf, reader.pos, end);
    reader.pos = known === undefined ? field : end;
    return known ?? sharedWord(text.fromProto(reader, ''));
  },
};

export const flag: Codec<boolean> = {
  empty: false,
  fromJson: (value) => value === true,
  fromProto: (reader) => reader.readBoolean(),
};

export const integer: Codec<number> = {
  empty: 0,
  fromJson: (value) => (Number.isSafeInteger(value) ? (value as number) : 0),
  fromProto: (reader) => reader.readVarint(true),
};

function plausibleTime(ms: number): number | undefined {
  return ms > 0 && ms <= LATEST_TIME ? ms : undefined;
}

/** Milliseconds since 1970. */
export const time: Codec<number | undefined> = {
  empty: undefined,
  fromJson: (value) => (typeof value === 'string' ? plausibleTime(Date.parse(value)) : undefined),
  fromProto(reader) {
    const end = endOfValue(reader);
    const seconds = reader.pos < end && reader.readVarint() === SECONDS_TAG ? reader.readVarint(true) : 0;
    reader.pos = end;
    return plausibleTime(seconds * 1000);
  },
};

export function list<T>(item: Codec<T>, keep: (value: T) => boolean = () => true): Codec<readonly T[]> {
  const empty: readonly T[] = Object.freeze([]);
  return {
    empty,
    fromJson(value) {
      const kept = Array.isArray(value) ? value.map((entry) => item.fromJson(entry)).filter(keep) : empty;
      // `filter` leaves spare capacity, which adds up over thousands of objects.
      return kept.length > 0 ? kept.slice() : empty;
    },
    fromProto(reader, earlier) {
      const value = item.fromProto(reader, item.empty);
      if (!keep(value)) return earlier;
      // Copying keeps short lists free of spare capacity; long ones must stay linear.
      if (earlier.length < 16) return earlier.toSpliced(earlier.length, 0, value);
      (earlier as T[]).push(value);
      return earlier;
    },
  };
}

export type Labels = Readonly<Record<string, string>>;

/** Labels or annotations. The result inherits nothing, so any key can be looked up in it. */
export function labels(keep: (key: string) => boolean = () => true): Codec<Labels> {
  const entry = shape({ key: at('key:1', word), value: at('value:2', word) });
  const nothing = Object.freeze(Object.create(null) as object);
  const empty = Object.freeze(Object.create(nothing) as Labels);
  const withEntry = (earlier: Labels, key: string, value: string): Labels => {
    const result: Record<string, string> = earlier === empty ? (Object.create(nothing) as Labels) : earlier;
    result[key] = value;
    return result;
  };
  return {
    empty,
    fromJson(value) {
      let result = empty;
      if (!isRecord(value)) return result;
      for (const key of Object.keys(value)) {
        const given = value[key];
        if (keep(key))
          result = withEntry(result, key, word.fromJson(typeof given === 'boolean' ? String(given) : given));
      }
      return result;
    },
    fromProto(reader, earlier) {
      const { key, value } = entry.fromProto(reader, entry.empty);
      return keep(key) ? withEntry(earlier, key, value) : earlier;
    },
  };
}

export interface Field<T, Path extends string = string> {
  path: Path;
  jsonPath: string[];
  protoPath: number[];
  codec: Codec<T>;
}

/** A field by its path: `status:3.phase:1` gives each step's JSON name and, for protobuf kinds, its number. */
export function at<T, Path extends string>(path: Path, codec: Codec<T>): Field<T, Path> {
  const steps = path.split('.').map((step) => step.split(':'));
  return {
    path,
    jsonPath: steps.map(([name]) => name ?? ''),
    protoPath: steps.flatMap(([, number]) => (number === undefined ? [] : [Number(number)])),
    codec,
  };
}

type Fields = Record<string, Field<unknown>>;
type Shaped<F extends Fields> = { readonly [Name in keyof F]: Decoded<F[Name]['codec']> };

/** Indexed by field number: a kept value, or a message with kept values inside. */
type ProtoSteps = ({ name: string; codec: Codec<unknown> | undefined; inner: ProtoSteps } | undefined)[];

function protoSteps(fields: Fields): ProtoSteps {
  const root: ProtoSteps = [];
  for (const [name, { protoPath, codec }] of Object.entries(fields)) {
    let steps = root;
    protoPath.forEach((number, depth) => {
      steps = (steps[number] ??= { name, codec: depth === protoPath.length - 1 ? codec : undefined, inner: [] }).inner;
    });
  }
  return root;
}

function readFields(reader: PbfReader, steps: ProtoSteps, into: Record<string, unknown>): void {
  const end = endOfValue(reader);
  while (reader.pos < end) {
    const tag = reader.readVarint();
    const step = steps[tag >>> 3];
    if (step?.codec) into[step.name] = step.codec.fromProto(reader, into[step.name]);
    else if (step) readFields(reader, step.inner, into);
    else if ((tag & 7) === LENGTH_DELIMITED) reader.pos = endOfValue(reader);
    else reader.skip(tag);
  }
  if (reader.pos > end) throw new Error('a protobuf field runs past the end of its message');
}

/** A flat object made of fields from anywhere inside the original. */
export function shape<F extends Fields>(fields: F): Codec<Shaped<F>> {
  const entries = Object.entries(fields);
  const empty = Object.fromEntries(entries.map(([name, { codec }]) => [name, codec.empty]));
  const steps = protoSteps(fields);
  return {
    empty: empty as Shaped<F>,
    fromJson(value) {
      const result = { ...empty };
      for (const [name, { jsonPath, codec }] of entries) {
        let inner = value;
        for (const key of jsonPath) inner = isRecord(inner) ? inner[key] : undefined;
        result[name] = codec.fromJson(inner);
      }
      return result as Shaped<F>;
    },
    fromProto(reader) {
      const result = { ...empty };
      readFields(reader, steps, result);
      return result as Shaped<F>;
    },
  };
}

type JsonName<Step> = Step extends `${infer Name}:${string}` ? Name : Step;

/** `never` unless every step of the path is a field of the model. */
type PathIn<Model, Path> = Path extends `${infer Step}.${infer Rest}`
  ? JsonName<Step> extends keyof Model
    ? PathIn<NonNullable<Model[JsonName<Step>]>, Rest>
    : never
  : JsonName<Path> extends keyof Model
    ? unknown
    : never;

/** `shape` for one of client-node's models. A misspelt field would read as empty, so it does not compile. */
export function shapeOf<Model>(): <F extends Fields>(
  fields: F & { [Name in keyof F]: PathIn<Model, F[Name]['path']> },
) => Codec<Shaped<F>> {
  return shape;
}
