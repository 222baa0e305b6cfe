import { grown } from '../../model/columns';
import { collectiveOperation, OTHER_COLLECTIVE } from '../../model/mpi';
import type { LaneSink, Sink } from '../../model/sink';
import { NONE } from '../../model/trace';
import { COMMUNICATOR, MPI_COLLECTIVE, RECEIVED_BYTES, SENT_BYTES } from './extrae';
import type { Fields } from './fields';
import { CALL, CALLER, COLLECTIVE_FACT, COUNTER, type Meanings, STEPS } from './meanings';
import { TupleTable } from './tupleTable';

const FIRST_PAIR = 6;
const CACHE_BITS = 10;

/** What a part has learnt about one event type. */
class KnownType {
  /** By value, the sink's number for its region or its label. */
  readonly byValue = new Map<number | string, number>();
  /** A region of this type, to leave by; or its reading, as an instant. */
  own = NONE;

  constructor(
    readonly type: number,
    readonly kind: number,
    readonly divisor: number,
  ) {}
}

/** Decodes the `type:value` pairs of event lines. */
export class EventLineDecoder {
  private readonly types = new Map<number, KnownType>();
  /** In front of `types`, which is too slow to ask at every pair. */
  private readonly recentTypes: KnownType[];
  private readonly counterSets = new TupleTable();
  private readonly callerLists = new TupleTable();
  private counterValues = new Float64Array(64);
  private readonly instantFields = new Float64Array(2);
  private readonly operationOfRegion = new Map<number, number>();

  /** `communicators` gives, by application from 0, the layout's number for each id. */
  constructor(
    private readonly meanings: Meanings,
    private readonly communicators: Map<number, number>[],
    private readonly sink: Sink,
  ) {
    this.recentTypes = new Array(1 << CACHE_BITS).fill(new KnownType(Number.NaN, STEPS, 1));
  }

  /** `rankLane` is the lane of the task that the line belongs to. */
  decode(fields: Fields, ns: number, out: LaneSink, rankLane: number): void {
    const { values, count } = fields;
    const { counterSets, callerLists, recentTypes } = this;
    if (count > this.counterValues.length) this.counterValues = grown(this.counterValues, count);
    const { counterValues } = this;
    counterSets.clear();
    callerLists.clear();
    let hasFacts = false;
    for (let i = FIRST_PAIR; i < count; i += 2) {
      const type = values[i];
      const value = values[i + 1];
      const slot = Math.imul(type, 0x9e3779b1) >>> (32 - CACHE_BITS);
      let known = recentTypes[slot];
      if (known.type !== type) known = recentTypes[slot] = this.learn(type);
      const { kind } = known;
      if (kind === COUNTER) {
        counterValues[counterSets.length] = known.divisor === 1 ? value : value / known.divisor;
        counterSets.push(type);
        // The counter's column rounds such a value, so an instant keeps its digits.
        if (Math.abs(value) > Number.MAX_SAFE_INTEGER) this.instant(known, fields, i + 1, ns, out);
      } else if (kind === CALLER) {
        if (value === 0) continue;
        callerLists.push(type);
        callerLists.push(value);
      } else if (kind === CALL || kind === STEPS) this.step(known, fields, i + 1, ns, out);
      else if (kind === COLLECTIVE_FACT) hasFacts = true;
      else this.instant(known, fields, i + 1, ns, out);
    }
    if (counterSets.length > 0) {
      const reading = counterSets.get();
      out.read(ns, reading === NONE ? this.defineCounters() : reading, counterValues, counterSets.length);
    }
    if (callerLists.length > 0) {
      const site = callerLists.get();
      out.site(ns, site === NONE ? this.defineSite(fields) : site);
    }
    if (hasFacts) this.describeCollective(fields, ns, out, rankLane);
    out.touch(ns);
  }

  private learn(type: number): KnownType {
    const known = this.types.get(type) ?? new KnownType(type, this.meanings.kindOf(type), this.meanings.divisor(type));
    this.types.set(type, known);
    return known;
  }

  private step(known: KnownType, fields: Fields, index: number, ns: number, out: LaneSink): void {
    const value = fields.values[index];
    if (value === 0) {
      if (known.own === NONE) known.own = this.sink.defineFamily(this.meanings.region(known.type, '0'));
      out.leave(ns, known.own);
      return;
    }
    const key = Math.abs(value) > Number.MAX_SAFE_INTEGER ? fields.text(index) : value;
    const region = known.byValue.get(key) ?? this.defineRegion(known, key);
    out.enter(ns, region);
    if (known.type === MPI_COLLECTIVE) out.collective(ns, this.operationOfRegion.get(region) as number);
  }

  private defineRegion(known: KnownType, value: number | string): number {
    const definition = this.meanings.region(known.type, String(value));
    const region = this.sink.defineRegion(definition);
    known.byValue.set(value, region);
    if (known.type === MPI_COLLECTIVE) {
      const operation = collectiveOperation(definition.name.text);
      this.operationOfRegion.set(region, operation < 0 ? OTHER_COLLECTIVE : operation);
    }
    return region;
  }

  private instant(known: KnownType, fields: Fields, index: number, ns: number, out: LaneSink): void {
    if (known.own === NONE) known.own = this.sink.defineReading({ event: this.meanings.eventClass(known.type) });
    const value = fields.values[index];
    const rounded = Math.abs(value) > Number.MAX_SAFE_INTEGER;
    const key = rounded ? fields.text(index) : value;
    let text = known.byValue.get(key);
    if (text === undefined) {
      const label = this.meanings.valueLabel(known.type, String(key)) ?? (rounded ? String(key) : undefined);
      text = label === undefined ? NONE : this.sink.defineText(label);
      known.byValue.set(key, text);
    }
    this.instantFields[0] = value;
    this.instantFields[1] = text;
    out.read(ns, known.own, this.instantFields, 2);
  }

  private defineCounters(): number {
    const { items, length } = this.counterSets;
    const counters = Array.from(items.subarray(0, length), (type) => this.meanings.counter(type));
    return this.counterSets.set(this.sink.defineReading({ counters }));
  }

  private defineSite(fields: Fields): number {
    const pairs: [number, string][] = [];
    for (let i = FIRST_PAIR; i < fields.count; i += 2) {
      const type = fields.values[i];
      if (this.learn(type).kind === CALLER && fields.values[i + 1] !== 0) pairs.push([type, fields.text(i + 1)]);
    }
    return this.callerLists.set(this.sink.defineSite(this.meanings.site(pairs)));
  }

  private describeCollective({ values, count }: Fields, ns: number, out: LaneSink, rankLane: number): void {
    let communicator = NONE;
    let root = NONE;
    let sentBytes = NONE;
    let receivedBytes = NONE;
    for (let i = FIRST_PAIR; i < count; i += 2) {
      const type = values[i];
      const value = values[i + 1];
      if (type < SENT_BYTES || type > COMMUNICATOR) continue;
      if (type === SENT_BYTES) sentBytes = value;
      else if (type === RECEIVED_BYTES) receivedBytes = value;
      else if (type === COMMUNICATOR) communicator = this.communicators[values[2] - 1].get(value) ?? NONE;
      else if (value !== 0) root = rankLane;
    }
    out.describeCollective(ns, communicator, root, sentBytes, receivedBytes);
  }
}
