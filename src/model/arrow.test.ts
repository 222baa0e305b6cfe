import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { makeTrace } from '../testing/makeTrace';
import { arrowStream, arrowTable } from './arrow';

const TABLES = ['lanes', 'names', 'spans', 'messages', 'collectives', 'counters', 'events'];

const trace = makeTrace(2, ({ call, lane, sink }) => {
  call(0, 'main', 0, 9, () => call(0, 'MPI_Send', 1, 2, () => lane(0).send(1, 1, 0, 7, 64, Number.NaN)));
  call(1, 'MPI_Recv', 0, 3, () => lane(1).receive(3, 0, 0, 7, 64, Number.NaN));
  lane(1).receive(4, 0, 0, 8, 16, Number.NaN);
  call(1, 'MPI_Barrier', 5, 6, () => lane(1).collective(6, 0));
  lane(1).read(7, sink.defineReading({ counters: [{ name: 'heap', mode: 'level' }] }), Float64Array.of(2.5), 1);
  lane(1).read(8, sink.defineReading({ event: { name: 'mark', fields: [] } }), Float64Array.of(), 0);
});

const rowsOf = (table) => table.toArray().map((row) => row.toJSON());
const schemaOf = (table) => table.schema.fields.map(String);

test('spans have their lane and depth', () => {
  const rows = rowsOf(arrowTable(trace, 'spans'));
  expect(
    rows.map(({ lane, depth, name, startNs, endNs }) => [lane, depth, trace.names[name].text, startNs, endNs]),
  ).toEqual([
    [0, 0, 'main', 0, 9],
    [0, 1, 'MPI_Send', 1, 2],
    [1, 0, 'MPI_Recv', 0, 3],
    [1, 0, 'MPI_Barrier', 5, 6],
  ]);
});

test('messages include the receives that have no send', () => {
  expect(rowsOf(arrowTable(trace, 'messages'))).toMatchObject([
    { sendLane: 0, receiveLane: 1, sendNs: 1, receiveNs: 3, bytes: 64, tag: 7 },
    { sendLane: 0, receiveLane: 1, sendNs: Number.NaN, receiveNs: 4, bytes: 16, tag: 8 },
  ]);
});

test.each([
  ['spans', 'startNs', trace.batches[0].spans.startNs],
  ['messages', 'bytes', trace.batches[0].sent.bytes],
  ['collectives', 'span', trace.batches[1].collectives.span],
  ['counters', 'value', trace.batches[1].counters[0].value],
])('%s.%s is wrapped without a copy', (table, column, stored) => {
  const { values } = arrowTable(trace, table).getChild(column).data[0];
  expect(values.buffer).toBe(stored.buffer);
  expect(values.byteOffset).toBe(stored.byteOffset);
});

test.each(TABLES)('%s survive the IPC stream, and have the same schema when empty', (name) => {
  const table = arrowTable(trace, name);
  expect(table.numRows).toBeGreaterThan(0);
  expect(rowsOf(tableFromIPC(arrowStream(trace, name)))).toEqual(rowsOf(table));
  const empty = tableFromIPC(
    arrowStream(
      makeTrace(0, () => {}),
      name,
    ),
  );
  expect([empty.numRows, schemaOf(empty)]).toEqual([0, schemaOf(table)]);
});
