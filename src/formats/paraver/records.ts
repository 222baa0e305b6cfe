import type { Fault } from '../../model/diagnostics';
import type { Sink } from '../../model/sink';
import { NONE } from '../../model/trace';
import { EventLineDecoder } from './eventLine';
import { Fields, PADDING_BYTES } from './fields';
import type { Pcf } from './labels';
import type { LaneMap } from './lanes';
import { Meanings } from './meanings';
import { TypeLists } from './typeLists';

export interface ParaverContext {
  file: string;
  nsPerUnit: number;
  /** Subtracted from every time, in the file's unit. It is exact as a float64. */
  baseTime: number;
  /** Where a state that is still open ends. */
  endTime: number;
  lanes: LaneMap;
  communicators: Map<number, number>[];
  pcf: Pcf;
  numericTypes: Set<number>;
}

const lineFault = (code: string, one: string, many: string): Fault => ({
  code,
  one: `A line was skipped because it ${one}`,
  many: `# lines were skipped because they ${many}`,
});

const BAD_LINE = lineFault('bad-line', 'is not a whole record', 'are not whole records');
const UNKNOWN_THREAD = lineFault(
  'unknown-thread',
  'names a thread that the header lacks',
  'name threads that the header lacks',
);
const BAD_TIME = lineFault('bad-time', 'has an impossible time', 'have impossible times');
const EXTRA_FIELDS: Fault = {
  code: 'extra-fields',
  one: 'A line holds more than one record; only its first was read',
  many: '# lines hold more than one record; only the first of each was read',
};

const NEWLINE = 10;
const STATE_FIELDS = 8;
const MESSAGE_FIELDS = 15;
/** 2^64 − 1 is the largest that any field holds. */
const LARGEST_FIELD = 2 ** 64;

/** Blank lines, comments, and the header with its communicators, which the plan has read. */
function isNoRecord(bytes: Uint8Array, start: number): boolean {
  let at = bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf ? start + 3 : start;
  while (bytes[at] === 32 || bytes[at] === 9 || bytes[at] === 13) at++;
  const letter = String.fromCharCode(bytes[at]);
  return letter === '\n' || letter === '#' || ('cCiI'.includes(letter) && bytes[at + 1] === 58);
}

class RecordDecoder {
  lines = 0;
  private readonly meanings: Meanings;
  private readonly events: EventLineDecoder;
  private readonly typeLists = new TypeLists();
  private readonly stateRegions = new Map<number, number>();
  /** In front of `stateRegions`. */
  private readonly lowStateRegions = new Int32Array(64).fill(NONE);

  constructor(
    private readonly context: ParaverContext,
    private readonly sink: Sink,
  ) {
    this.meanings = new Meanings(context.pcf, context.numericTypes);
    this.events = new EventLineDecoder(this.meanings, this.typeLists, context.communicators, sink);
  }

  /** The lines up to `end`, and the one that crosses it. `bytes` must be padded as `Fields` needs. */
  decode(bytes: Uint8Array, end: number): void {
    const fields = new Fields(bytes, this.typeLists);
    for (let start = 0; start < end; ) {
      const next = fields.scan(start);
      this.lines++;
      const fault = fields.count > 0 ? this.record(fields) : isNoRecord(bytes, start) ? undefined : BAD_LINE;
      if (fault) this.sink.report(fault, { file: this.context.file, line: this.lines });
      start = next;
    }
  }

  private record(fields: Fields): Fault | undefined {
    const { values, count } = fields;
    const kind = values[0];
    // Traces of 2004 repeat each collective, which their events also hold, in a record of kind 4.
    if (kind === 4) return undefined;
    const whole = kind === 2 ? count >= 8 && count % 2 === 0 : count >= (kind === 1 ? STATE_FIELDS : MESSAGE_FIELDS);
    if (!whole || kind < 1 || kind > 3) return BAD_LINE;
    const lane = this.laneAt(values, 2);
    if (lane === NONE) return UNKNOWN_THREAD;
    const ns = this.timeAt(fields, 5);
    if (Number.isNaN(ns)) return BAD_TIME;
    if (kind === 1) return this.state(fields, lane, ns);
    if (kind === 3) return this.message(fields, lane, ns);
    this.events.decode(fields, ns, this.sink.lane(lane), lane - (values[4] | 0) + 1);
    return undefined;
  }

  private state(fields: Fields, lane: number, startNs: number): Fault | undefined {
    const { endTime, baseTime, nsPerUnit } = this.context;
    const stillOpen = fields.values[6] === -1;
    const endNs = stillOpen ? Math.max(startNs, (endTime - baseTime) * nsPerUnit) : this.timeAt(fields, 6);
    if (!(endNs >= startNs && endNs <= Number.MAX_SAFE_INTEGER)) return BAD_TIME;
    const state = fields.values[7];
    const known = state >= 0 && state < this.lowStateRegions.length ? this.lowStateRegions[state | 0] : NONE;
    const region = known === NONE ? this.regionOfState(state) : known;
    this.sink.lane(lane).span(startNs, endNs, region);
    return fields.count > STATE_FIELDS ? EXTRA_FIELDS : undefined;
  }

  private regionOfState(state: number): number {
    const region = this.stateRegions.get(state) ?? this.sink.defineRegion(this.meanings.state(state));
    this.stateRegions.set(state, region);
    if (state >= 0 && state < this.lowStateRegions.length) this.lowStateRegions[state] = region;
    return region;
  }

  private message(fields: Fields, lane: number, sendNs: number): Fault | undefined {
    const { values } = fields;
    const peer = this.laneAt(values, 8);
    if (peer === NONE) return UNKNOWN_THREAD;
    const sentNs = this.timeAt(fields, 6);
    const postNs = this.timeAt(fields, 11);
    const receiveNs = this.timeAt(fields, 12);
    if (Number.isNaN(sentNs + postNs + receiveNs)) return BAD_TIME;
    if (!(values[13] >= 0 && values[13] <= LARGEST_FIELD)) return BAD_LINE;
    const sender = this.sink.lane(lane);
    const receiver = this.sink.lane(peer);
    sender.message(sendNs, postNs, receiveNs, peer, values[14] | 0, values[13]);
    sender.touch(sentNs);
    receiver.touch(postNs);
    receiver.touch(receiveNs);
    return fields.count > MESSAGE_FIELDS ? EXTRA_FIELDS : undefined;
  }

  /** The lane of the application, task and thread from field `index` on. */
  private laneAt(values: Float64Array, index: number): number {
    const { firstTask, laneOfTask, threadsOfTask } = this.context.lanes;
    const application = values[index];
    const task = values[index + 1];
    const thread = values[index + 2];
    if (application < 1 || application >= firstTask.length || task < 1) return NONE;
    const first = firstTask[(application | 0) - 1];
    if (task > firstTask[application | 0] - first) return NONE;
    const at = first + (task | 0) - 1;
    return thread < 1 || thread > threadsOfTask[at] ? NONE : laneOfTask[at] + (thread | 0) - 1;
  }

  /** NaN for a time that is negative, or too far from the others for a float64 to hold. */
  private timeAt(fields: Fields, index: number): number {
    const { baseTime, nsPerUnit } = this.context;
    const time = fields.values[index];
    if (time < 0 || time > LARGEST_FIELD) return Number.NaN;
    const since = time > Number.MAX_SAFE_INTEGER ? Number(fields.exact(index) - BigInt(baseTime)) : time - baseTime;
    const ns = since * nsPerUnit;
    return Math.abs(ns) <= Number.MAX_SAFE_INTEGER ? ns : Number.NaN;
  }
}

/** Decodes whole lines of a .prv file. The last may lack its newline. */
export function readRecords(context: ParaverContext, bytes: Uint8Array, sink: Sink): void {
  const decoder = new RecordDecoder(context, sink);
  const end = bytes.subarray(0, Math.max(0, bytes.length - PADDING_BYTES)).lastIndexOf(NEWLINE) + 1;
  decoder.decode(bytes, end);
  const rest = new Uint8Array(bytes.length - end + 1 + PADDING_BYTES).fill(NEWLINE);
  rest.set(bytes.subarray(end));
  decoder.decode(rest, bytes.length - end);
  sink.countLines(context.file, decoder.lines);
}
