/** Kubernetes's protobuf envelopes, around objects that the kinds' codecs read. */
import { PbfReader } from 'pbf';
import {
  at,
  endOfValue,
  integer,
  list,
  shape,
  text,
  wholeText,
  type Codec,
  type Decoded,
} from '../../objects/codec.ts';

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';
const MAGIC = Buffer.from('k8s\0');

/** Reads a value later, from where it lies: its offset in the message. */
const position: Codec<number> = {
  empty: -1,
  fromJson: () => -1,
  fromProto(reader) {
    const start = reader.pos;
    reader.pos = endOfValue(reader);
    return start;
  },
};

export const listMeta = shape({
  version: at('metadata:1.resourceVersion:2', wholeText),
  next: at('metadata:1.continue:3', wholeText),
});
export const objectVersion = shape({ version: at('metadata:1.resourceVersion:6', wholeText) });
export const status = shape({ message: at('message:3', text), code: at('code:6', integer) });

const listItems = shape({ positions: at('items:2', list(position)) });
const eventObject = shape({ raw: at('raw:1', position) });

/** An object that has not been decoded yet; each codec takes what it wants of it. */
export type Undecoded = <T>(codec: Codec<T>) => T;

function undecoded(reader: PbfReader, start: number): Undecoded {
  return (codec) => {
    reader.pos = start;
    return codec.fromProto(reader, codec.empty);
  };
}

/** The outermost message has no length before it, so its fields are found by walking. */
function fieldPosition(reader: PbfReader, from: number, wanted: number): number {
  for (reader.pos = from; reader.pos < reader.length;) {
    const tag = reader.readVarint();
    if (tag >>> 3 === wanted) return reader.pos;
    reader.skip(tag);
  }
  throw new Error('a protobuf message is incomplete');
}

export function isProtobuf(bytes: Buffer): boolean {
  return bytes.subarray(0, MAGIC.length).equals(MAGIC);
}

function unwrap(bytes: Buffer): { reader: PbfReader; object: Undecoded } {
  if (!isProtobuf(bytes)) throw new Error('a protobuf message is not from Kubernetes');
  const reader = new PbfReader(bytes);
  return { reader, object: undecoded(reader, fieldPosition(reader, MAGIC.length, 2)) };
}

export function protobufStatus(bytes: Buffer): Decoded<typeof status> {
  return unwrap(bytes).object(status);
}

export function protobufList(bytes: Buffer): { whole: Undecoded; items: Undecoded[] } {
  const { reader, object } = unwrap(bytes);
  return { whole: object, items: object(listItems).positions.map((start) => undecoded(reader, start)) };
}

export function protobufEvent(frame: Buffer): { type: string; object: Undecoded } {
  const reader = new PbfReader(frame);
  const type = undecoded(reader, fieldPosition(reader, 0, 1))(wholeText);
  const { raw } = undecoded(reader, fieldPosition(reader, 0, 2))(eventObject);
  if (raw < 0) throw new Error('a watch event has no object');
  reader.pos = raw;
  const end = endOfValue(reader);
  return { type, object: unwrap(frame.subarray(reader.pos, end)).object };
}
