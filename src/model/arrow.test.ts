import { tableFromIPC } from 'apache-arrow';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTrace } from '../testing/makeTrace';
import { readTrace } from '../testing/openHere';
import { arrowStreams, arrowTable } from './arrow';
import { TABLE_NAMES } from './tables/schema';

const trace = makeTrace(2, ({ call, lane, sink }) => {
  call(0, 'main', 0, 9, () => call(0, 'MPI_Send', 1, 2, () => lane(0).send(1, 1, 0, 7, 64, Number.NaN)));
  call(1, 'MPI_Recv', 0, 3, () => lane(1).receive(3, 0, 0, 7, 64, Number.NaN));
  lane(1).receive(4, 0, 0, 8, 16, Number.NaN);
  call(1, 'MPI_Barrier', 5, 6, () => lane(1).collective(6, 0));
  lane(1).read(7, sink.defineReading({ counters: [{ name: 'heap', mode: 'level' }] }), Float64Array.of(2.5), 1);
  lane(1).read(
    8,
    sink.defineReading({ event: { name: 'mark', fields: [{ name: 'n', type: 'number' }] } }),
    Float64Array.of(3),
    1,
  );
});

const rowsOf = (table) => table.toArray().map((row) => row.toJSON());
const schemaOf = (table) => table.schema.fields.map(String);

const boundariesNs = [Float64Array.of(1, 4, 8)];

test('spans have their name, parent, own time and iteration', () => {
  expect(rowsOf(arrowTable(trace, 'spans', { boundariesNs }))).toMatchObject([
    { rank: 0, depth: 0, name: 'main', start_ns: 0, end_ns: 9, self_ns: 8, parent: null, iteration: null, args: null },
    { rank: 0, depth: 1, name: 'MPI_Send', category: 'p2p', dur_ns: 1, self_ns: 1, parent: 0, loop: 1, iteration: 1 },
    { rank: 1, depth: 0, name: 'MPI_Recv', start_ns: 0, end_ns: 3, site: null },
    { rank: 1, depth: 0, name: 'MPI_Barrier', start_ns: 5, end_ns: 6, span: 1, iteration: 2 },
  ]);
});

test('messages include the receives that have no send', () => {
  expect(rowsOf(arrowTable(trace, 'messages'))).toMatchObject([
    { send_rank: 0, receive_rank: 1, send_ns: 1, receive_ns: 3, bytes: 64, tag: 7, kind: 'p2p' },
    { send_rank: 0, receive_rank: 1, send_ns: null, receive_ns: 4, bytes: 16, tag: 8 },
  ]);
  const late = { scope: { ranges: [{ startNs: 4, endNs: 9 }] } };
  expect(rowsOf(arrowTable(trace, 'messages', late))).toMatchObject([{ tag: 8, bytes: 16 }]);
});

test('an event has its fields as JSON, and a collective the times of its span', () => {
  expect(rowsOf(arrowTable(trace, 'events'))).toMatchObject([{ lane: 1, name: 'mark', time_ns: 8, args: '{"n":3}' }]);
  expect(rowsOf(arrowTable(trace, 'collectives'))).toMatchObject([{ operation: 'barrier', start_ns: 5, dur_ns: 1 }]);
});

test.each([
  ['spans', 'start_ns', trace.batches[0].spans.startNs],
  ['messages', 'bytes', trace.batches[0].sent.bytes],
  ['collectives', 'span', trace.batches[1].collectives.span],
  ['counters', 'value', trace.batches[1].counters[0].value],
])('%s.%s is wrapped without a copy', (table, column, stored) => {
  const { values } = arrowTable(trace, table).getChild(column).data[0];
  expect(values.buffer).toBe(stored.buffer);
  expect(values.byteOffset).toBe(stored.byteOffset);
});

test.each(TABLE_NAMES)('%s survive the IPC stream, and have the same schema when empty', (name) => {
  const table = arrowTable(trace, name, { boundariesNs });
  expect(table.numRows).toBeGreaterThan(0);
  expect(rowsOf(tableFromIPC(...arrowStreams(trace, name, { boundariesNs })))).toEqual(rowsOf(table));
  const empty = tableFromIPC(
    ...arrowStreams(
      makeTrace(0, () => {}),
      name,
    ),
  );
  expect([empty.numRows, schemaOf(empty)]).toEqual([0, schemaOf(table)]);
});

test('a scope has each span that reaches into it once, as it is in the whole trace', () => {
  const steps = fc.array(fc.nat(4), { minLength: 1, maxLength: 30 });
  const edges = fc.uniqueArray(fc.nat(150), { maxLength: 6 }).map((all) => all.sort((a, b) => a - b));
  const holds = fc.property(steps, edges, (lengths, times) => {
    const nested = makeTrace(1, ({ call }) => {
      call(0, 'main', 0, 160, () => {
        lengths.forEach((length, i) => void call(0, 'step', 5 * i, 5 * i + length));
      });
    });
    const ranges = times.flatMap((startNs, i) =>
      i % 2 === 0 && times[i + 1] ? [{ startNs, endNs: times[i + 1] }] : [],
    );
    const all = rowsOf(arrowTable(nested, 'spans'));
    expect(all.reduce((sum, row) => sum + row.self_ns, 0)).toBe(160);
    const reaches = ({ start_ns, end_ns }) =>
      ranges.some(({ startNs, endNs }) => start_ns < endNs && Math.max(end_ns, start_ns + 0.5) > startNs);
    expect(rowsOf(arrowTable(nested, 'spans', { scope: { ranges } }))).toEqual(all.filter(reaches));
  });
  fc.assert(holds, { seed: 9, numRuns: 60 });
});

test('a long table comes in several streams, which have all its rows', () => {
  const long = makeTrace(1, ({ call }) => {
    for (let i = 0; i < 150_000; i++) call(0, i % 2 ? 'odd' : 'even', i, i + 1);
  });
  const parts = [...arrowStreams(long, 'spans')].map((bytes) => tableFromIPC(bytes));
  expect(parts.map(({ numRows }) => numRows)).toEqual([131_072, 18_928]);
  expect(parts[1].get(1).toJSON()).toMatchObject({ name: 'odd', start_ns: 131_073, span: 131_073 });
});

test('a slice that crosses another takes its time from it, and async slices do not nest', async () => {
  const slice = (name, ts, dur) => ({ ph: 'X', name, pid: 1, tid: 1, ts, dur });
  const pair = (name, id, ...times) => times.map((ts, i) => ({ ph: 'be'[i], cat: 'c', name, id, pid: 1, tid: 1, ts }));
  const events = [slice('a', 0, 10), slice('b', 6, 10), ...pair('load', 1, 0, 9), ...pair('timer', 2, 2, 4)];
  const rows = rowsOf(arrowTable(await readTrace({ 'run.json': JSON.stringify(events) }), 'spans'));
  expect(rows.map(({ name, self_ns, parent }) => [name, self_ns, parent]).sort()).toEqual([
    ['a', 6000, null],
    ['b', 10000, null],
    ['load', 9000, null],
    ['timer', 2000, null],
  ]);
});
