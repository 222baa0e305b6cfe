import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { NONE, ONE_SIDED, P2P, type Trace } from '../../model/trace';
import { TRAFFIC_KINDS } from '../../model/traffic';
import { makeTrace } from '../../testing/makeTrace';
import { greatestEntries } from './results';
import { edgesOf } from './testRuns';
import { traffic } from './traffic';
import { trafficDetail } from './trafficDetail';

const ALL = { scope: {}, kinds: TRAFFIC_KINDS };
const ask = (trace, request = {}) => runToEnd(traffic(trace, { ...ALL, ...request }));

const communicators = [
  { name: 'world', job: 0, ranks: [0, 1, 2, 3] },
  { name: 'pair', job: 0, ranks: [0, 1] },
];

const RUN = makeTrace(
  4,
  ({ call, lane }) => {
    call(0, 'MPI_Send', 0, 5, () => lane(0).send(0, 1, 0, 7, 100, Number.NaN));
    call(0, 'MPI_Send', 20, 25, () => lane(0).send(20, 1, 1, 8, 3000, Number.NaN));
    call(1, 'MPI_Recv', 0, 9, () => lane(1).receive(9, 0, 0, 7, 100, Number.NaN));
    call(1, 'MPI_Recv', 10, 26, () => lane(1).receive(26, 0, 1, 8, 3000, Number.NaN));
    lane(1).message(40, Number.NaN, 45, 0, NONE, 1, P2P);
    lane(2).message(60, Number.NaN, 65, 3, NONE, 50, ONE_SIDED);
    for (const rank of [0, 1]) {
      call(rank, 'MPI_Barrier', 80, 100, () => {
        lane(rank).collective(80, 0);
        lane(rank).describeCollective(80, 1, NONE, 0, 0);
      });
    }
  },
  { communicators },
);

const ranges = (...ends) => ends.map(([startNs, endNs]) => ({ startNs, endNs }));

test.each([
  ['everything', {}, ['0 1 3100 3', '1 0 1 2', '2 3 50 1']],
  ['point-to-point', { kinds: ['p2p'] }, ['0 1 3100 2', '1 0 1 1']],
  ['one-sided', { kinds: ['oneSided'] }, ['2 3 50 1']],
  ['two ranges', { scope: { ranges: ranges([0, 20], [50, 70]) } }, ['0 1 100 1', '2 3 50 1']],
  ['one lane', { scope: { lanes: [1] } }, ['1 0 1 2']],
  ['a communicator, with what its members send on none', { communicator: 1 }, ['0 1 3000 2', '1 0 1 2']],
  ['a communicator that the trace lacks', { communicator: 9, kinds: ['oneSided'] }, ['2 3 50 1']],
  ['nodes of two ranks', { by: 2 }, ['0 0 3101 5', '1 1 50 1']],
])('a window of %s', (_, request, edges) => {
  expect(edgesOf(ask(RUN, request))).toEqual(edges);
});

test('sizes, time and waits describe the same window', () => {
  const { kinds, overTime, waits } = ask(RUN, { columns: 4, withWaits: true });
  expect(
    kinds.map(({ kind, isModelled, sizes }) => [kind, isModelled, sizes?.flatMap((n, i) => (n ? [i] : []))]),
  ).toEqual([
    ['p2p', false, [1, 7, 12]],
    ['collective', true, [0]],
    ['oneSided', false, [6]],
  ]);
  expect(overTime?.series.map(({ messages }) => messages.join())).toEqual(['2,1,0,0', '0,0,0,2', '0,0,1,0']);
  expect([waits?.source[0], waits?.target[0], waits?.ns[0]]).toEqual([0, 1, 10]);
});

test.each([
  ['time', [7, 8]],
  ['bytes', [8, 7]],
  ['flight', [7, 8]],
] as const)('a cell lists its messages by %s, and its collectives', (order, tags) => {
  const { messages, models } = runToEnd(trafficDetail(RUN, { ...ALL, source: 0, target: 1, order }));
  expect(messages.map(({ tag }) => tag)).toEqual(tags);
  expect(models).toMatchObject([{ family: 'barrier', messages: 1, first: { startNs: 80 } }]);
});

test('a long list keeps the first in its order', () => {
  const trace = makeTrace(2, ({ lane }) => {
    for (let i = 0; i < 9000; i++) lane(0).message(i, Number.NaN, i + 1, 1, 0, (i * 7919) % 9000);
  });
  const { messages, measured } = runToEnd(trafficDetail(trace, { ...ALL, source: 0, target: 1, order: 'bytes' }));
  expect([measured, messages.map(({ bytes }) => bytes)]).toEqual([
    9000,
    Array.from({ length: 2000 }, (_, i) => 8999 - i),
  ]);
});

test('totals are narrowed by kind and by a communicator’s members', () => {
  const totals = (kind, isModelled, bytes) => ({
    kind,
    isModelled,
    source: Int32Array.of(0, 2),
    target: Int32Array.of(1, 0),
    messages: Float64Array.of(1, 1),
    bytes: Float64Array.of(bytes, bytes),
    sizes: [0, 2],
  });
  const empty = makeTrace(4, () => {}, { communicators });
  const trace: Trace = {
    ...empty,
    timeAxis: 'none',
    totals: [totals('p2p', false, 1), totals('collective', true, 10)],
  };
  expect(edgesOf(ask(trace))).toEqual(['0 1 11 2', '2 0 11 2']);
  expect([ask(trace).isModelled, ask(trace, { kinds: ['p2p'] }).isModelled]).toEqual([true, false]);
  const part = ask(trace, { communicator: 1 });
  expect([edgesOf(part), part.kinds[0].sizes]).toEqual([['0 1 11 2'], undefined]);
});

test('the greatest entries come first, and ties in order', () => {
  expect(greatestEntries(Float64Array.of(1, 0, 5, 2, 5, 3, 9, 4), 3)).toEqual([6, 2, 4]);
});
