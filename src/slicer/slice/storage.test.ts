import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlap, Storage } from './storage';

test('two regions overlap just if they share a byte', () => {
  const region = fc.tuple(fc.constantFrom(0, 4, 6, 8, 12, 24), fc.nat(30), fc.integer({ min: 1, max: 10 }));
  const holds = ([period, start, length], byte) =>
    period === 0 ? byte >= start && byte < start + length : (byte + 48 - start) % period < length;
  fc.assert(
    fc.property(region, region, (a, b) => {
      const storage = new Storage('heap', 'a');
      const shares = Array.from({ length: 96 }, (_, byte) => holds(a, byte) && holds(b, byte)).includes(true);
      expect(overlap(storage.region(...a), storage.region(...b))).toBe(shares);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
