import fc from 'fast-check';
import { PbfReader, PbfWriter } from 'pbf';
import { expect, test } from 'vitest';
import { word } from '../../electron/objects/codec.ts';
import { knownWord, sharedWord } from '../../electron/objects/shared-words.ts';

const known = (bytes: Buffer) => knownWord(bytes, 0, bytes.length);

test('a word that was seen is recognised from its bytes', () => {
  sharedWord('Ready');
  expect(known(Buffer.from('Ready'))).toBe('Ready');
});

test('two words with one hash are not taken for each other', () => {
  expect(['Aa', 'BB'].map(sharedWord)).toEqual(['Aa', 'BB']);
  expect([known(Buffer.from('Aa')), known(Buffer.from('BB'))]).toEqual([undefined, 'BB']);
});

test('bytes that are not ASCII are not taken for the characters of the same number', () => {
  sharedWord('Ã©');
  expect(known(Buffer.from('é'))).toBeUndefined();
});

test('any run of words is decoded as it was written', () => {
  const words = fc.oneof(fc.stringMatching(/^[ABab]{0,4}$/), fc.string({ unit: 'grapheme', maxLength: 120 }));
  fc.assert(
    fc.property(fc.array(words), (written) => {
      const writer = new PbfWriter();
      for (const each of written) writer.writeString(each);
      const reader = new PbfReader(Buffer.from(writer.finish()));
      expect(written.map(() => word.fromProto(reader, ''))).toEqual(written);
    }),
  );
});
