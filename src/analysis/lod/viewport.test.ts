import { expect, test } from 'vitest';
import { makeTrace } from '../../testing/makeTrace';
import { cellCoverage, cellName, levelFor } from './cells';
import { TimelineIndex } from './viewport';

const trace = makeTrace(3, ({ call, lane, sink }) => {
  call(0, 'main', 0, 64, () => call(0, 'MPI_Wait', 20, 21));
  call(1, 'MPI_Wait', 0, 32);
  call(2, 'MPI_Wait', 0, 16);
  call(2, 'main', 16, 48);
  const mark = sink.defineReading({ event: { name: 'mark', fields: [] } });
  for (const ns of [48, 49, 63]) lane(2).read(ns, mark, Float64Array.of(), 0);
});
const view = (request) =>
  new TimelineIndex(trace).viewport({
    level: 4,
    firstCell: 0,
    cellCount: 4,
    strips: [],
    counters: [],
    events: [],
    ...request,
  });
const names = (cells) => Array.from(cells, (cell) => trace.names[cellName(cell)]?.text);

test('a short span on a sparse row shows, faintly', () => {
  const { cells } = view({ strips: [{ lanes: [0], track: 0, depth: 1 }] });
  expect([names(cells), cellCoverage(cells[1])]).toEqual([[undefined, 'MPI_Wait', undefined, undefined], 0]);
});

test('a strip of several lanes shows what most of them do', () => {
  expect(names(view({ strips: [{ lanes: [0, 1, 2] }] }).cells)).toEqual(['MPI_Wait', 'main', 'main', 'main']);
});

test('events mark their cells, and a counter that a lane lacks is left out', () => {
  const { events, counters } = view({ firstCell: 1, events: [2], counters: [{ lane: 0, counter: 0 }] });
  expect([[...events[0]], counters]).toEqual([[0, 0, 1, 0], [undefined]]);
});

test('a nanosecond can be told apart at the end of a day', () => {
  const dayNs = 86_400e9;
  const long = makeTrace(1, ({ call }) => call(0, 'main', 0, dayNs, () => call(0, 'f', dayNs - 2, dayNs - 1)));
  const level = levelFor(0.5, dayNs);
  const request = {
    level,
    firstCell: (dayNs - 3) / 2 ** level,
    cellCount: 7,
    strips: [{ lanes: [0] }],
    counters: [],
    events: [],
  };
  expect(Array.from(new TimelineIndex(long).viewport(request).cells, cellName)).toEqual([0, 0, 1, 1, 0, 0, -1]);
});
