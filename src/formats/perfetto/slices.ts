/** Tells the sink what track events say: slices, instants, counters and flows. */
import { isMpiCall, mpiCategory } from '../../model/mpi';
import type { LaneSink, Sink } from '../../model/sink';
import * as marks from '../../model/sliceSink';
import { type Counter, type EventField, type Name, NONE } from '../../model/trace';
import { TupleTable } from '../paraver/tupleTable';
import { Annotations } from './annotations';
import type { PerfettoContext } from './context';
import type { Place } from './places';
import type { Texts } from './texts';
import * as kinds from './trackEvent';
import { EVENT, type TrackEvent } from './trackEvent';
import { FIXED64, VARINT, Wire } from './wire';

const FIELDS: EventField[] = [
  { name: 'offset', type: 'number', role: 'position' },
  { name: 'category', type: 'text' },
];
const NAME_FIELD: EventField = { name: 'name', type: 'text' };

/** What a number of the sink is kept under, beside two more numbers. */
const [REGION, FAMILY, INSTANT, COUNTER, LEGACY_COUNTER, TEXT] = [0, 1, 2, 3, 4, 5];
/** The sink's numbers are kept this much higher, since they may be `NONE`. */
const KEPT = 2;
/** Keeps the keys of tracks apart from those of atrace's asynchronous slices. */
const TRACK_KEY = 0x7472_6b73;

export class SliceWriter {
  private readonly slices: marks.SliceSink;
  private readonly annotations: Annotations;
  private readonly defined = new TupleTable();
  private readonly values = new Float64Array(FIELDS.length + 1);
  private readonly wire = new Wire();
  private readonly list = new Wire();

  /** `laneOf` gives the sink's lane for a row of the context's `owners`. */
  constructor(
    private readonly context: PerfettoContext,
    private readonly sink: Sink,
    private readonly texts: Texts,
    private readonly laneOf: (owner: number) => number,
  ) {
    this.slices = sink.slices();
    this.annotations = new Annotations(texts);
  }

  value(track: number, ns: number, value: number, sum: number): void {
    const place = this.context.places[track];
    if (!place?.counter) return;
    const { owner, counter } = place;
    let reading = this.find(COUNTER, track, 0);
    if (reading === undefined) {
      const { factor, isIncremental, ...own } = counter;
      reading = this.defineCounter(own);
    }
    this.read(owner, ns, reading, counter.factor * (counter.isIncremental ? sum : value));
  }

  event(event: TrackEvent, place: Place, ns: number, generation: number, position: number): void {
    const lane = this.laneOf(place.owner);
    const { type, legacy } = event;
    if (type === kinds.COUNTERS) this.legacyCounters(event, place, ns, generation);
    else if (type >= kinds.FLOW_START) this.legacyFlow(event, lane, ns);
    else {
      const hasArguments = event.hasArguments && this.annotations.write(event.message, generation);
      const hasFlows = event.hasFlows || legacy.flowDirection !== 0;
      if (type === kinds.INSTANT) this.instant(event, this.sink.lane(lane), ns, position);
      const region = type === kinds.END ? this.family(place) : this.region(place, event);
      const endNs = type === kinds.INSTANT ? ns : legacy.durationUs >= 0 ? ns + 1000 * legacy.durationUs : undefined;
      if (place.track === 0) this.nested(type, this.sink.lane(lane), ns, endNs, region, hasArguments);
      else this.beside(event, lane, ns, endNs, region, hasArguments);
      if (hasFlows) this.flows(event, lane, ns, region);
    }
  }

  private nested(type: number, lane: LaneSink, ns: number, endNs: number | undefined, region: number, has: boolean) {
    if (type === kinds.BEGIN) lane.enter(ns, region);
    else if (type === kinds.END) lane.leave(ns, region);
    else lane.span(ns, endNs ?? marks.UNFINISHED, region);
    if (has) lane.args(this.annotations.bytes, 0, this.annotations.length);
  }

  private beside(event: TrackEvent, lane: number, ns: number, endNs: number | undefined, region: number, has: boolean) {
    const { slices, annotations } = this;
    const { type, track } = event;
    if (type !== kinds.BEGIN && type !== kinds.END) {
      this.nested(type, this.sink.lane(lane), ns, endNs, region, has);
      return;
    }
    this.mark(type === kinds.END ? marks.ASYNC_END : marks.ASYNC_BEGIN, lane, ns, TRACK_KEY, track, region);
    if (has) slices.markArgs(annotations.bytes, 0, annotations.length);
  }

  private mark(kind: number, lane: number, ns: number, keyHigh: number, keyLow: number, region: number): void {
    this.sink.lane(lane).touch(ns);
    this.slices.mark(kind, lane, ns, keyHigh, keyLow, region);
  }

  private flows({ message, legacy }: TrackEvent, lane: number, ns: number, region: number): void {
    const { list } = this;
    for (const wire = this.wire.enter(message); wire.next(); ) {
      const { field } = wire;
      const ends = field === EVENT.endedFlows || field === EVENT.oldEndedFlows;
      if (!ends && field !== EVENT.flows && field !== EVENT.oldFlows) continue;
      for (list.enterList(wire, field >= EVENT.flows ? FIXED64 : VARINT); list.nextItem(); ) {
        this.mark(ends ? marks.FLOW_END : marks.FLOW_STEP, lane, ns, list.high, list.low, region);
      }
    }
    const kind = [NONE, marks.FLOW_IN, marks.FLOW_START, marks.FLOW_STEP][legacy.flowDirection];
    if (kind !== NONE) this.mark(kind, lane, ns, legacy.bindHigh, legacy.bindLow, region);
  }

  private legacyFlow(event: TrackEvent, lane: number, ns: number): void {
    const { type, legacy } = event;
    const end = legacy.bindsToEnclosing ? marks.FLOW_END : marks.FLOW_END_AT_NEXT;
    const kind = type === kinds.FLOW_START ? marks.FLOW_START : type === kinds.FLOW_STEP ? marks.FLOW_STEP : end;
    this.mark(kind, lane, ns, legacy.idHigh ^ event.scopeHash(true), legacy.idLow, NONE);
  }

  private legacyCounters({ message, name }: TrackEvent, { process }: Place, ns: number, generation: number): void {
    this.annotations.eachNumber(message, generation, (key, value) => {
      const reading =
        this.find(LEGACY_COUNTER, name, key) ??
        this.defineCounter({ name: `${this.nameOf(name)} ${this.texts.text(key)}`, mode: 'level' });
      this.read(process, ns, reading, value);
    });
  }

  /** A slice of no length is not drawn, so an instant is an event too. */
  private instant(event: TrackEvent, lane: LaneSink, ns: number, position: number): void {
    const { sink, values } = this;
    const { name, category } = event;
    const isListed = name === NONE || this.context.instantNames.has(this.texts.text(name));
    const count = sink.eventDetail !== 'fields' ? 0 : isListed ? FIELDS.length : FIELDS.length + 1;
    let reading = sink.eventDetail === 'none' ? NONE : this.find(INSTANT, isListed ? name : 0, Number(isListed));
    if (reading === undefined) {
      const fields = [...FIELDS, NAME_FIELD].slice(0, count);
      reading = this.keep(sink.defineReading({ event: { name: isListed ? this.nameOf(name) : 'Instant', fields } }));
    }
    if (count > 0) {
      values[0] = position;
      values[1] = this.text(category);
      if (!isListed) values[2] = this.text(name);
    }
    lane.read(ns, reading, values, count);
  }

  private read(owner: number, ns: number, reading: number, value: number): void {
    if (!Number.isFinite(value)) return;
    this.values[0] = value;
    this.sink.lane(this.laneOf(owner)).read(ns, reading, this.values, 1);
  }

  private region({ track }: Place, event: TrackEvent): number {
    const { name } = event;
    const known = this.find(REGION, track, name);
    if (known !== undefined) return known;
    const group = event.category === NONE ? {} : { group: this.texts.text(event.category) };
    const text = this.nameOf(name);
    const own: Name = { text, category: isMpiCall(text) ? mpiCategory(text) : 'compute', ...group };
    return this.keep(this.sink.defineRegion({ name: own, track: this.context.tracks[track] }));
  }

  private family({ track }: Place): number {
    return (
      this.find(FAMILY, track, 0) ??
      this.keep(this.sink.defineFamily({ track: this.context.tracks[track], family: '' }))
    );
  }

  private text(text: number): number {
    return text === NONE ? NONE : (this.find(TEXT, text, 0) ?? this.keep(this.sink.defineText(this.texts.text(text))));
  }

  private nameOf(name: number): string {
    return (name !== NONE && this.texts.text(name)) || '(no name)';
  }

  private defineCounter(counter: Counter): number {
    return this.keep(this.sink.defineReading({ counters: [counter] }));
  }

  private find(kind: number, a: number, b: number): number | undefined {
    const { defined } = this;
    defined.clear();
    defined.push(kind);
    defined.push(a);
    defined.push(b);
    const kept = defined.get();
    return kept === NONE ? undefined : kept - KEPT;
  }

  /** Under the key that was last sought. */
  private keep(number: number): number {
    return this.defined.set(number + KEPT) - KEPT;
  }
}
