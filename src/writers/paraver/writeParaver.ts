import FlatQueue from 'flatqueue';
import { pushTo } from '../../model/lists';
import type { Trace } from '../../model/trace';
import type { FileChunk, Writing } from '../writing';
import { CounterCursor, type CounterEncoding, encodeCounters } from './counters';
import { APPLICATION } from './extrae';
import { InstantCursor } from './instants';
import { Labels, oneLine } from './labels';
import { type Cursor, Lines, NEVER } from './lines';
import { Machine } from './machine';
import { MessageCursor } from './messages';
import { RegionEvents } from './regionEvents';
import { CallCursor, type RegionContext, StepCursor } from './regions';
import { isStateTrack, numberStates, StateCursor } from './states';

/** A few milliseconds of work. */
const CHUNK_BYTES = 1 << 19;

interface Context extends RegionContext {
  stateOfName: Int32Array;
  counters: CounterEncoding[];
  isSendrecv: boolean[];
}

interface Thread {
  address: Uint8Array;
  /** In the order in which they write within an instant. */
  cursors: Cursor[];
}

function grouped<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Item[][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) pushTo(groups, keyOf(item), item);
  return [...groups.values()];
}

function laneCursors(context: Context, lane: number): Cursor[] {
  const { trace, labels, machine, regions } = context;
  const { rows, spans, counters, events } = trace.batches[lane];
  const calls = rows.filter(({ track }) => trace.tracks[track].kind === 'stack');
  const steps = rows.filter(({ track }) => trace.tracks[track].kind !== 'stack' && !isStateTrack(trace.tracks[track]));
  return [
    new StateCursor(trace, lane, context.stateOfName),
    ...grouped(counters, ({ timeNs }) => timeNs).map((series) => new CounterCursor(series, context.counters)),
    ...grouped(calls, ({ track }) => track).map((stack) => new CallCursor(context, lane, stack)),
    ...steps.map((row) => new StepCursor(spans, row, regions.stepsOf(row))),
    ...events.map((series) => new InstantCursor(trace, series, labels)),
    new MessageCursor(trace, lane, machine, context.isSendrecv),
  ].filter(({ ns }) => ns < NEVER);
}

/** Merges all threads by time until a chunk is full. */
function fillChunk(queue: FlatQueue<Thread>, out: Lines): void {
  while (queue.length > 0 && out.length < CHUNK_BYTES) {
    const ns = queue.peekValue() as number;
    const thread = queue.pop() as Thread;
    let nextNs = NEVER;
    out.moveTo(thread.address, ns);
    for (const cursor of thread.cursors) {
      while (cursor.ns === ns && out.length < CHUNK_BYTES) cursor.write(out);
      if (cursor.ns < nextNs) nextNs = cursor.ns;
    }
    if (nextNs < NEVER) queue.push(thread, nextNs);
  }
}

function cutComment({ cutOf, title }: Trace): string {
  return cutOf ? `# Cut by Strobe from ${oneLine(title)}, ${cutOf.startNs} to ${Math.round(cutOf.endNs)} ns\n` : '';
}

/** `name.prv`, `name.pcf` and `name.row`. */
export function* writeParaver(trace: Trace, name: string): Writing {
  const text = (extension: string, content: string): FileChunk => ({
    fileName: `${name}.${extension}`,
    bytes: new TextEncoder().encode(content),
  });
  const labels = new Labels();
  const machine = new Machine(trace);
  const context: Context = {
    trace,
    labels,
    machine,
    regions: new RegionEvents(trace, labels),
    stateOfName: yield* numberStates(trace, labels),
    counters: yield* encodeCounters(trace, labels),
    isSendrecv: trace.names.map((call) => /sendrecv/i.test(call.text)),
  };
  const queue = new FlatQueue<Thread>();
  for (const [lane, address] of machine.addresses.entries()) {
    if (address) queue.push({ address, cursors: laneCursors(context, lane) }, 0);
    yield 0;
  }

  yield text('prv', machine.preamble() + cutComment(trace));
  const out = new Lines();
  let isEmpty = true;
  for (fillChunk(queue, out); out.length > 0; fillChunk(queue, out)) {
    isEmpty = false;
    yield { fileName: `${name}.prv`, bytes: out.take() };
  }
  // Paraver refuses a trace without a record.
  if (isEmpty) yield text('prv', `2:0:1:1:1:0:${labels.declare(APPLICATION).type}:0\n`);
  yield text('pcf', labels.pcf());
  yield text('row', machine.row());
}
