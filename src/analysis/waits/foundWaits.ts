import { grown } from '../../model/columns';
import type { Trace } from '../../model/trace';
import { callKinds } from './callKinds';

/** In `slots`: the call has records and did not wait. A call without records has 0, and one that waited its row + 1. */
export const RECORDED = -1;

/** The waits in the order in which they are found, at most one to a call, and counts of what stood in the way. */
export class FoundWaits {
  readonly kinds: Uint8Array;
  /** By lane and span. */
  readonly slots: Int32Array[];
  count = 0;
  /** When the cause came, which is after the call's end if clocks disagree. */
  untilNs = new Float64Array(1024);
  causeLane = new Int32Array(1024);
  causeSpan = new Int32Array(1024);
  communicator = new Int32Array(1024);
  pattern = new Uint8Array(1024);
  readonly missed = { unmatched: 0, posts: 0, unpaired: 0, roots: 0, outOfOrder: 0 };
  /** The most by which a call ends before its cause starts. */
  skewNs = 0;

  constructor({ names, batches }: Trace) {
    this.kinds = callKinds(names);
    this.slots = batches.map(({ spans }) => new Int32Array(spans.name.length));
  }

  note(lane: number, span: number): void {
    const slots = this.slots[lane];
    if (slots[span] === 0) slots[span] = RECORDED;
  }

  noteOutOfOrder(byNs: number): void {
    this.missed.outOfOrder++;
    this.skewNs = Math.max(this.skewNs, byNs);
  }

  /** A call waits once, for the latest of its causes. */
  offer(
    lane: number,
    span: number,
    pattern: number,
    untilNs: number,
    causeLane: number,
    causeSpan: number,
    communicator: number,
  ): void {
    const slots = this.slots[lane];
    let row = slots[span] - 1;
    if (row < 0) {
      row = this.count++;
      if (row === this.untilNs.length) this.grow();
      slots[span] = row + 1;
    } else if (untilNs <= this.untilNs[row]) return;
    this.untilNs[row] = untilNs;
    this.causeLane[row] = causeLane;
    this.causeSpan[row] = causeSpan;
    this.communicator[row] = communicator;
    this.pattern[row] = pattern;
  }

  private grow(): void {
    this.untilNs = grown(this.untilNs, this.count);
    this.causeLane = grown(this.causeLane, this.count);
    this.causeSpan = grown(this.causeSpan, this.count);
    this.communicator = grown(this.communicator, this.count);
    this.pattern = grown(this.pattern, this.count);
  }
}
