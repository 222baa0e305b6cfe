/** Times as small whole numbers. Frozen. */
import { firstAtLeast } from '../search';
import type { LaneBatch, Messages } from '../trace';

export function timeColumns({ spans, sent, unmatched, counters, events }: LaneBatch): Float64Array[] {
  const series = new Set([...counters, ...events].map(({ timeNs }) => timeNs));
  return [spans.startNs, spans.endNs, sent.sendNs, sent.receiveNs, unmatched.receiveNs, ...series];
}

/** Series that share their times still do. A missing time stays missing. */
export function mapTimes(batch: LaneBatch, change: (time: number) => number): LaneBatch {
  const changed = new Map<Float64Array, Float64Array>();
  const of = (times: Float64Array): Float64Array => {
    if (times.length === 0) return times;
    const own = changed.get(times) ?? times.map((time) => (Number.isNaN(time) ? time : change(time)));
    changed.set(times, own);
    return own;
  };
  const messages = (table: Messages) => ({ ...table, sendNs: of(table.sendNs), receiveNs: of(table.receiveNs) });
  return {
    ...batch,
    spans: { ...batch.spans, startNs: of(batch.spans.startNs), endNs: of(batch.spans.endNs) },
    sent: messages(batch.sent),
    unmatched: messages(batch.unmatched),
    counters: batch.counters.map((series) => ({ ...series, timeNs: of(series.timeNs) })),
    events: batch.events.map((series) => ({ ...series, timeNs: of(series.timeNs) })),
  };
}

const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));

/** Numbers all times in order: those that are `stepNs` apart from `baseNs` on, and among them a few others. */
export class Grid {
  private readonly otherTicks: number[];

  constructor(
    readonly baseNs: number,
    readonly stepNs: number,
    /** Ascending. */
    readonly othersNs: number[],
  ) {
    this.otherTicks = othersNs.map((ns, i) => Math.ceil((ns - baseNs) / stepNs) + i);
  }

  tickOf(ns: number): number {
    const before = firstAtLeast(this.othersNs, ns);
    return this.othersNs[before] === ns ? this.otherTicks[before] : (ns - this.baseNs) / this.stepNs + before;
  }

  timeOf(tick: number): number {
    const before = firstAtLeast(this.otherTicks, tick);
    return this.otherTicks[before] === tick ? this.othersNs[before] : this.baseNs + (tick - before) * this.stepNs;
  }
}

/** The writer's choice: the longest step that all whole times keep to, other than those in `oddNs`. */
export function findGrid(batches: LaneBatch[], oddNs: number[]): Grid {
  const [odd, others] = [new Set(oddNs), new Set<number>()];
  let [someNs, stepNs] = [Number.NaN, 0];
  for (const column of batches.flatMap(timeColumns)) {
    for (const ns of column) {
      if (Number.isNaN(ns)) continue;
      if (odd.has(ns) || !Number.isSafeInteger(ns)) others.add(ns);
      else if (Number.isNaN(someNs)) someNs = ns;
      else stepNs = divisor(Math.abs(ns - someNs), stepNs);
    }
  }
  stepNs ||= 1;
  const baseNs = someNs % stepNs || 0;
  const offGrid = [...others].filter((ns) => !Number.isSafeInteger(ns) || ns % stepNs !== baseNs);
  return new Grid(
    baseNs,
    stepNs,
    offGrid.sort((a, b) => a - b),
  );
}
