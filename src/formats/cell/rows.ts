/**
 * Gives the rows of the tape their times, and tells a sink. `model/cell.ts` describes the result. Events keep
 * their fields whatever the sink's `eventDetail`, since the findings rest on them.
 */
import { CALL_CATEGORIES, CELL_STATES, callKind, DMA_TAGS, DURATION_FIELD } from '../../model/cell';
import type { Region, Sink } from '../../model/sink';
import { type EventField, MAILBOX, NONE, type Track } from '../../model/trace';
import { MOST_FIELDS } from './recording';
import type { Shape } from './shapes';
import { PENDING, RECORD, RECORD_HEAD, WORD } from './tape';

interface Clock {
  hz: number;
  /** The trace's time 0. */
  firstTicks: number;
}

/** A run. Times are ticks of the timebase. */
export interface PlacedStay {
  lane: number;
  speLane: number;
  /** The context's next run. */
  next: number;
  /** Since when the context has been without an SPE. */
  waitStart: number;
  start: number;
  end: number;
  offset: number;
}

export interface CellContext extends Clock {
  /** False for a kernel's log. */
  hasCalls: boolean;
  usedTags: number;
  laneOfActor: number[];
  laneNames: string[];
  stays: PlacedStay[];
  shapes: Shape[];
  texts: string[];
}

export const nsOfTicks = ({ hz, firstTicks }: Clock, ticks: number): number =>
  Math.round((ticks - firstTicks) * (1e9 / hz));

const WORD_BYTES = 4;
const STATE: Track = { name: 'State', kind: 'state' };
const CALLS: Track = { name: 'Calls', kind: 'stack' };
const HOLDER: Track = { name: 'Context', kind: 'values', shown: true };
const TAGS = Array.from(
  { length: DMA_TAGS },
  (_, tag): Track => ({ name: `DMA tag ${tag}`, kind: 'values', shown: true }),
);
/** By a row's directions. */
const PENDING_NAMES = ['', 'get pending', 'put pending', 'get and put pending'];
const POSITION: EventField = { name: 'position', type: 'number', role: 'position' };
const DURATION: EventField = { name: DURATION_FIELD, type: 'number' };

class RowReader {
  /** By twice the shape, and one more for an interval. */
  private readonly readings: number[] = [];
  /** By shape. */
  private readonly calls: number[] = [];
  private readonly pendings: number[] = [];
  private readonly holders = new Map<number, number>();
  private readonly states: number[] = [];
  private readonly values = new Float64Array(MOST_FIELDS + 2);

  constructor(
    private readonly context: CellContext,
    private readonly rows: Float64Array,
    private readonly sink: Sink,
  ) {
    // Tracks are numbered as they are first heard of, and shown in that order.
    const tags = TAGS.filter((_, tag) => context.usedTags & (1 << tag));
    for (const track of [STATE, ...(context.hasCalls ? [CALLS] : []), HOLDER, ...tags])
      sink.defineFamily({ track, family: '' });
  }

  read(): void {
    const { rows } = this;
    for (let at = 0; at < rows.length; at += rows[at]) {
      const kind = rows[at + 1];
      if (kind === RECORD) this.record(at);
      else if (kind === PENDING) this.pending(at + 2);
      else if (kind === WORD) this.word(at + 2);
      else this.stay(this.context.stays[rows[at + 2]]);
    }
  }

  /** What a context does is kept within its run: an interval that spans a switch, and a record that slack lets stray. */
  private ns(run: number, ticks: number): number {
    if (run === NONE) return nsOfTicks(this.context, ticks);
    const { offset, start, end } = this.context.stays[run];
    return nsOfTicks(this.context, Math.max(start, Math.min(end, offset + ticks)));
  }

  private speLane(run: number): number {
    return run === NONE ? NONE : this.context.stays[run].speLane;
  }

  private record(at: number): void {
    const { rows, sink, values, context } = this;
    const shape = rows[at + 2];
    const lane = sink.lane(context.laneOfActor[rows[at + 3]]);
    const run = rows[at + 4];
    const endNs = this.ns(run, rows[at + 5]);
    const isInterval = !Number.isNaN(rows[at + 6]);
    const { name, fields } = context.shapes[shape];
    let count = 0;
    for (; count < fields.length; count++) {
      const value = rows[at + RECORD_HEAD + count];
      values[count] = fields[count].type === 'text' ? sink.defineText(context.texts[value]) : value;
    }
    if (isInterval) {
      const startNs = this.ns(run, rows[at + 5] - rows[at + 6]);
      this.calls[shape] ??= this.define(name, CALL_CATEGORIES[callKind(name)], CALLS);
      lane.span(startNs, endNs, this.calls[shape]);
      if (this.speLane(run) !== NONE) sink.lane(this.speLane(run)).span(startNs, endNs, this.calls[shape]);
      values[count++] = endNs - startNs;
    }
    values[count++] = rows[at + 7];
    const reading = 2 * shape + Number(isInterval);
    this.readings[reading] ??= sink.defineReading({
      event: { name, fields: [...fields, ...(isInterval ? [DURATION] : []), POSITION] },
    });
    lane.read(endNs, this.readings[reading], values, count);
  }

  private pending(at: number): void {
    const { rows, sink, context } = this;
    const key = rows[at] * PENDING_NAMES.length + rows[at + 1];
    this.pendings[key] ??= this.define(PENDING_NAMES[rows[at + 1]], 'dma', TAGS[rows[at]]);
    const region = this.pendings[key];
    const first = rows[at + 2];
    const last = rows[at + 4];
    const startNs = this.ns(first, rows[at + 3]);
    const endNs = this.ns(last, rows[at + 5]);
    sink.lane(context.stays[first].lane).span(startNs, endNs, region);
    for (let run = first; run !== NONE && run <= last; run = context.stays[run].next) {
      const { speLane, start, end } = context.stays[run];
      if (speLane === NONE) continue;
      const fromNs = run === first ? startNs : nsOfTicks(context, start);
      sink.lane(speLane).span(fromNs, run === last ? endNs : nsOfTicks(context, end), region);
    }
  }

  private word(at: number): void {
    const { rows, sink } = this;
    const box = rows[at];
    const writer = this.context.laneOfActor[rows[at + 1]];
    const reader = this.context.laneOfActor[rows[at + 4]];
    const sendNs = this.ns(rows[at + 2], rows[at + 3]);
    const postNs = this.ns(rows[at + 5], rows[at + 6] - rows[at + 7]);
    const receiveNs = this.ns(rows[at + 5], rows[at + 6]);
    sink.lane(writer).message(sendNs, postNs, receiveNs, reader, box, WORD_BYTES, MAILBOX);
    const from = this.speLane(rows[at + 2]);
    const to = this.speLane(rows[at + 5]);
    if (from !== NONE) sink.lane(from).message(sendNs, postNs, receiveNs, reader, box, WORD_BYTES, MAILBOX);
    if (to !== NONE) sink.lane(writer).message(sendNs, postNs, receiveNs, to, box, WORD_BYTES, MAILBOX);
  }

  private stay({ lane, speLane, waitStart, start, end }: PlacedStay): void {
    const { sink, context, states } = this;
    const [waitNs, startNs, endNs] = [waitStart, start, end].map((ticks) => nsOfTicks(context, ticks));
    if (waitNs < startNs) {
      states[0] ??= sink.defineRegion({ name: CELL_STATES.out, track: STATE });
      sink.lane(lane).span(waitNs, startNs, states[0]);
    }
    states[1] ??= sink.defineRegion({ name: context.hasCalls ? CELL_STATES.spe : CELL_STATES.bound, track: STATE });
    sink.lane(lane).span(startNs, endNs, states[1]);
    if (speLane === NONE) return;
    const holder =
      this.holders.get(lane) ??
      sink.defineRegion({ name: { text: context.laneNames[lane], category: 'unknown', lane }, track: HOLDER });
    this.holders.set(lane, holder);
    sink.lane(speLane).span(startNs, endNs, states[1]);
    sink.lane(speLane).span(startNs, endNs, holder);
  }

  private define(text: string, category: Region['name']['category'], track: Track): number {
    return this.sink.defineRegion({ name: { text, category }, track });
  }
}

export function readRows(context: CellContext, bytes: Uint8Array, sink: Sink): void {
  new RowReader(context, new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8), sink).read();
}
