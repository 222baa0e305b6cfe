import { expect, test } from 'vitest';
import { makeTrace } from '../../testing/makeTrace';
import { MessageIndex } from '../lod/arrows';
import { messageDetails, spanDetails } from './details';

const counters = [
  { name: 'delta', mode: 'delta' },
  { name: 'total', mode: 'total' },
  { name: 'level', mode: 'level' },
];
const trace = makeTrace(2, ({ call, lane, sink }) => {
  const reading = sink.defineReading({ counters });
  const sample = (ns, ...values) => lane(0).read(ns, reading, Float64Array.from(values), 3);
  call(0, 'main', 0, 100, () =>
    call(0, 'halo', 10, 60, () => {
      sample(10, 1, 100, 7);
      call(0, 'MPI_Irecv', 12, 14, () => {
        lane(0).site(12, sink.defineSite([{ file: 'halo.c', line: 3 }]));
        lane(0).post(13, 1);
      });
      sample(20, 2, 120, 7);
      call(0, 'MPI_Wait', 30, 50, () => lane(0).receive(50, 1, 0, 9, 64, 1));
      sample(60, 4, 170, 7);
    }),
  );
  call(1, 'MPI_Send', 40, 45, () => lane(1).send(40, 0, 0, 9, 64, Number.NaN));
  call(1, 'MPI_Recv', 50, 55, () => lane(1).receive(55, 0, 0, 5, 8, Number.NaN));
  call(1, 'MPI_Bcast', 60, 70, () => {
    lane(1).collective(70, 1);
    lane(1).describeCollective(70, 0, 0, 0, 256);
  });
});
const details = (lane, depth, startNs, endNs) =>
  spanDetails(trace, new MessageIndex(trace), { lane, track: 0, depth, startNs, endNs });

const MESSAGE = {
  bytes: 64,
  tag: 9,
  communicator: 'MPI_COMM_WORLD',
  sendSpan: { lane: 1, startNs: 40 },
  postSpan: { lane: 0, startNs: 12 },
  receiveSpan: { lane: 0, startNs: 30 },
};

test('a span has its self time, its site and the spans around it', () => {
  expect(details(0, 1, 10, 60)).toMatchObject({ selfNs: 28, site: [], parents: [{ startNs: 0 }], messages: [] });
  expect(details(0, 2, 12, 14)).toMatchObject({
    site: [{ file: 'halo.c', line: 3 }],
    parents: [{ startNs: 10 }, { startNs: 0 }],
  });
});

test('counters give their increase only where they were read at both ends', () => {
  expect(details(0, 1, 10, 60).counters).toEqual([
    { counter: 0, increase: 6 },
    { counter: 1, increase: 70 },
  ]);
  expect(details(0, 0, 0, 100).counters).toEqual([]);
});

test.each([
  ['sends it', [1, 0, 40, 45]],
  ['posts it, long before it is sent', [0, 2, 12, 14]],
  ['completes it', [0, 2, 30, 50]],
])('a message is listed by the call that %s', (_, span) => expect(details(...span).messages).toMatchObject([MESSAGE]));

test('a receive without a send is listed too', () => {
  expect(details(1, 0, 50, 55).messages).toMatchObject([{ sendNs: Number.NaN, receiveNs: 55, sendSpan: undefined }]);
});

test('a collective has its facts', () => {
  expect(details(1, 0, 60, 70).collective).toEqual({
    operation: 'bcast',
    communicator: 'MPI_COMM_WORLD',
    size: 2,
    root: 0,
    sentBytes: 0,
    receivedBytes: 256,
  });
});

test('a message is found by its lanes and times, and what a stale link names is not', () => {
  const ref = { sendLane: 1, receiveLane: 0, sendNs: 40, receiveNs: 50 };
  expect(messageDetails(trace, ref)).toMatchObject(MESSAGE);
  const stale = [
    messageDetails(trace, { ...ref, receiveNs: 51 }),
    messageDetails(trace, { ...ref, sendLane: 9 }),
    details(0, 1, 10, 61),
    details(9, 0, 0, 1),
  ];
  expect(stale).toEqual(Array(4).fill(undefined));
});
