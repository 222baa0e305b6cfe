import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../linux/scan';
import { BACKSLASH, endOfLongString, endOfString, padded, QUOTE } from './json';

test('a string ends at the same place by words as by bytes', () => {
  const byte = fc.oneof(fc.constantFrom(QUOTE, QUOTE + 1, BACKSLASH, BACKSLASH + 1, QUOTE | 0x80), fc.nat(255));
  fc.assert(
    fc.property(fc.array(byte, { maxLength: 20 }), (text) => {
      const bytes = padded(Uint8Array.from(text));
      expect(endOfLongString(viewOf(bytes), 0)).toBe(endOfString(bytes, 0));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
