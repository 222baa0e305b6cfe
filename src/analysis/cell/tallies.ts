/** The small accumulators that the parts of the analysis share. */
import { instantLimit, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import type { Trace } from '../../model/trace';
import type { CellWaits } from './results';

/** A scope's ranges, for a question about each record. */
export class Within {
  private readonly starts: number[];
  /** By range: the length of those before it. */
  private readonly beforeNs: number[] = [0];

  constructor(
    private readonly trace: Trace,
    readonly ranges: TimeRange[],
  ) {
    this.starts = ranges.map(({ startNs }) => startNs);
    for (const [i, { startNs, endNs }] of ranges.entries()) this.beforeNs.push(this.beforeNs[i] + endNs - startNs);
  }

  has(ns: number): boolean {
    const range = firstAbove(this.starts, ns) - 1;
    return range >= 0 && ns < instantLimit(this.trace, this.ranges[range]);
  }

  ns(startNs: number, endNs: number): number {
    return this.upTo(endNs) - this.upTo(startNs);
  }

  /** The parts of a stretch that are inside. */
  parts({ startNs, endNs }: TimeRange): TimeRange[] {
    return this.ranges
      .slice(Math.max(0, firstAbove(this.starts, startNs) - 1), firstAbove(this.starts, endNs))
      .map((range) => ({ startNs: Math.max(startNs, range.startNs), endNs: Math.min(endNs, range.endNs) }))
      .filter((part) => part.startNs < part.endNs);
  }

  private upTo(ns: number): number {
    const range = firstAbove(this.starts, ns) - 1;
    return range < 0 ? 0 : this.beforeNs[range] + Math.min(ns, this.ranges[range].endNs) - this.starts[range];
  }
}

export const noWaits = (): CellWaits => ({ count: 0, totalNs: 0 });

/** Returns whether the wait counts, which it does if it ends in the scope. Its time inside is added in any case. */
export function addWait(waits: CellWaits, within: Within, lane: number, startNs: number, endNs: number): boolean {
  const ns = within.ns(startNs, endNs);
  const counts = within.has(endNs);
  if (!counts && ns === 0) return false;
  waits.count += Number(counts);
  waits.totalNs += ns;
  const { longest } = waits;
  if (!longest || endNs - startNs > longest.endNs - longest.startNs) waits.longest = { lane, startNs, endNs };
  return counts;
}

const MOST_EXAMPLES = 48;

/** Keeps every n-th of an unknown number of things, doubling n whenever it has too many. */
export class Examples<T extends TimeRange> {
  private kept: T[] = [];
  private stride = 1;
  private seen = 0;

  /** Counts one more, and says whether to `keep` it. */
  wantsNext(): boolean {
    return this.seen++ % this.stride === 0;
  }

  keep(example: T): void {
    if (this.kept.push(example) <= MOST_EXAMPLES) return;
    this.kept = this.kept.filter((_, i) => i % 2 === 0);
    this.stride *= 2;
  }

  byTime(): T[] {
    return this.kept.toSorted((a, b) => a.startNs - b.startNs);
  }
}

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
