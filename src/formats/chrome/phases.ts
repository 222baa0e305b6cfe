/** Tells the sink what each record means. */
import type { ExportHeader } from '../../model/chromeExport';
import type { Fault } from '../../model/diagnostics';
import type { Sink } from '../../model/sink';
import {
  ASYNC_BEGIN,
  ASYNC_END,
  FLOW_END,
  FLOW_END_AT_NEXT,
  FLOW_IN,
  FLOW_START,
  FLOW_STEP,
  SLICE_TRACK,
  type SliceSink,
  UNFINISHED,
} from '../../model/sliceSink';
import { NONE } from '../../model/trace';
import { asObject } from './container';
import { CounterReader } from './counters';
import { BAD_STRING, INCOMPLETE_RECORD, OTHER_PHASE } from './faults';
import { InstantWriter } from './instants';
import { compact, HAS_ODD_TEXT, HAS_SPACE, mendedValue, parseValue } from './json';
import { Key } from './keys';
import { exportedMeaning, meaningOf, TOTALS } from './meanings';
import type { RecordScanner } from './record';
import { type FoundLane, type KnownText, Vocabulary } from './vocabulary';

export interface ChromeFile {
  path: string;
  isBare: boolean;
  /** The records are in brackets, and not just one after another. */
  isList: boolean;
  isKineto: boolean;
  firstUs: number;
  /** Of a file that Strobe wrote. */
  exported?: Pick<ExportHeader, 'kinds' | 'counters'>;
}

/** A metadata record, such as `thread_name`, with its one value. */
export interface Label {
  what: string;
  pid: string;
  tid: string;
  value: string;
}

const COMPLETE = 0x58; // X
const [LOWER_E, LOWER_G, LOWER_P] = [0x65, 0x67, 0x70];
const [BY_ID, BY_BIND_ID] = [0, 1];

const LABEL_KEYS: Record<string, string> = {
  process_name: 'name',
  thread_name: 'name',
  process_labels: 'labels',
  process_sort_index: 'sort_index',
  thread_sort_index: 'sort_index',
};

export class PhaseReader {
  readonly labels: Label[] = [];
  readonly words: Vocabulary;
  /** Where the record starts in the part. */
  private start = 0;
  private readonly slices: SliceSink;
  private readonly counters: CounterReader;
  private readonly instants: InstantWriter;
  private readonly key = new Key();
  private readonly firstUs: number;
  private readonly isExported: boolean;
  private anySlice = NONE;

  constructor(
    private readonly record: RecordScanner,
    private readonly fileNumber: number,
    file: ChromeFile,
    private readonly sink: Sink,
    private readonly report: (fault: Fault, at: number, detail?: string) => void,
  ) {
    const kinds = new Map(file.exported?.kinds.map((kind) => [kind.cat, kind]));
    this.words = new Vocabulary(record, fileNumber, sink, (text, group, isAsync) => {
      const kind = kinds.get(group);
      return kind ? exportedMeaning(text, kind) : meaningOf(text, group, isAsync, file.isKineto);
    });
    this.slices = sink.slices();
    this.counters = new CounterReader(record, this.words, sink, file.exported?.counters);
    this.instants = new InstantWriter(record, sink);
    this.firstUs = file.firstUs;
    this.isExported = file.exported !== undefined;
  }

  /** Takes the record that was just scanned. */
  take(start: number): void {
    const { record } = this;
    const ns = 1000 * (record.us - this.firstUs) + record.ns;
    this.start = start;
    if (record.phase === COMPLETE && record.us === 0 && this.isTotal()) this.total(ns);
    else if (record.phase === COMPLETE && !Number.isNaN(ns))
      this.slice(this.words.thread(), ns, record.durationNs >= 0 ? ns + record.durationNs : UNFINISHED);
    else this.takeOther(ns);
  }

  private takeOther(ns: number): void {
    const { record, words } = this;
    const phase = String.fromCharCode(record.phase);
    if (phase === 'M') this.label();
    else if (record.phase === 0 || Number.isNaN(ns)) this.report(INCOMPLETE_RECORD, this.start);
    else if (phase === 'B') this.slice(words.thread(), ns, Number.NaN);
    else if (phase === 'E') this.end(ns);
    else if (phase === 's') this.flow(FLOW_START, ns);
    else if (phase === 'f') this.flow(record.binding === LOWER_E ? FLOW_END : FLOW_END_AT_NEXT, ns);
    else if (phase === 't') this.flow(FLOW_STEP, ns);
    else if (phase === 'b' || phase === 'S') this.async(ASYNC_BEGIN, ns);
    else if (phase === 'e' || phase === 'F') this.async(ASYNC_END, ns);
    else if (phase === 'n' || phase === 'T' || phase === 'p') this.slice(words.thread(), ns, ns, true);
    else if (phase === 'C') this.counters.read(ns);
    else if (phase === 'i' || phase === 'I' || phase === 'R') this.instant(ns);
    else this.report(OTHER_PHASE, this.start, `phase ${phase}`);
  }

  /** With an `endNs` of NaN it only begins. */
  private slice(lane: FoundLane, ns: number, endNs: number, isAsync = false): void {
    const { record } = this;
    const region = this.words.region(this.name(), isAsync);
    if (region.isOnGpu) lane.isOnGpu = true;
    if (Number.isNaN(endNs)) lane.sink.enter(ns, region.number);
    else lane.sink.span(ns, endNs, region.number);
    if (record.argsTo - record.argsFrom > 2) this.addArgs(lane);
    if (record.hasRareKeys && (record.flowsIn || record.flowsOut)) this.bind(lane, ns, region.number);
  }

  private isTotal(): boolean {
    const { bytes, argsFrom, argsTo, durationNs } = this.record;
    if (!this.words.name().text.startsWith('Total ') || !(durationNs >= 0)) return false;
    return Object.hasOwn(asObject(parseValue(bytes, argsFrom, argsTo)), 'avg ms');
  }

  /** Clang writes each of its sums as a slice from 0 on, and makes up a thread for it. */
  private total(ns: number): void {
    const lane = this.words.process();
    const region = this.sink.defineRegion({ name: { text: this.name().text, category: 'compute' }, track: TOTALS });
    lane.sink.span(ns, ns + this.record.durationNs, region);
    this.addArgs(lane);
  }

  private instant(ns: number): void {
    const { record, words } = this;
    const scope = record.instantScope;
    const lane = scope === LOWER_G ? words.whole() : scope === LOWER_P ? words.process() : words.thread();
    const isSlice = scope !== LOWER_G && scope !== LOWER_P && !this.isExported;
    if (record.argsTo > 0 && record.argsFlags & HAS_SPACE) {
      record.argsTo = compact(record.bytes, record.argsFrom, record.argsTo);
      record.argsFlags &= ~HAS_SPACE;
    }
    if (isSlice) this.slice(lane, ns, ns);
    this.instants.write(lane.sink, ns, isSlice ? words.name() : this.name(), record.argsFrom, record.argsTo);
  }

  private end(ns: number): void {
    const { record } = this;
    const lane = this.words.thread();
    if (this.anySlice === NONE) this.anySlice = this.sink.defineFamily({ track: SLICE_TRACK, family: '' });
    lane.sink.leave(ns, this.anySlice);
    if (record.argsTo - record.argsFrom > 2) this.addArgs(lane);
  }

  private bind({ number }: FoundLane, ns: number, region: number): void {
    const { record, slices } = this;
    const { high, low } = this.key
      .start(this.fileNumber, BY_BIND_ID)
      .addBytes(record.bytes, record.bindFrom, record.bindTo);
    if (record.flowsIn) slices.mark(FLOW_IN, number, ns, high, low, region);
    if (record.flowsOut) slices.mark(FLOW_START, number, ns, high, low, region);
  }

  private flow(kind: number, ns: number): void {
    const { record } = this;
    const { high, low } = this.keyOfId();
    this.slices.mark(kind, this.words.thread().number, ns, high, low, NONE);
    if (this.isExported && record.argsTo - record.argsFrom > 2) this.addArgs(undefined);
  }

  private async(kind: number, ns: number): void {
    const { record, words } = this;
    const region = kind === ASYNC_BEGIN ? words.region(this.name(), true).number : NONE;
    const { high, low } = this.keyOfId();
    this.slices.mark(kind, words.thread().number, ns, high, low, region);
    if (record.argsTo - record.argsFrom > 2) this.addArgs(undefined);
  }

  private keyOfId(): Key {
    const { record, words } = this;
    const { bytes } = record;
    const key = this.key.start(this.fileNumber, BY_ID).addText(words.name());
    key.addText(words.texts[words.numberOf(record.categoryFrom, record.categoryTo)]);
    if (record.isIdLocal && record.pidFrom > 0) key.addBytes(bytes, record.pidFrom, record.pidTo);
    return key.addBytes(bytes, record.scopeFrom, record.scopeTo).addBytes(bytes, record.idFrom, record.idTo);
  }

  private name(): KnownText {
    const name = this.words.name();
    if (name.isMended) this.report(BAD_STRING, this.start);
    return name;
  }

  /** To the lane's last record or, without a lane, to the last mark. */
  private addArgs(lane: FoundLane | undefined): void {
    let { bytes, argsFrom: from, argsTo: to } = this.record;
    const { argsFlags } = this.record;
    if (argsFlags & HAS_SPACE) to = compact(bytes, from, to);
    if (argsFlags & HAS_ODD_TEXT) {
      bytes = mendedValue(bytes, from, to);
      from = 0;
      to = bytes.length;
    }
    if (to - from <= 2) return;
    if (lane) lane.sink.args(bytes, from, to);
    else this.slices.markArgs(bytes, from, to);
  }

  private label(): void {
    const { record, words } = this;
    const what = words.name().text;
    if (!Object.hasOwn(LABEL_KEYS, what)) return;
    const value = asObject(parseValue(record.bytes, record.argsFrom, record.argsTo))[LABEL_KEYS[what]];
    const [pid, tid] = words.ids();
    if (typeof value === 'string' || typeof value === 'number') this.labels.push({ what, pid, tid, value: `${value}` });
  }
}
