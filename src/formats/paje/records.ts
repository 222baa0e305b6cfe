/** The second pass: one part's lines that have a time. */
import type { Fault } from '../../model/diagnostics';
import type { Sink } from '../../model/sink';
import { type EventField, NONE, type Track } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import { type EventDef, kindNamed } from './eventDefs';
import { BAD_LINE, UNDEFINED_NAME, UNKNOWN_EVENT, WILD_TIME } from './faults';
import type { LanePlan } from './lanes';
import { Line, type TimeScale } from './line';
import { carriesMessages, categoryOf, hasTagsInKeys, operationOf, trackOf } from './meanings';
import { lookUp, type PajeType, ROOT, type Survey } from './survey';

export interface PajeContext
  extends Pick<Survey, 'defs' | 'defOfId' | 'types' | 'typeNames' | 'containerNames'>,
    Pick<LanePlan, 'laneOfContainer' | 'endWith'> {
  file: string;
  scale: TimeScale;
  /** By lane. */
  isRank: Uint8Array;
}

/** Unlike `NONE`, a `ByteTable` remembers it. */
const UNKNOWN = -2;
const known = (number: number): number => (number === NONE ? UNKNOWN : number);

const TYPE_KINDS = ['state', 'link', 'event', 'variable'];
const [STATE, LINK, EVENT, VARIABLE] = TYPE_KINDS.keys();

const [MINUS, ZERO, UNDERSCORE] = [45, 48, 95];

/** A type, with what this part has defined for it so far. */
interface UsedType {
  type: PajeType;
  number: number;
  /** Its place in `TYPE_KINDS`. */
  kind: number;
  isStack: boolean;
  track: Track;
  isMessage: boolean;
  hasTags: boolean;
  /** Of a state type: to regions. */
  values?: ByteTable;
  /** Its family of states, or its counter's reading. */
  defined?: number;
}

class PartReader {
  private readonly line: Line;
  private readonly defs: EventDef[];
  private readonly ids: ByteTable;
  private readonly types: ByteTable;
  private readonly containers: ByteTable;
  private readonly sites = new Map<string, number>();
  private readonly texts = new Map<string, number>();
  private readonly eventReadings = new Map<string, number>();
  private readonly usedTypes: UsedType[] = [];
  /** By region. */
  private readonly operations: number[] = [];
  private readonly values = new Float64Array(256);

  constructor(
    private readonly context: PajeContext,
    bytes: Uint8Array,
    private readonly sink: Sink,
  ) {
    const line = new Line(bytes);
    const table = (learn: (text: string) => number) =>
      new ByteTable(bytes, (from, to) => known(learn(line.decode(from, to))));
    this.line = line;
    this.defs = context.defs.map((def) => ({ ...def, kind: kindNamed(def.kind) ?? def.kind }));
    this.ids = table((id) => context.defOfId.get(id) ?? NONE);
    this.containers = table((name) => lookUp(context.containerNames, name));
    this.types = table((name) => {
      const number = lookUp(context.typeNames, name);
      if (number === NONE) return NONE;
      const type = context.types[number];
      const track = trackOf(type);
      this.usedTypes.push({
        type,
        number,
        kind: TYPE_KINDS.indexOf(type.kind),
        isStack: track.kind === 'stack',
        track,
        isMessage: carriesMessages(type),
        hasTags: hasTagsInKeys(type),
        values: undefined,
        defined: undefined,
      });
      return this.usedTypes.length - 1;
    });
  }

  read(): void {
    const { line, context } = this;
    while (line.next()) {
      if (line.isComment || line.isHeader) continue;
      const id = this.ids.get(line.from[0], line.to[0]);
      if (id === UNKNOWN) {
        this.report(UNKNOWN_EVENT);
        continue;
      }
      const def = this.defs[id];
      if (def.time === NONE) continue;
      line.split();
      const ns = line.count < def.least ? Number.NaN : line.time(def.time, context.scale);
      if (Math.abs(ns) <= Number.MAX_SAFE_INTEGER) this.record(def, ns);
      else this.report(Number.isNaN(ns) ? BAD_LINE : WILD_TIME);
    }
    this.sink.countLines(context.file, line.number);
  }

  private report(fault: Fault, detail?: string): void {
    this.sink.report(fault, { file: this.context.file, line: this.line.number, detail });
  }

  private find(table: ByteTable, field: number): number {
    return table.get(this.line.from[field], this.line.to[field]);
  }

  /** It reports a container that has none. */
  private laneAt(field: number): number {
    const container = this.find(this.containers, field);
    const lane = container === UNKNOWN ? NONE : this.context.laneOfContainer[container];
    if (lane === NONE) this.report(UNDEFINED_NAME, `container ${this.line.text(field)}`);
    return lane;
  }

  private record(def: EventDef, ns: number): void {
    const { kind } = def;
    if (kind === 'CreateContainer' || kind === 'DestroyContainer') {
      this.lifeEvent(def, ns);
      return;
    }
    const isLink = kind === 'StartLink' || kind === 'EndLink';
    const lane = this.laneAt(isLink ? def.peer : def.container);
    if (lane === NONE) return;
    const type = this.find(this.types, def.type);
    const used = type === UNKNOWN ? undefined : this.usedTypes[type];
    const isState = kind === 'PushState' || kind === 'PopState' || kind === 'SetState' || kind === 'ResetState';
    const wanted = isState ? STATE : isLink ? LINK : kind === 'NewEvent' ? EVENT : VARIABLE;
    if (used?.kind !== wanted) this.report(UNDEFINED_NAME, `type ${this.line.text(def.type)}`);
    else if (isState) this.state(def, ns, lane, used);
    else if (isLink) this.link(def, ns, lane, used);
    else if (kind === 'NewEvent') this.event(def, ns, lane, used);
    else this.variable(def, ns, lane, used);
  }

  private lifeEvent(def: EventDef, ns: number): void {
    const { line, sink } = this;
    const isCreated = def.kind === 'CreateContainer';
    // SimGrid destroys the root, which seldom has a lane.
    if (!isCreated && this.find(this.containers, def.name) === ROOT) return;
    const lane = this.laneAt(isCreated && line.text(def.alias) ? def.alias : def.name);
    if (lane === NONE) return;
    if (isCreated) sink.lane(lane).touch(ns);
    else for (const ended of [lane, ...(this.context.endWith.get(lane) ?? [])]) sink.lane(ended).leaveAll(ns, NONE);
  }

  private state(def: EventDef, ns: number, lane: number, used: UsedType): void {
    const { sink } = this;
    const { kind } = def;
    const out = sink.lane(lane);
    used.defined ??= sink.defineFamily({ track: used.track, family: '' });
    if (kind === 'PopState') out.leave(ns, used.defined);
    else if (kind !== 'PushState') out.leaveAll(ns, used.defined);
    if (kind === 'PopState' || kind === 'ResetState') return;
    used.values ??= new ByteTable(this.line.bytes, (from, to) => this.defineState(used, this.line.decode(from, to)));
    const region = this.find(used.values, def.value);
    out.enter(ns, region);
    if (!used.isStack) return;
    if (this.operations[region] !== NONE && this.context.isRank[lane] === 1)
      out.collective(ns, this.operations[region]);
    if (def.file !== NONE && def.file < this.line.count) out.site(ns, this.site(def));
  }

  private defineState({ type, track }: UsedType, value: string): number {
    const text = type.values.get(value) ?? value;
    const region = this.sink.defineRegion({ name: { text, category: categoryOf(text, type) }, track, family: '' });
    this.operations[region] = operationOf(text);
    return region;
  }

  private site(def: EventDef): number {
    const [file, line] = [this.line.text(def.file), this.line.value(def.line) || undefined];
    const key = `${line} ${file}`;
    const site = this.sites.get(key) ?? this.sink.defineSite([{ file, line }]);
    this.sites.set(key, site);
    return site;
  }

  private variable(def: EventDef, ns: number, lane: number, used: UsedType): void {
    const value = this.line.value(def.value);
    if (!Number.isFinite(value)) {
      this.report(BAD_LINE);
      return;
    }
    used.defined ??= this.sink.defineReading({ counters: [{ name: used.type.name, mode: 'level' }] });
    this.values[0] = value;
    if (def.kind === 'SetVariable') this.sink.lane(lane).read(ns, used.defined, this.values, 1);
    else this.sink.lane(lane).adjust(ns, used.defined, def.kind === 'AddVariable' ? value : -value);
  }

  /** A declared value names its events. Any other may be free text, so it is a field of its type's events. */
  private event(def: EventDef, ns: number, lane: number, { type, number }: UsedType): void {
    const { line, sink, values } = this;
    const value = line.text(def.value);
    const declared = type.values.get(value);
    const extras =
      declared === undefined ? [{ name: 'value', place: def.value, isNumber: false }, ...def.extras] : def.extras;
    const key = `${line.text(0)} ${number} ${declared === undefined ? '' : `=${declared}`}`;
    let reading = this.eventReadings.get(key);
    if (reading === undefined) {
      const fields = extras.map(({ name, isNumber }): EventField => ({ name, type: isNumber ? 'number' : 'text' }));
      reading = sink.defineReading({ event: { name: declared ?? type.name, fields } });
      this.eventReadings.set(key, reading);
    }
    for (const [i, { place, isNumber }] of extras.entries()) {
      values[i] = isNumber ? line.value(place) : place < line.count ? this.text(line.text(place)) : NONE;
    }
    sink.lane(lane).read(ns, reading, values, extras.length);
  }

  private text(text: string): number {
    const number = this.texts.get(text) ?? this.sink.defineText(text);
    this.texts.set(text, number);
    return number;
  }

  private link(def: EventDef, ns: number, lane: number, { number, isMessage, hasTags }: UsedType): void {
    const { line } = this;
    const out = this.sink.lane(lane);
    const { bytes } = line;
    const from = line.from[def.key];
    const to = line.to[def.key];
    if (!isMessage || (hasTags && namesNoRank(bytes, from, to))) {
      out.touch(ns);
      return;
    }
    // Two independent 32-bit hashes of type, container and key: 10^7 links collide once in 300,000 traces.
    const container = this.find(this.containers, def.container);
    let high = Math.imul(number + 1, 0x9e3779b1) ^ Math.imul(container + 3, 0x85ebca6b);
    let low = Math.imul(number + 1, 0xc2b2ae35) ^ Math.imul(container + 3, 0x27d4eb2f);
    for (let at = from; at < to; at++) {
      high = Math.imul(high ^ bytes[at], 0x2c1b3c6d);
      high ^= high >>> 15;
      low = Math.imul(low ^ bytes[at], 0x297a2d39);
      low ^= low >>> 13;
    }
    if (def.kind === 'EndLink') out.endLink(ns, high, low);
    else {
      const size = line.value(def.size);
      out.startLink(ns, high, low, hasTags ? tagIn(bytes, from, to) : 0, size >= 0 && size < 2 ** 64 ? size : 0);
    }
  }
}

/** SimGrid's keys are `source_target_tag_number`, and it writes half a link, with a negative rank, for MPI_PROC_NULL. */
function namesNoRank(bytes: Uint8Array, from: number, to: number): boolean {
  let at = from;
  while (at < to && bytes[at] !== UNDERSCORE) at++;
  return bytes[from] === MINUS || (at + 1 < to && bytes[at + 1] === MINUS);
}

/** The number after the second underscore, or 0. */
function tagIn(bytes: Uint8Array, from: number, to: number): number {
  let at = from;
  for (let underscores = 0; at < to && underscores < 2; at++) if (bytes[at] === UNDERSCORE) underscores++;
  const isNegative = at < to && bytes[at] === MINUS;
  let tag = 0;
  for (at += Number(isNegative); at < to && bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++)
    tag = (10 * tag + bytes[at] - ZERO) | 0;
  return isNegative ? -tag | 0 : tag;
}

export function readRecords(context: PajeContext, bytes: Uint8Array, sink: Sink): void {
  new PartReader(context, bytes, sink).read();
}
