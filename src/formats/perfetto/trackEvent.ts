/** One `TrackEvent`, decoded as far as both the survey and the reading need it. The same object serves every event. */
import { NONE } from '../../model/trace';
import { code } from '../linux/scan';
import type { Sequence } from './sequence';
import { INTERNED, type Texts } from './texts';
import { BY_ASYNC_ID, BY_THREAD, BY_UUID, type TrackNumbers } from './trackNumbers';
import { BYTES, FIXED64, VARINT, Wire } from './wire';

/** The first four are the format's own types. The others are phases of legacy events. */
export const BEGIN = 1;
export const END = 2;
export const INSTANT = 3;
export const COUNTER = 4;
export const COMPLETE = 5;
export const COUNTERS = 6;
export const FLOW_START = 7;
export const FLOW_STEP = 8;
export const FLOW_END = 9;
export const METADATA = 10;

const TYPE_OF_PHASE = new Map(
  Object.entries({
    BbS: BEGIN,
    EeF: END,
    X: COMPLETE,
    C: COUNTERS,
    s: FLOW_START,
    t: FLOW_STEP,
    f: FLOW_END,
    M: METADATA,
  }).flatMap(([phases, type]) => [...phases].map((phase) => [code(phase), type])),
);
const NESTED_ASYNC = [...'ben'].map(code);
const NAMED_ASYNC = [...'STpF'].map(code);

export const EVENT = {
  deltaUs: 1,
  categoryIds: 3,
  annotations: 4,
  taskExecution: 5,
  legacy: 6,
  type: 9,
  nameId: 10,
  track: 11,
  extraValues: 12,
  absoluteUs: 16,
  logMessage: 21,
  categories: 22,
  name: 23,
  value: 30,
  extraTracks: 31,
  place: 33,
  placeId: 34,
  oldFlows: 36,
  oldEndedFlows: 42,
  fractionalValue: 44,
  extraFractionalTracks: 45,
  extraFractionalValues: 46,
  flows: 47,
  endedFlows: 48,
} as const;

const LEGACY = {
  nameId: 1,
  phase: 2,
  durationUs: 3,
  unscopedId: 6,
  bindId: 8,
  localId: 10,
  globalId: 11,
  bindsToEnclosing: 12,
  flowDirection: 13,
  pid: 18,
  tid: 19,
} as const;

/** A list whose memory is kept from event to event. */
export class NumberList {
  readonly items = [Number.NaN];
  length = 0;

  push(item: number): void {
    this.items[this.length++] = item;
  }
}

export class Legacy {
  phase = 0;
  durationUs = Number.NaN;
  idHigh = 0;
  idLow = 0;
  isLocalId = false;
  bindHigh = 0;
  bindLow = 0;
  /** As bits: 1 if a flow comes in, and 2 if one goes out. */
  flowDirection = 0;
  bindsToEnclosing = false;
  pid = NONE;
  tid = NONE;
}

const NO_LEGACY = new Legacy();

export function hashText(hash: number, text: string): number {
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash + 1, 0x01000193);
}

export class TrackEvent {
  /** The message itself, for its arguments and flows. */
  readonly message = new Wire();
  type = 0;
  track = NONE;
  /** The track that it was written on, which a legacy asynchronous event leaves for one of its own. */
  writer = NONE;
  value = Number.NaN;
  hasArguments = false;
  hasFlows = false;
  /** For an event that does not use its packet's time; else NaN. */
  microseconds = Number.NaN;
  readonly legacy = new Legacy();
  /** Whole values, then fractional ones. */
  readonly extraTracks = [new NumberList(), new NumberList()];
  readonly extraValues = [new NumberList(), new NumberList()];
  private generation = Number.NaN;
  private nameId = NONE;
  private nameFrom = NONE;
  private nameTo = 0;
  private categoryId = NONE;
  private categoryFrom = NONE;
  private categoryTo = 0;
  private readonly wire = new Wire();
  private readonly inner = new Wire();

  constructor(
    private readonly tracks: TrackNumbers,
    private readonly texts: Texts,
  ) {}

  get hasName(): boolean {
    return this.nameId !== NONE || this.nameFrom !== NONE;
  }

  /** A number of the `Texts`, or `NONE`. */
  get name(): number {
    return this.textOf(INTERNED.name, this.nameId, this.nameFrom, this.nameTo);
  }

  /** The first, if it has several. */
  get category(): number {
    return this.textOf(INTERNED.category, this.categoryId, this.categoryFrom, this.categoryTo);
  }

  /** What, beside its id, tells one legacy flow or asynchronous track from another. */
  scopeHash(withName: boolean): number {
    const { texts, category } = this;
    const hash = hashText(0, category === NONE ? '' : texts.text(category));
    return withName && this.name !== NONE ? hashText(hash, texts.text(this.name)) : hash;
  }

  read(outer: Wire, sequence: Sequence, machine: number): void {
    const { inner, tracks } = this;
    this.reset(outer, sequence);
    for (const wire = this.wire.enter(outer); wire.next(); ) {
      switch (wire.field) {
        case EVENT.type:
          this.type = wire.low >= BEGIN && wire.low <= COUNTER ? wire.low : 0;
          break;
        case EVENT.nameId:
          this.nameId = wire.unsigned;
          break;
        case EVENT.categoryIds:
          if (this.categoryId === NONE && inner.enterList(wire, VARINT).nextItem()) this.categoryId = inner.unsigned;
          break;
        case EVENT.track:
          this.track = tracks.ofUuid(wire);
          break;
        case EVENT.extraValues:
          for (inner.enterList(wire, VARINT); inner.nextItem(); ) this.extraValues[0].push(inner.signed);
          break;
        case EVENT.annotations:
        case EVENT.taskExecution:
        case EVENT.logMessage:
        case EVENT.place:
        case EVENT.placeId:
          this.hasArguments = true;
          break;
        case EVENT.flows:
        case EVENT.endedFlows:
        case EVENT.oldFlows:
        case EVENT.oldEndedFlows:
          this.hasFlows = true;
          break;
        default:
          this.readRarer(wire, sequence);
      }
    }
    if (this.track === NONE) this.track = sequence.thread !== NONE ? sequence.thread : tracks.find(BY_UUID, 0, 0, 0);
    this.writer = this.track;
    if (this.legacy.phase !== 0) this.applyLegacy(sequence, machine);
    this.type ||= INSTANT;
  }

  private reset(outer: Wire, { generation, track }: Sequence): void {
    const { message, extraTracks, extraValues } = this;
    message.copyField(outer);
    this.generation = generation;
    this.track = track;
    this.type = this.value = 0;
    this.nameId = this.nameFrom = this.categoryId = this.categoryFrom = NONE;
    this.hasArguments = this.hasFlows = false;
    this.microseconds = Number.NaN;
    if (this.legacy.phase !== 0) Object.assign(this.legacy, NO_LEGACY);
    extraTracks[0].length = extraTracks[1].length = extraValues[0].length = extraValues[1].length = 0;
  }

  private readRarer(wire: Wire, sequence: Sequence): void {
    const { inner } = this;
    switch (wire.field) {
      case EVENT.name:
        this.nameFrom = wire.from;
        this.nameTo = wire.to;
        break;
      case EVENT.categories:
        if (this.categoryFrom !== NONE) break;
        this.categoryFrom = wire.from;
        this.categoryTo = wire.to;
        break;
      case EVENT.value:
        this.value = wire.signed;
        break;
      case EVENT.fractionalValue:
        this.value = wire.double;
        break;
      case EVENT.extraTracks:
      case EVENT.extraFractionalTracks: {
        const list = this.extraTracks[wire.field === EVENT.extraTracks ? 0 : 1];
        for (inner.enterList(wire, VARINT); inner.nextItem(); ) list.push(this.tracks.ofUuid(inner));
        break;
      }
      case EVENT.extraFractionalValues:
        for (inner.enterList(wire, FIXED64); inner.nextItem(); ) this.extraValues[1].push(inner.double);
        break;
      case EVENT.deltaUs:
        sequence.microseconds += wire.signed;
        this.microseconds = sequence.microseconds;
        break;
      case EVENT.absoluteUs:
        this.microseconds = wire.signed;
        break;
      case EVENT.legacy:
        if (wire.type === BYTES) this.readLegacy(inner.enter(wire));
    }
  }

  private readLegacy(wire: Wire): void {
    const { legacy } = this;
    legacy.phase = NONE;
    while (wire.next()) {
      const { field, high, low } = wire;
      if (field === LEGACY.phase) legacy.phase = low || NONE;
      else if (field === LEGACY.nameId) this.nameId = wire.unsigned;
      else if (field === LEGACY.durationUs) legacy.durationUs = wire.signed;
      else if (field === LEGACY.bindsToEnclosing) legacy.bindsToEnclosing = low !== 0;
      else if (field === LEGACY.flowDirection) legacy.flowDirection = low & 3;
      else if (field === LEGACY.pid) legacy.pid = low;
      else if (field === LEGACY.tid) legacy.tid = low;
      else if (field === LEGACY.bindId) {
        legacy.bindHigh = high;
        legacy.bindLow = low;
      } else if (field === LEGACY.unscopedId || field === LEGACY.localId || field === LEGACY.globalId) {
        legacy.idHigh = high;
        legacy.idLow = low;
        legacy.isLocalId = field === LEGACY.localId;
      }
    }
  }

  private applyLegacy(sequence: Sequence, machine: number): void {
    const { legacy, tracks } = this;
    const { phase, pid, tid } = legacy;
    if (pid !== NONE || tid !== NONE) {
      const ownPid = pid !== NONE ? pid : sequence.pid;
      this.track = this.writer = tracks.find(BY_THREAD, ownPid, tid !== NONE ? tid : ownPid, machine);
    }
    if (this.type !== 0) return;
    this.type = TYPE_OF_PHASE.get(phase) ?? INSTANT;
    const isNamed = NAMED_ASYNC.includes(phase);
    if (!isNamed && !NESTED_ASYNC.includes(phase)) return;
    const process = legacy.isLocalId ? (pid !== NONE ? pid : sequence.pid) : 0;
    this.track = tracks.find(BY_ASYNC_ID, legacy.idHigh, legacy.idLow, this.scopeHash(isNamed) ^ process);
  }

  private textOf(kind: number, id: number, from: number, to: number): number {
    if (from !== NONE) return this.texts.at(this.message.bytes, from, to);
    return id === NONE ? NONE : this.texts.interned(this.generation, kind, id);
  }
}
