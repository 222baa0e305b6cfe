/** Adds up where the time of a loop's iterations goes: all of it, or an even sample where that would take long. */

import { laneActivity, Sweep, traceCategories } from '../../model/activity';
import { CATEGORIES, COMPUTE } from '../../model/category';
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { scatter } from '../lod/strips';
import { countSpans } from './sequence';

/** A sample is windows of about this many spans: long enough to pay for finding their start. */
const SPANS_PER_WINDOW = 48;
const SEGMENTS_PER_SLICE = 1 << 15;
/** Starting a sweep costs about as much as this many of its segments. */
const COST_OF_A_START = 32;
const OFFSETS = 1 << 16;

export const spansWithin = ({ batches }: Trace, lanes: number[], range: TimeRange): number =>
  lanes.reduce((sum, lane) => sum + countSpans(batches[lane], batches[lane].rows, range), 0);

export class Tally {
  /** Of the iterations that are not left out. */
  private readonly categoryNs = new Float64Array(CATEGORIES.length);
  /** By iteration. */
  readonly computeNs: Float64Array;
  readonly activeNs: Float64Array;
  private iteration = 0;
  private untilYield = SEGMENTS_PER_SLICE;

  constructor(
    private readonly trace: Trace,
    private readonly lanes: number[],
    readonly boundariesNs: Float64Array,
    /** By iteration. */
    readonly leftOut: Uint8Array,
  ) {
    this.computeNs = new Float64Array(leftOut.length);
    this.activeNs = new Float64Array(leftOut.length);
  }

  /** By category. */
  shares(): Float64Array {
    const totalNs = this.categoryNs.reduce((sum, ns) => sum + ns, 0) || 1;
    return this.categoryNs.map((ns) => ns / totalNs);
  }

  /** Adds iterations `from` to `to`, reading about `mostSpans` of their spans. Returns whether that was all of them. */
  *add(from: number, to: number, mostSpans: number): Task<boolean> {
    const { trace, lanes, boundariesNs } = this;
    const [startNs, endNs] = [boundariesNs[from], boundariesNs[to]];
    const fraction = Math.min(1, mostSpans / spansWithin(trace, lanes, { startNs, endNs }));
    const windows = fraction < 1 ? Math.ceil(mostSpans / SPANS_PER_WINDOW / lanes.length) : 1;
    const cellNs = (endNs - startNs) / windows;
    for (const [done, lane] of lanes.entries()) {
      const surface = laneActivity(trace, lane);
      for (let window = 0; window < windows; window++) {
        const offset = ((1 - fraction) * scatter(done * windows + window, OFFSETS)) / OFFSETS;
        const fromNs = startNs + (window + offset) * cellNs;
        const sweep = new Sweep(surface, fromNs, fraction < 1 ? Math.min(endNs, fromNs + fraction * cellNs) : endNs);
        this.iteration = firstAbove(boundariesNs, fromNs) - 1;
        this.untilYield -= COST_OF_A_START;
        while (this.addSlice(sweep)) yield done / lanes.length;
      }
    }
    return fraction === 1;
  }

  /** Returns false once the sweep has ended. */
  private addSlice(sweep: Sweep): boolean {
    const { boundariesNs, leftOut, categoryNs, computeNs, activeNs } = this;
    const categories = traceCategories(this.trace);
    let at = this.iteration;
    while (this.untilYield-- > 0) {
      if (!sweep.next()) return false;
      const { name, startNs, endNs } = sweep;
      if (name === NONE) continue;
      const category = categories[name];
      for (let ns = startNs; ns < endNs; ) {
        while (boundariesNs[at + 1] <= ns) at++;
        const untilNs = boundariesNs[at + 1] < endNs ? boundariesNs[at + 1] : endNs;
        activeNs[at] += untilNs - ns;
        if (category === COMPUTE) computeNs[at] += untilNs - ns;
        if (leftOut[at] === 0) categoryNs[category] += untilNs - ns;
        ns = untilNs;
      }
    }
    this.iteration = at;
    this.untilYield = SEGMENTS_PER_SLICE;
    return true;
  }
}
