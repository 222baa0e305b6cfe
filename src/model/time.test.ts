import { expect, test } from 'vitest';
import { formatDuration, formatInstant, parseTime, timeWording } from './time';

test.each([
  [0, '0'],
  [7, '7 ns'],
  [0.25, '0.250 ns'],
  [999, '999 ns'],
  [999.7, '1.00 µs'],
  [12_440_000, '12.4 ms'],
  [99_960_000, '100 ms'],
  [999_600_000, '1.00 s'],
  [-1500, '-1.50 µs'],
  [7.2e12, '7,200 s'],
  [1.8e14, '50.0 h'],
  [Number.NaN, '–'],
])('a duration of %d ns is %s', (ns, text) => expect(formatDuration(ns)).toBe(text));

test.each([
  [1_476_020_000, 1e3, '1.476\u202f02 s'],
  [1_476_020_001, 1, '1.476\u202f020\u202f001 s'],
  [1_476_020_001, 1e8, '1.5 s'],
  [2e6, 1, '2 ms'],
  [120, 10, '120 ns'],
  [0, 1, '0'],
])('the instant %d ns, at steps of %d, is %s', (ns, stepNs, text) => expect(formatInstant(ns, stepNs)).toBe(text));

test.each([
  ['1.1s', 1_100_000_000],
  [' 200 MS ', 2e8],
  ['.5us', 500],
  ['3µs', 3000],
  ['1e3ns', 1000],
  ['2min', 12e10],
  ['0.5ns', 0.5],
  ['15', undefined],
  ['-1s', undefined],
  ['1,5s', undefined],
  ['1e999s', undefined],
  ['1constructor', undefined],
])('%j is read as %s', (text, ns) => expect(parseTime(text)).toBe(ns));

test('a logical axis is written in ticks, never in units of time', () => {
  const { formatDuration, formatInstant } = timeWording({ timeAxis: 'logical' });
  expect([0, 1000, 2500, 12_345_000].map(formatDuration)).toEqual(['0', '1 tick', '2.5 ticks', '12,345 ticks']);
  expect(formatInstant(1250, 10)).toBe('1.25 ticks');
  expect(timeWording({ timeAxis: 'real' }).formatDuration(2500)).toMatch(/µs$/);
});

test('a million digits without a unit are no time', () => expect(parseTime('1'.repeat(1e6))).toBeUndefined());
