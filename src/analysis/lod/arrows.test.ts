import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTrace } from '../../testing/makeTrace';
import { MessageIndex } from './arrows';

/** A message's size is its number. */
const indexOf = (messages) =>
  new MessageIndex(
    makeTrace(4, ({ lane }) => {
      lane(0).touch(0);
      for (const [i, { from, to, sendNs, receiveNs }] of messages.entries())
        lane(from).message(sendNs, 0, receiveNs, to, 0, i);
    }),
  );
const numbers = ({ bytes }) => [...bytes].sort((a, b) => a - b);

test('arrows are the messages in flight that have an end on a lane shown, also long and backward ones', () => {
  const flightNs = fc.oneof(
    { arbitrary: fc.nat(9), weight: 30 },
    { arbitrary: fc.integer({ min: -900, max: 900 }), weight: 1 },
  );
  const message = fc
    .record({ from: fc.nat(1), to: fc.nat(3), sendNs: fc.nat(1000), flightNs })
    .map((m) => ({ ...m, receiveNs: m.sendNs + m.flightNs }));
  fc.assert(
    fc.property(
      fc.array(message, { maxLength: 400, size: 'max' }),
      fc.nat(1000),
      fc.nat(200),
      fc.subarray([0, 1, 2, 3]),
      (messages, startNs, lengthNs, lanes) => {
        const endNs = startNs + lengthNs;
        const expected = [...messages.keys()].filter((i) => {
          const { from, to, sendNs, receiveNs } = messages[i];
          const inFlight = Math.min(sendNs, receiveNs) <= endNs && Math.max(sendNs, receiveNs) >= startNs;
          return inFlight && (lanes.includes(from) || lanes.includes(to));
        });
        expect(numbers(indexOf(messages).arrows({ startNs, endNs }, lanes, 1000))).toEqual(expected);
      },
    ),
    { seed: 1 },
  );
});

const dense = indexOf(
  Array.from({ length: 40_000 }, (_, i) => ({ from: 0, to: 1 + (i % 2), sendNs: i, receiveNs: i + 1 })),
);
const thinned = (startNs, endNs) => dense.arrows({ startNs, endNs }, [0, 1, 2], 400);

test('dense arrows are thinned, without falling in step with a pattern', () => {
  const { count, oneIn, receiveLane } = thinned(0, 40_000);
  expect(count).toBeLessThanOrEqual(400);
  expect(Math.abs(count * oneIn - 40_000)).toBeLessThanOrEqual(oneIn);
  expect(receiveLane.filter((lane) => lane === 1).length / count).toBeCloseTo(0.5, 0.6);
});

test('panning keeps the same arrows, and zooming in only adds to them', () => {
  const common = (arrows) => numbers(arrows).filter((ns) => ns >= 15_000 && ns < 20_000);
  expect(common(thinned(10_000, 30_000))).toEqual(common(thinned(0, 20_000)));
  expect(numbers(thinned(15_000, 20_000))).toEqual(expect.arrayContaining(common(thinned(0, 20_000))));
});
