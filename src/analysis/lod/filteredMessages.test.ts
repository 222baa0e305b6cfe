import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBytes, parseTags } from '../../model/messageFilter';
import { runToEnd } from '../../model/task';
import { makeTrace } from '../../testing/makeTrace';
import { trafficPairs } from '../traffic/pairs';
import { runOfCalls } from '../traffic/testRuns';
import { TimelineIndex } from './viewport';

const communicators = ['World', 'Copy'].map((name) => ({ name, job: 0, ranks: [0, 1] }));

const runOf = (messages) =>
  makeTrace(
    2,
    ({ call, lane }) => {
      messages.forEach(({ communicator, tag, bytes }, i) => {
        call(0, 'MPI_Send', 2 * i, 2 * i + 1, () => lane(0).send(2 * i, 1, communicator, tag, bytes, Number.NaN));
        call(1, 'MPI_Recv', 2 * i, 2 * i + 1, () =>
          lane(1).receive(2 * i + 1, 0, communicator, tag, bytes, Number.NaN),
        );
      });
    },
    { communicators },
  );

function arrowsOf(trace, filter) {
  const messages = { window: { startNs: 0, endNs: trace.durationNs }, lanes: [0, 1], most: 100, filter };
  const request = { level: 0, firstCell: 0, cellCount: 1, strips: [], counters: [], events: [], messages };
  return new TimelineIndex(trace).viewport(request).arrows;
}

const countOf = (trace, request) =>
  runToEnd(trafficPairs(trace, { scope: {}, kinds: ['p2p', 'collective'], ...request })).messages.reduce(
    (a, b) => a + b,
    0,
  );

test('the arrows and the matrix have the messages that pass', () => {
  const bounds = fc.tuple(fc.nat(5), fc.nat(5));
  const message = fc.record({ communicator: fc.nat(1), tag: fc.nat(5), bytes: fc.nat(5) });
  const filters = fc.record({ communicator: fc.nat(1), bytes: bounds, tags: fc.array(bounds) }, { requiredKeys: [] });
  fc.assert(
    fc.property(fc.array(message, { minLength: 1, maxLength: 40, size: 'max' }), filters, (messages, filter) => {
      const within = (value, [least, most] = [0, 9]) => least <= value && value <= most;
      const passed = messages.filter(
        ({ communicator, tag, bytes }) =>
          communicator === (filter.communicator ?? communicator) &&
          within(bytes, filter.bytes) &&
          (filter.tags?.some((own) => within(tag, own)) ?? true),
      );
      const trace = runOf(messages);
      expect([...arrowsOf(trace, filter).tag]).toEqual(passed.map(({ tag }) => tag));
      expect(countOf(trace, { communicator: filter.communicator, filter })).toBe(passed.length);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a rare message is not thinned away with the common ones', () => {
  const trace = runOf(
    Array.from({ length: 10_000 }, (_, i) => ({ communicator: 0, tag: Number(i === 777), bytes: 8 })),
  );
  expect(arrowsOf(trace, { tags: [[1, 1]] })).toMatchObject({ count: 1, oneIn: 1 });
});

test('the messages of a collective have a size, and no tag', () => {
  const trace = runOfCalls(2, [{ operation: 'bcast', root: 0, bytes: (rank) => (rank === 0 ? [100, 0] : [0, 100]) }]);
  const counts = [{ bytes: [1, 1000] }, { bytes: [1000, 2000] }, { tags: [[0, 9]] }].map((filter) =>
    countOf(trace, { filter }),
  );
  expect(counts).toEqual([1, 0, 0]);
});

test('sizes and tags are read as people write them', () => {
  expect(['512', '64 kB', '1.5MiB', '2k', '', '-1', 'big'].map(parseBytes)).toEqual([
    512,
    64_000,
    1_572_864,
    2000,
    undefined,
    undefined,
    undefined,
  ]);
  expect(parseTags('1, 5 - 9 12')).toEqual([
    [1, 1],
    [5, 9],
    [12, 12],
  ]);
  expect(['', '9-5', 'x', '1,x'].map(parseTags)).toEqual([undefined, undefined, undefined, undefined]);
});
