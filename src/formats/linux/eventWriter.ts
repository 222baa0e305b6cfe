import type { LaneSink, Sink } from '../../model/sink';
import { type EventField, NONE } from '../../model/trace';
import { TupleTable } from '../paraver/tupleTable';
import { ByteTable } from './byteTable';
import type { EventType } from './eventTypes';
import { DECIMAL, type Fields, MOST_FIELDS, TEXT } from './fields';
import { decode } from './scan';

const OFFSET: EventField = { name: 'offset', type: 'number', role: 'position' };
const THREAD: EventField = { name: 'tid', type: 'number', role: 'thread' };
const STACK: EventField = { name: 'stack', type: 'text', role: 'stack' };

/** A tracepoint has a few sets of fields at most. Past this many, a name's events are kept as messages. */
const MOST_CLASSES_OF_NAME = 64;

/** Puts events on their lanes, each in the class that has its keys and their types. */
export class EventWriter {
  private readonly values = new Float64Array(MOST_FIELDS + 3);
  private readonly shapes = new TupleTable();
  private readonly readings: number[] = [];
  private readonly texts: ByteTable;

  constructor(
    private readonly sink: Sink,
    private readonly fields: Fields,
  ) {
    const { bytes } = fields;
    this.texts = new ByteTable(bytes, (from, to) => {
      const text = decode(bytes, from, to);
      return sink.defineText(text.includes('\n') ? text.replace(/[\r\n]+/g, '\n') : text);
    });
  }

  /** For a sink that wants no fields. A sample keeps its `stack`, which is a text's number. */
  writeBare(lane: LaneSink, ns: number, type: EventType, stack: number): void {
    const { name, isSample } = type;
    type.bareReading ??=
      this.sink.eventDetail === 'none'
        ? NONE
        : this.sink.defineReading({ event: isSample ? { name, fields: [STACK], isSample } : { name, fields: [] } });
    this.values[0] = stack;
    if (type.bareReading === NONE) lane.touch(ns);
    else lane.read(ns, type.bareReading, this.values, isSample ? 1 : 0);
  }

  /** Writes an event with the current fields. It fails if their class would be one too many. */
  write(lane: LaneSink, ns: number, type: EventType, offset: number, tid: number, stack: number, must: boolean) {
    const { fields, values, shapes } = this;
    const { count, form } = fields;
    const hasStack = type.isSample || stack !== NONE;
    shapes.clear();
    shapes.push(2 * type.id + (hasStack ? 1 : 0));
    for (let field = 0; field < count; field++) {
      values[2 + field] = fields.number(field);
      shapes.push(4 * fields.key[field] + form[field]);
    }
    let shape = shapes.get();
    if (shape === NONE) {
      if (type.classCount++ >= MOST_CLASSES_OF_NAME && !must) return false;
      shape = shapes.set(this.readings.push(this.define(type, hasStack)) - 1);
    }
    for (let field = 0; field < count; field++) {
      if (form[field] === TEXT) values[2 + field] = this.texts.get(fields.from[field], fields.to[field]);
    }
    values[0] = offset;
    values[1] = tid === NONE ? Number.NaN : tid;
    values[2 + count] = stack;
    if (this.readings[shape] === NONE) lane.touch(ns);
    else lane.read(ns, this.readings[shape], values, count + (hasStack ? 3 : 2));
    return true;
  }

  private define({ name, isSample }: EventType, hasStack: boolean): number {
    const { count, key, keyNames, form } = this.fields;
    const taken = new Set([OFFSET.name, THREAD.name, STACK.name]);
    const own = Array.from({ length: count }, (_, field): EventField => {
      let name = keyNames[key[field]];
      while (taken.has(name)) name += '_';
      taken.add(name);
      if (form[field] === TEXT) return { name, type: 'text' };
      return form[field] === DECIMAL || name === 'ret'
        ? { name, type: 'number' }
        : { name, type: 'number', base: 16, wraps: true };
    });
    const fields = [OFFSET, THREAD, ...own, ...(hasStack ? [STACK] : [])];
    return this.sink.defineReading({ event: isSample ? { name, fields, isSample } : { name, fields } });
  }
}
