import type { Region } from '../../model/sink';
import { NONE, type Track } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import { signedDecimal } from '../linux/fields';
import { type Head, MOST_ID_DIGITS } from '../linux/head';
import { code, decimal, decode, find, findLast, hasAt, skipDigits } from '../linux/scan';
import type { TextPart } from '../linux/textPart';

const [BAR, BEGIN, END, COUNTER, START, FINISH, START_ON_TRACK, FINISH_ON_TRACK] = [...'|BECSFGH'].map(code);

const ASYNC: Track = { name: 'Async slices', kind: 'values' };
const PRINTED_BY = 'tracing_mark_write: ';
const UNWANTED = -2;

type MarkedPart = Pick<TextPart, 'bytes' | 'sink' | 'system'> & { tracepoints: { labels: ByteTable } };

/** What programs write to `trace_marker` in the form of Android's atrace: `B|pid|name`, `E`, `C|pid|name|value`. */
export class Markers {
  private readonly counters: ByteTable;
  private readonly starts: ByteTable;
  private readonly finishes: ByteTable;
  private readonly value = new Float64Array(1);

  constructor(private readonly part: MarkedPart) {
    const { bytes, sink } = part;
    this.counters = new ByteTable(bytes, (from, to) => {
      const reading = sink.defineReading({ counters: [{ name: decode(bytes, from, to), mode: 'level' }] });
      return reading === NONE ? UNWANTED : reading;
    });
    this.starts = new ByteTable(bytes, (from, to) => sink.defineRegion(asyncRegion(decode(bytes, from, to))));
    this.finishes = new ByteTable(bytes, (from, to) => {
      const { track, family } = asyncRegion(decode(bytes, from, to));
      return sink.defineFamily({ track, family });
    });
  }

  /** Any other text, an instant's too, stays a plain event. */
  tell(head: Head, ns: number, start: number, to: number): void {
    const { bytes, system, tracepoints } = this.part;
    const from = hasAt(bytes, start, PRINTED_BY) ? start + PRINTED_BY.length : start;
    const letter = bytes[from];
    if (from >= to || (to > from + 1 && bytes[from + 1] !== BAR)) return;
    if (letter === END) {
      system.leaveFunction(ns, head.cpu, head.tid, NONE);
      return;
    }
    const bar = to > from + 2 ? skipDigits(bytes, from + 2) : to;
    if (bar >= to || bytes[bar] !== BAR || bar - from - 2 > MOST_ID_DIGITS) return;
    const given = decimal(bytes, from + 2, bar) | 0;
    const pid = given > 0 ? given : head.tid;
    if (letter === BEGIN) {
      if (head.pid === NONE && head.tid > 0 && given > 0) system.setProcess(head.tid, pid);
      system.enterFunction(ns, head.cpu, head.tid, tracepoints.labels.get(bar + 1, to));
    } else if (pid === 0) return;
    else if (letter === COUNTER) this.count(ns, pid, bar + 1, to);
    else if (letter === START || letter === START_ON_TRACK) this.tellAsync(true, ns, pid, from, to);
    else if (letter === FINISH || letter === FINISH_ON_TRACK) this.tellAsync(false, ns, pid, from, to);
  }

  protected tellAsync(isStart: boolean, ns: number, pid: number, from: number, to: number): void {
    const lane = this.part.system.threadLane(pid);
    if (isStart) lane.enter(ns, this.starts.get(from, to));
    else lane.leave(ns, this.finishes.get(from, to));
  }

  /** `name|value`, which Chrome follows with `|category`. */
  private count(ns: number, pid: number, from: number, to: number): void {
    const { bytes, system } = this.part;
    let bar = findLast(bytes, BAR, from, to);
    if (bar < from) return;
    this.value[0] = signedDecimal(bytes, bar + 1, to);
    if (Number.isNaN(this.value[0])) {
      bar = find(bytes, BAR, from, to);
      this.value[0] = signedDecimal(bytes, bar + 1, find(bytes, BAR, bar + 1, to));
    }
    if (Number.isNaN(this.value[0])) return;
    const reading = this.counters.get(from, bar);
    if (reading !== UNWANTED) system.threadLane(pid).read(ns, reading, this.value, 1);
  }
}

/** `S|pid|name|cookie` ends with the `F` of that name and cookie; `G|pid|track|name|cookie` with `H|pid|track|cookie`. */
export function asyncRegion(marker: string): Region {
  const [letter, , first, ...rest] = marker.split('|');
  const isOnTrack = letter === 'G' || letter === 'H';
  const cookie = isOnTrack ? rest.at(-1) : rest.findLast((piece) => /^-?\d+$/.test(piece));
  return {
    name: { text: letter === 'G' && rest.length > 1 ? rest[0] : first, category: 'unknown' },
    track: ASYNC,
    family: `${first}|${cookie}`,
  };
}
