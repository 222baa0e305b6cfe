import { COMMUNICATOR, IS_ROOT, MPI_COLLECTIVE, RECEIVED_BYTES, SENT_BYTES } from '../../model/extraeNumbers';
import { collectiveOperation, OTHER_COLLECTIVE } from '../../model/mpi';
import type { LaneSink, Sink } from '../../model/sink';
import { NONE } from '../../model/trace';
import { FIRST_PAIR, type Fields } from './fields';
import { CALL, CALLER, COLLECTIVE_FACT, COUNTER, INSTANT, type Meanings, STEPS } from './meanings';
import { TupleTable } from './tupleTable';
import type { TypeLists } from './typeLists';

/** What a part has learnt about one event type. */
class KnownType {
  /** By value, the sink's number for its region or its label. */
  readonly byValue = new Map<number | string, number>();
  /** A region of this type, to leave by; or its reading, as an instant. */
  own = NONE;
  /** Ranks take turns making the same call, so the last one is worth trying before `byValue`. */
  lastValue = 0;
  lastRegion = NONE;

  constructor(
    readonly type: number,
    readonly kind: number,
    readonly divisor: number,
  ) {}
}

/** A type of a line, and the field that holds its value. */
interface Pair {
  known: KnownType;
  field: number;
}

/** The pairs of the lines that have one list of types, by what is done with them. */
interface LineShape {
  /** Steps and instants, in the line's order. */
  singles: Pair[];
  counters: Pair[];
  reading: number;
  counterValues: Float64Array;
  callers: Pair[];
  facts: Pair[];
}

/** Decodes the `type:value` pairs of event lines. */
export class EventLineDecoder {
  private readonly types = new Map<number, KnownType>();
  /** By list of types. */
  private readonly shapes: (LineShape | undefined)[] = [];
  private readonly callerLists = new TupleTable();
  private readonly instantFields = new Float64Array(2);
  private readonly operationOfRegion = new Map<number, number>();

  /** `communicators` gives, by application from 0, the layout's number for each id. */
  constructor(
    private readonly meanings: Meanings,
    private readonly typeLists: TypeLists,
    private readonly communicators: Map<number, number>[],
    private readonly sink: Sink,
  ) {}

  /** `rankLane` is the lane of the task that the line belongs to. */
  decode(fields: Fields, ns: number, out: LaneSink, rankLane: number): void {
    const { typeList } = fields;
    const shape = (typeList < this.shapes.length && this.shapes[typeList]) || this.learnShape(typeList);
    const { singles, counters, callers, facts } = shape;
    for (let i = 0; i < singles.length; i++) {
      const { known, field } = singles[i];
      if (known.kind === INSTANT) this.instant(known, fields, field, ns, out);
      else this.step(known, fields, field, ns, out);
    }
    if (shape.reading !== NONE || (fields.hasLarge && counters.length > 0)) this.readCounters(shape, fields, ns, out);
    else out.touch(ns);
    if (callers.length > 0) this.readCallers(callers, fields, ns, out);
    if (facts.length > 0) this.describeCollective(facts, fields.values, ns, out, rankLane);
  }

  private learnShape(typeList: number): LineShape {
    const pairs = this.typeLists.typesOf(typeList).map((type, i): Pair => {
      const known =
        this.types.get(type) ?? new KnownType(type, this.meanings.kindOf(type), this.meanings.divisor(type));
      this.types.set(type, known);
      return { known, field: FIRST_PAIR + 2 * i + 1 };
    });
    const ofKinds = (...kinds: number[]) => pairs.filter(({ known }) => kinds.includes(known.kind));
    const [singles, counters, callers, facts] = [
      ofKinds(CALL, STEPS, INSTANT),
      ofKinds(COUNTER),
      ofKinds(CALLER),
      ofKinds(COLLECTIVE_FACT),
    ];
    const definitions = counters.map(({ known }) => this.meanings.counter(known.type));
    const reading = counters.length > 0 ? this.sink.defineReading({ counters: definitions }) : NONE;
    const shape = { singles, counters, reading, counterValues: new Float64Array(counters.length), callers, facts };
    while (this.shapes.length <= typeList) this.shapes.push(undefined);
    this.shapes[typeList] = shape;
    return shape;
  }

  private readCounters(
    { counters, counterValues, reading }: LineShape,
    fields: Fields,
    ns: number,
    out: LaneSink,
  ): void {
    const { values } = fields;
    for (let i = 0; i < counters.length; i++) {
      const { known, field } = counters[i];
      counterValues[i] = known.divisor === 1 ? values[field] : values[field] / known.divisor;
      // The counter's column rounds such a value, so an instant keeps its digits.
      if (fields.hasLarge && Math.abs(values[field]) > Number.MAX_SAFE_INTEGER)
        this.instant(known, fields, field, ns, out);
    }
    out.read(ns, reading, counterValues, counters.length);
  }

  private readCallers(callers: Pair[], fields: Fields, ns: number, out: LaneSink): void {
    const { callerLists } = this;
    const { values } = fields;
    let isKnown = false;
    callerLists.clear();
    callerLists.push(fields.typeList);
    for (let i = 0; i < callers.length; i++) {
      const value = values[callers[i].field];
      if (value !== 0) isKnown = true;
      callerLists.push(value);
    }
    if (!isKnown) return;
    const site = callerLists.get();
    out.site(ns, site === NONE ? this.defineSite(callers, fields) : site);
  }

  private step(known: KnownType, fields: Fields, index: number, ns: number, out: LaneSink): void {
    const value = fields.values[index];
    if (value === 0) {
      if (known.own === NONE) known.own = this.sink.defineFamily(this.meanings.region(known.type, '0'));
      out.leave(ns, known.own);
      return;
    }
    const key = Math.abs(value) > Number.MAX_SAFE_INTEGER ? fields.text(index) : value;
    const region =
      (value === known.lastValue ? known.lastRegion : known.byValue.get(key)) ?? this.defineRegion(known, key);
    known.lastValue = key === value ? value : 0;
    known.lastRegion = region;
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

  private defineSite(callers: Pair[], fields: Fields): number {
    const given = callers.filter(({ field }) => fields.values[field] !== 0);
    const site = this.meanings.site(given.map(({ known, field }) => [known.type, fields.text(field)]));
    return this.callerLists.set(this.sink.defineSite(site));
  }

  private describeCollective(facts: Pair[], values: Float64Array, ns: number, out: LaneSink, rankLane: number): void {
    let communicator = NONE;
    let root = NONE;
    let sentBytes = NONE;
    let receivedBytes = NONE;
    for (let i = 0; i < facts.length; i++) {
      const { type } = facts[i].known;
      const value = values[facts[i].field];
      if (type === SENT_BYTES) sentBytes = value;
      else if (type === RECEIVED_BYTES) receivedBytes = value;
      else if (type === COMMUNICATOR) communicator = this.communicators[(values[2] | 0) - 1].get(value) ?? NONE;
      else if (type === IS_ROOT && value !== 0) root = rankLane;
    }
    out.describeCollective(ns, communicator, root, sentBytes, receivedBytes);
  }
}
