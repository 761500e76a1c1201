import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Frames } from '../../electron/kube/api/frames.ts';

function framed(message: string, lengthPrefixed: boolean) {
  const [bytes, length] = [Buffer.from(message), Buffer.alloc(4)];
  length.writeUInt32BE(bytes.length);
  return Buffer.concat(lengthPrefixed ? [length, bytes] : [bytes, Buffer.from('\n')]);
}

test('however the bytes are split, the same events come out', () => {
  const message = fc.string({ unit: 'grapheme' }).map((text) => JSON.stringify(text));
  fc.assert(
    fc.property(
      fc.boolean(),
      fc.array(message, { minLength: 1 }),
      fc.array(fc.nat()),
      (lengthPrefixed, messages, cuts) => {
        const bytes = Buffer.concat(messages.map((text) => framed(text, lengthPrefixed)));
        const found: string[] = [];
        const frames = new Frames(lengthPrefixed, (frame) => found.push(frame.toString()));
        const ends = [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length - 1];
        ends.forEach((end, index) => frames.push(bytes.subarray(ends[index - 1] ?? 0, end)));
        expect([found, frames.unfinished]).toEqual([messages.slice(0, -1), true]);
        frames.push(bytes.subarray(-1));
        expect([found, frames.unfinished]).toEqual([messages, false]);
      },
    ),
  );
});

test('an oversized event is refused as soon as that is known', () => {
  const ignore = () => undefined;
  expect(() => new Frames(true, ignore).push(Buffer.from([2, 0, 0, 0]))).toThrow('larger than the limit of 16 MB');
  const lines = new Frames(false, ignore);
  for (let megabytes = 0; megabytes < 16; megabytes++) lines.push(Buffer.alloc(1 << 20, 'x'));
  expect(() => lines.push(Buffer.from('x'))).toThrow('larger than the limit of 16 MB');
});
