import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixturePath } from '../../testing/fixtures';
import { readTrace } from '../../testing/openHere';
import { packedLength, packWords, unpackWords } from './packedWords';

test('any words come back as they were', () => {
  const word = fc.oneof(fc.integer(), fc.constantFrom(0, -1, 32767, 32768, -32767, -32768, -32769, 65535, -(2 ** 31)));
  fc.assert(
    fc.property(fc.array(word), (list) => {
      const words = Int32Array.from(list);
      const packed = packWords(words, words.length, new Int16Array(packedLength(words, words.length)));
      expect(unpackWords(packed, new Int32Array(words.length))).toEqual(words);
    }),
    { seed: 1 },
  );
});

test.each(['otf2/every-record', 'otf2/eztrace.tar.gz', 'paraver'])(
  '%s is the same trace if its logs are packed',
  async (name) => {
    const path = fixturePath(name);
    const options = { partBytes: 4096, workers: 2 };
    expect(await readTrace(path, { ...options, packAfterBytes: 0 })).toEqual(await readTrace(path, options));
  },
);
