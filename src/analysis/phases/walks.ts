/** Ways to list the intervals of one lane, a batch at a time. */
import type { Sweep } from '../../model/activity';
import type { TimeRange } from '../../model/scope';
import { NONE, type Spans } from '../../model/trace';

/** Small enough to stay in the cache while several signals read it. */
export const BATCH = 1 << 12;

export interface Walk {
  hasEnded: boolean;
  /** Advances by at most `BATCH` segments, and returns the number of edges written. */
  fill(edgesNs: Float64Array): number;
}

/** Stretches in which a lane shows one of some names, neighbours joined. */
export class StretchWalk implements Walk {
  hasEnded = false;
  private isOpen = false;
  private openNs = 0;

  constructor(
    private readonly sweep: Sweep,
    private readonly isWanted: Uint8Array,
  ) {}

  fill(edgesNs: Float64Array): number {
    const { sweep, isWanted } = this;
    // Starts and ends alternate, so an odd count means that a stretch is open.
    let count = 0;
    if (this.isOpen) edgesNs[count++] = this.openNs;
    for (let left = BATCH; left > 0; left--) {
      if (!sweep.next()) {
        if (count & 1) edgesNs[count++] = sweep.endNs;
        this.hasEnded = true;
        break;
      }
      edgesNs[count] = sweep.startNs;
      count += (count & 1) ^ (sweep.name === NONE ? 0 : isWanted[sweep.name]);
    }
    this.isOpen = (count & 1) === 1;
    if (this.isOpen) this.openNs = edgesNs[--count];
    return count;
  }
}

/** Spans that have no other inside them, each by itself. */
export class LeafWalk implements Walk {
  hasEnded = false;

  constructor(
    private readonly sweep: Sweep,
    private readonly spans: Spans,
    private readonly range: TimeRange,
  ) {}

  fill(edgesNs: Float64Array): number {
    const { sweep, spans, range } = this;
    let count = 0;
    for (let left = BATCH; left > 0; left--) {
      this.hasEnded = !sweep.next();
      if (this.hasEnded) break;
      const { span, startNs, endNs } = sweep;
      if (span === NONE) continue;
      const startsHere = startNs === spans.startNs[span] || startNs === range.startNs;
      if (startsHere && (endNs === spans.endNs[span] || endNs === range.endNs)) {
        edgesNs[count++] = startNs;
        edgesNs[count++] = endNs;
      }
    }
    return count;
  }
}
