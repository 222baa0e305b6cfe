import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exp, log, pow } from './elementary';

test('the ways to take a root or a logarithm of a rank count give what glibc gives', () => {
  expect([27, 64, 216, 4096].map((ranks) => pow(ranks, 1 / 3))).toEqual([
    3, 3.9999999999999996, 5.999999999999999, 15.999999999999998,
  ]);
  expect([9, 243].map((ranks) => log(ranks) / log(3))).toEqual([2, 4.999999999999999]);
  expect(exp(log(27) / 3)).toBe(3.0000000000000004);
});

test('they stay within two bits of the last of JavaScript, and agree on special values', () => {
  const near = (own, other) => Object.is(own, other) || Math.abs(own - other) <= 2 ** -50 * Math.abs(other);
  const number = fc.oneof(fc.double(), fc.double({ min: -40, max: 40 }), fc.integer({ min: -9, max: 9 }));
  fc.assert(
    fc.property(number, number, (x, y) => {
      expect(near(exp(x), Math.exp(x)) && near(log(x), Math.log(x))).toBe(true);
      if (Math.abs(x) !== 1 && Math.abs(y) < 50) expect(near(pow(x, y), x ** y)).toBe(true);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('a whole power is the nearest double', () => {
  const isNearest = fc.property(
    fc.integer({ min: -999, max: 999 }),
    fc.integer({ min: 0, max: 90 }),
    (base, exponent) => {
      const exact = BigInt(base) ** BigInt(exponent);
      const isTie = exact.toString(2).replace(/^-|0+$/g, '').length === 54;
      if (!isTie) expect(pow(base, exponent)).toBe(Number(exact));
    },
  );
  fc.assert(isNearest, { seed: 8, numRuns: 500 });
});
