import { LaneLog } from '../../model/build/laneLog';
import { type PartRecords, TableSink } from '../../model/build/tableSink';

/** By lane: how much it holds, and from when to when. */
export class LaneTotals {
  readonly weights: Float64Array;
  readonly minNs: Float64Array;
  readonly maxNs: Float64Array;

  constructor(laneCount: number) {
    this.weights = new Float64Array(laneCount);
    this.minNs = new Float64Array(laneCount).fill(Number.POSITIVE_INFINITY);
    this.maxNs = new Float64Array(laneCount).fill(Number.NEGATIVE_INFINITY);
  }

  add(lane: number, weight: number, minNs: number, maxNs: number): void {
    this.weights[lane] += weight;
    this.minNs[lane] = Math.min(this.minNs[lane], minNs);
    this.maxNs[lane] = Math.max(this.maxNs[lane], maxNs);
  }

  /** Those that have records. */
  lanes(): number[] {
    return [...this.weights.keys()].filter((lane) => this.minNs[lane] <= this.maxNs[lane]);
  }

  /** A part without records, which gives the lanes of other shares their times. */
  extentsWhere(isElsewhere: (lane: number) => boolean): PartRecords {
    const empty = { ...new LaneLog().extent(), words: new Int32Array(0), numbers: new Float64Array(0) };
    const lanes = this.lanes().filter(isElsewhere);
    const runs = lanes.map((lane) => ({ ...empty, lane, minNs: this.minNs[lane], maxNs: this.maxNs[lane] }));
    return { ...new TableSink(0).finishPart(), runs };
  }
}
