/** The trace as Apache Arrow tables. Stored columns are wrapped without a copy; only constant ones are filled in. */
import { Float64, Int32, makeData, makeTable, Table, tableToIPC, Utf8, Vector, vectorFromArray } from 'apache-arrow';
import type { Column } from './columns';
import { hasArguments } from './spanArguments';
import {
  COLLECTIVE_SCHEMA,
  type LaneBatch,
  MESSAGE_SCHEMA,
  type Messages,
  NONE,
  type Spans,
  type Trace,
} from './trace';

type Columns = Record<string, Column>;

const repeated = (value: number, length: number): Int32Array => new Int32Array(length).fill(value);
const texts = (values: (string | undefined)[]) =>
  vectorFromArray(
    values.map((value) => value ?? null),
    new Utf8(),
  );
const integers = (values: (number | undefined)[]) =>
  vectorFromArray(
    values.map((value) => value ?? null),
    new Int32(),
  );
const floats = (values: number[]) => vectorFromArray(values, new Float64());

/** `empty` gives the schema, for a table that has no rows. */
function batched(trace: Trace, empty: Columns, ofLane: (batch: LaneBatch, lane: number) => Columns[]): Table {
  const filled = trace.batches.flatMap(ofLane).filter((columns) => Object.values(columns)[0].length > 0);
  if (filled.length === 0) return makeTable(empty);
  return new Table(filled.flatMap((columns) => makeTable(columns).batches));
}

const NO_INTEGERS = new Int32Array(0);
const NO_FLOATS = new Float64Array(0);

function emptyColumns<S extends typeof MESSAGE_SCHEMA | typeof COLLECTIVE_SCHEMA>(schema: S): Columns {
  return Object.fromEntries(Object.entries(schema).map(([key, Type]) => [key, new Type(new ArrayBuffer(0), 0, 0)]));
}

/** JSON, or empty for a span that has none. */
function argumentColumn({ name: { length }, args }: Spans): Vector<Utf8> {
  const { offsets = new Int32Array(length + 1), bytes = new Uint8Array(0) } = args ?? {};
  return new Vector([makeData({ type: new Utf8(), length, valueOffsets: offsets, data: bytes })]);
}

function spans(trace: Trace): Table {
  const table = spanNumbers(trace);
  if (!hasArguments(trace)) return table;
  const filled = trace.batches.filter(({ spans }) => spans.name.length > 0);
  return table.assign(new Table({ args: new Vector(filled.map(({ spans }) => argumentColumn(spans))) }));
}

function spanNumbers(trace: Trace): Table {
  const [lane, track, depth, name, site] = Array(5).fill(NO_INTEGERS);
  const empty = { lane, track, depth, startNs: NO_FLOATS, endNs: NO_FLOATS, name, site };
  return batched(trace, empty, ({ rows, spans }, lane) => {
    const { length } = spans.name;
    const [track, depth] = [new Int32Array(length), new Int32Array(length)];
    for (const row of rows) {
      track.fill(row.track, row.first, row.end);
      depth.fill(row.depth, row.first, row.end);
    }
    const site = spans.site.length > 0 ? spans.site : repeated(NONE, length);
    const { startNs, endNs, name } = spans;
    return [{ lane: repeated(lane, length), track, depth, startNs, endNs, name, site }];
  });
}

function messages(trace: Trace): Table {
  const between = (sendLane: Column, receiveLane: Column, { peer: _, ...rest }: Messages | Columns): Columns => ({
    sendLane,
    receiveLane,
    ...rest,
  });
  return batched(
    trace,
    between(NO_INTEGERS, NO_INTEGERS, emptyColumns(MESSAGE_SCHEMA)),
    ({ sent, unmatched }, lane) => [
      between(repeated(lane, sent.peer.length), sent.peer, sent),
      between(unmatched.peer, repeated(lane, unmatched.peer.length), unmatched),
    ],
  );
}

const TABLES = {
  lanes: ({ lanes }: Trace) =>
    new Table({
      key: texts(lanes.map(({ key }) => key)),
      name: texts(lanes.map(({ name }) => name)),
      kind: texts(lanes.map(({ kind }) => kind)),
      parent: integers(lanes.map(({ parent }) => parent)),
      rank: integers(lanes.map(({ rank }) => rank)),
      clock: integers(lanes.map(({ clock }) => clock)),
      firstNs: floats(lanes.map(({ firstNs }) => firstNs)),
      lastNs: floats(lanes.map(({ lastNs }) => lastNs)),
    }),
  names: ({ names }: Trace) =>
    new Table({
      text: texts(names.map(({ text }) => text)),
      category: texts(names.map(({ category }) => category)),
      file: texts(names.map(({ file }) => file)),
      line: integers(names.map(({ line }) => line)),
    }),
  spans,
  messages,
  collectives: (trace: Trace) =>
    batched(trace, { lane: NO_INTEGERS, ...emptyColumns(COLLECTIVE_SCHEMA) }, ({ collectives }, lane) => [
      { lane: repeated(lane, collectives.span.length), ...collectives },
    ]),
  counters: (trace: Trace) =>
    batched(trace, { lane: NO_INTEGERS, counter: NO_INTEGERS, timeNs: NO_FLOATS, value: NO_FLOATS }, (batch, lane) =>
      batch.counters.map(({ counter, timeNs, value }) => ({
        lane: repeated(lane, timeNs.length),
        counter: repeated(counter, timeNs.length),
        timeNs,
        value,
      })),
    ),
  events: (trace: Trace) =>
    batched(trace, { lane: NO_INTEGERS, eventClass: NO_INTEGERS, timeNs: NO_FLOATS }, (batch, lane) =>
      batch.events.map(({ eventClass, timeNs }) => ({
        lane: repeated(lane, timeNs.length),
        eventClass: repeated(eventClass, timeNs.length),
        timeNs,
      })),
    ),
};

export type TableName = keyof typeof TABLES;

export const arrowTable = (trace: Trace, name: TableName): Table => TABLES[name](trace);

export const arrowStream = (trace: Trace, name: TableName): Uint8Array => tableToIPC(arrowTable(trace, name), 'stream');
