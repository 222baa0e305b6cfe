import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstAbove, firstAboveNear, firstAtLeast, stableOrder } from './search';

const keys = fc.array(fc.nat(12), { maxLength: 60, size: 'max' });

test('searches agree with counting', () =>
  fc.assert(
    fc.property(keys, fc.nat(13), (list, target) => {
      const sorted = Float64Array.from(list).sort();
      expect(firstAtLeast(sorted, target)).toBe(list.filter((key) => key < target).length);
      expect(firstAbove(sorted, target)).toBe(list.filter((key) => key <= target).length);
      const [from, to] = [list.length >> 2, list.length - (list.length >> 3)];
      for (let near = from; near <= to; near++)
        expect(firstAboveNear(sorted, target, from, to, near)).toBe(firstAbove(sorted, target, from, to));
    }),
    { seed: 1 },
  ));

test('the order is ascending, with ties as they came', () =>
  fc.assert(
    fc.property(keys, (list) => {
      expect([...stableOrder(Float64Array.from(list))]).toEqual([...list.keys()].sort((a, b) => list[a] - list[b]));
    }),
    { seed: 2 },
  ));
