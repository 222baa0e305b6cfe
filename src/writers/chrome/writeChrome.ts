/** A trace as Chrome's trace-event JSON, lane after lane. Viewers sort the records themselves. */
import { COLLECTIVE_ARGUMENTS } from '../../model/chromeExport';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import {
  type CounterSeries,
  type EventSeries,
  type LaneBatch,
  NONE,
  type SpanRow,
  type Trace,
} from '../../model/trace';
import { NO_TIME_AXIS } from '../../model/traffic';
import type { Writing } from '../writing';
import { headerOf, SliceKinds } from './header';
import { writeMessage } from './messages';
import { encode, opening, Records } from './records';
import { type LaneThreads, labelsOf, threadsOf } from './threads';

/** A few milliseconds of work. */
const CHUNK_BYTES = 1 << 19;

/** So many records, and how to write each. */
type Table = [count: number, write: (row: number) => void];

class LaneWriter {
  private readonly batch: LaneBatch;
  /** By span. */
  private readonly collectiveOf: Int32Array;

  constructor(
    private readonly out: Records,
    private readonly trace: Trace,
    private readonly lane: number,
    private readonly place: LaneThreads,
    /** The start of a slice's record, up to its phase. */
    private readonly openingOf: (name: number) => Uint8Array,
  ) {
    this.batch = trace.batches[lane];
    const { span } = this.batch.collectives;
    this.collectiveOf = new Int32Array(span.length > 0 ? this.batch.spans.name.length : 0).fill(NONE);
    for (let row = 0; row < span.length; row++) if (span[row] !== NONE) this.collectiveOf[span[row]] = row;
  }

  *tables(): Generator<Table> {
    const { threads, ranges } = this.place;
    for (const { tid, rows } of threads) for (const row of rows) yield this.slices(row, tid);
    for (const row of ranges) yield this.ranges(row);
    for (const series of this.batch.counters) yield this.counter(series);
    for (const series of this.batch.events) yield this.events(series);
  }

  private fields(phase: string, tid = this.place.threads[0].tid): Uint8Array {
    return encode(`"ph":"${phase}","pid":${this.place.pid},"tid":${tid},"ts":`);
  }

  private slices({ first, end }: SpanRow, tid: number): Table {
    const { startNs, endNs, name } = this.batch.spans;
    const fields = this.fields('X', tid);
    const write = (span: number) => {
      const ns = Math.round(startNs[span]);
      this.out
        .add(this.openingOf(name[span]))
        .add(fields)
        .time(ns)
        .ascii(',"dur":')
        .time(Math.round(endNs[span]) - ns);
      this.finish(span);
    };
    return [end - first, (row) => write(first + row)];
  }

  private ranges({ first, end }: SpanRow): Table {
    const { out } = this;
    const { startNs, endNs, name } = this.batch.spans;
    const [begins, ends] = [this.fields('b'), this.fields('e')];
    const half = (span: number, fields: Uint8Array, ns: number) => {
      out.add(this.openingOf(name[span])).add(fields).time(Math.round(ns));
      out.ascii(',"id2":{"local":"').number(this.lane).ascii('.').number(span).ascii('"}');
    };
    const write = (span: number) => {
      half(span, begins, startNs[span]);
      this.finish(span);
      half(span, ends, endNs[span]);
      out.ascii('}');
    };
    return [end - first, (row) => write(first + row)];
  }

  /** Ends a span's record, with its arguments or else what is known of its collective. */
  private finish(span: number): void {
    const { out } = this;
    const { spans, collectives } = this.batch;
    const { args } = spans;
    const row = span < this.collectiveOf.length ? this.collectiveOf[span] : NONE;
    if (args && args.offsets[span + 1] > args.offsets[span]) {
      out.ascii(',"args":').add(args.bytes, args.offsets[span], args.offsets[span + 1]);
    } else if (row !== NONE) {
      out
        .ascii(',"args":')
        .ascii(COLLECTIVE_ARGUMENTS)
        .ascii('"')
        .ascii(COLLECTIVE_OPERATIONS[collectives.operation[row]]);
      out
        .ascii('","communicator":')
        .number(collectives.communicator[row])
        .ascii(',"rootLane":')
        .number(collectives.root[row]);
      out
        .ascii(',"sent":')
        .number(collectives.sentBytes[row])
        .ascii(',"received":')
        .number(collectives.receivedBytes[row]);
      out.ascii('}');
    }
    out.ascii('}');
  }

  /** A viewer's counters belong to a process, so a thread's have its name as their id. */
  private counter({ counter, timeNs, value }: CounterSeries): Table {
    const id = this.place.pid === this.lane + 1 ? undefined : this.trace.lanes[this.lane].name;
    const [start, fields] = [opening({ name: this.trace.counters[counter].name, id }), this.fields('C')];
    const write = (row: number) => {
      if (!Number.isFinite(value[row])) return;
      this.out
        .add(start)
        .add(fields)
        .time(Math.round(timeNs[row]))
        .ascii(',"args":{"value":')
        .number(value[row])
        .ascii('}}');
    };
    return [timeNs.length, write];
  }

  private events({ eventClass, timeNs, fields: values }: EventSeries): Table {
    const { out, trace } = this;
    const { name, fields } = trace.eventClasses[eventClass];
    const [start, own] = [opening({ cat: 'event', name }), this.fields('i')];
    const keys = fields.map((field) => encode(`${JSON.stringify(field.name)}:`));
    const write = (row: number) => {
      out.add(start).add(own).time(Math.round(timeNs[row])).ascii(',"s":"t","args":{');
      for (let field = 0, count = 0; field < values.length; field++) {
        const { type, role, wraps } = fields[field];
        const value = values[field][row];
        if (role === 'position' || Number.isNaN(value) || (type === 'text' && value === NONE)) continue;
        out.ascii(count++ > 0 ? ',' : '').add(keys[field]);
        if (type === 'text') out.add(encode(JSON.stringify(trace.texts[value])));
        else if (wraps && value < 0) out.ascii(`"0x${BigInt.asUintN(64, BigInt(value)).toString(16)}"`);
        else out.number(value);
      }
      out.ascii('}}');
    };
    return [timeNs.length, write];
  }
}

function* findKinds(trace: Trace): Generator<number, SliceKinds> {
  const kinds = new SliceKinds(trace);
  const isKnown = new Uint8Array(trace.names.length);
  for (const { rows, spans } of trace.batches) {
    for (const { track, first, end } of rows) {
      for (let span = first; span < end; span++) {
        if (isKnown[spans.name[span]] === 0) kinds.learn(spans.name[span], track);
        isKnown[spans.name[span]] = 1;
      }
    }
    yield 0;
  }
  return kinds;
}

export function* writeChrome(trace: Trace, name: string): Writing {
  if (trace.timeAxis === 'none') throw new Error(`${NO_TIME_AXIS}, so it cannot be written as Chrome JSON.`);
  const fileName = `${name}.json`;
  const out = new Records();
  const kinds = yield* findKinds(trace);
  const openings: Uint8Array[] = [];
  const openingOf = (own: number) => (openings[own] ??= opening({ cat: kinds.cats[own], name: trace.names[own].text }));
  const places = trace.lanes.map((_, lane) => threadsOf(trace, lane));
  out.add(encode(`${headerOf(trace, kinds)}\n{"ph":"M","name":"version","pid":0,"tid":0,"args":{"writer":"Strobe"}}`));
  let [threadCount, flowCount] = [0, 0];
  for (const [lane, place] of places.entries()) {
    const labels = labelsOf(trace, lane, place, threadCount);
    threadCount += place.threads.length;
    const tables: Table[] = [
      [labels.length, (row) => out.add(encode(`,\n${JSON.stringify(labels[row])}`))],
      ...new LaneWriter(out, trace, lane, place, openingOf).tables(),
      [trace.batches[lane].sent.peer.length, (row) => writeMessage(out, trace, places, lane, row, ++flowCount)],
    ];
    for (const [count, write] of tables) {
      for (let row = 0; row < count; row++) {
        write(row);
        if (out.length >= CHUNK_BYTES) yield { fileName, bytes: out.take() };
      }
    }
    yield (lane + 1) / places.length;
  }
  yield { fileName, bytes: out.ascii('\n]}\n').take() };
}
