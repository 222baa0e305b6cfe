import fc from 'fast-check';
import { expect, test } from 'vitest';
import { durationBin } from '../profile/profile';
import { DurationTally } from './durationTally';
import { PERCENTILE_ERROR } from './results';

const duration = fc.tuple(fc.nat(1000), fc.nat(32)).map(([digits, exponent]) => digits * 2 ** exponent);
const durations = fc.array(duration, { minLength: 1, maxLength: 300, size: 'max' });

function tallyOf(all: number[]) {
  const tally = new DurationTally();
  for (const ns of all) tally.add(ns);
  return tally;
}

test('sums are exact, and percentiles lie within the stated error', () => {
  const property = fc.property(durations, (all) => {
    const got = tallyOf(all).durations();
    const sorted = all.toSorted((a, b) => a - b);
    const totalNs = all.reduce((sum, ns) => sum + ns);
    expect(got).toMatchObject({ count: all.length, totalNs, minNs: sorted[0], maxNs: sorted.at(-1) });
    for (const percent of [50, 90, 99] as const) {
      const ns = sorted[Math.ceil((percent * all.length) / 100) - 1];
      expect(Math.abs(got[`p${percent}Ns`] - ns)).toBeLessThanOrEqual(PERCENTILE_ERROR * ns);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("the histogram has the profile's bins, with durations of 0 in the first", () => {
  const property = fc.property(durations, (all) => {
    const { histogram, floorNs } = tallyOf(all).durations();
    const bins = all.map((ns) => durationBin(Math.max(ns, floorNs)) - durationBin(floorNs));
    expect(floorNs).toBeGreaterThan(0);
    expect(all.filter((ns) => ns > 0 && ns < floorNs)).toEqual([]);
    expect(histogram).toEqual(
      Array.from({ length: Math.max(...bins) + 1 }, (_, i) => bins.filter((bin) => bin === i).length),
    );
  });
  fc.assert(property, { seed: 2 });
});

test('moving one tally to another joins them and empties the first', () => {
  const [from, to] = [tallyOf([5, 900, 70_000]), tallyOf([0, 300])];
  from.moveTo(to);
  expect(to.durations()).toEqual(tallyOf([5, 900, 70_000, 0, 300]).durations());
  expect(from.durations().count).toBe(0);
  for (const ns of [1, 1e6]) from.add(ns);
  expect(from.durations()).toEqual(tallyOf([1, 1e6]).durations());
});
