import { grown } from '../../columns';
import { checkLimit } from '../../limits';

const FREE = Number.NEGATIVE_INFINITY;
/** Rows are passed over a block at a time, since thousands of async slices may be open at once. */
const BLOCK = 64;

/** Gives the slices of one track their rows. It must hear them by start, the longer first. */
export class RowChooser {
  /** Slices that start inside another and end after it. */
  overlaps = 0;
  /** By row. */
  counts = new Int32Array(BLOCK);
  rowCount = 0;
  private busyUntilNs = new Float64Array(BLOCK).fill(FREE);
  /** By block: no row of it is free before this. */
  private blockedUntilNs = new Float64Array(1).fill(FREE);
  /** The rows of the last slice and of those around it, outermost first. */
  private around = new Int32Array(BLOCK);
  private aroundCount = 0;

  /** If it `nests`, a slice goes below the innermost one that holds it. */
  constructor(private readonly nests: boolean) {}

  choose(startNs: number, endNs: number, leastRow: number): number {
    const { busyUntilNs, around } = this;
    let row = 0;
    if (this.nests) {
      let count = this.aroundCount;
      let overlaps = false;
      for (; count > 0; count--) {
        const outerEndNs = busyUntilNs[around[count - 1]];
        if (outerEndNs <= startNs) continue;
        if (outerEndNs >= endNs) break;
        overlaps = true;
      }
      if (overlaps) this.overlaps++;
      row = Math.max(count > 0 ? around[count - 1] + 1 : 0, Math.min(leastRow, this.rowCount));
      this.aroundCount = count;
    }
    if (row < this.rowCount && busyUntilNs[row] > startNs) row = this.firstFree(row, startNs);
    if (row === this.rowCount) this.addRow();
    if (this.nests) this.around[this.aroundCount++] = row;
    this.busyUntilNs[row] = endNs;
    this.counts[row]++;
    return row;
  }

  private firstFree(from: number, ns: number): number {
    const { busyUntilNs, blockedUntilNs, rowCount } = this;
    for (let row = from; row < rowCount; ) {
      const block = Math.floor(row / BLOCK);
      const end = (block + 1) * BLOCK;
      let leastNs = row === end - BLOCK ? Number.POSITIVE_INFINITY : FREE;
      if (blockedUntilNs[block] <= ns) {
        for (; row < end; row++) {
          if (busyUntilNs[row] <= ns) return row;
          leastNs = Math.min(leastNs, busyUntilNs[row]);
        }
        blockedUntilNs[block] = leastNs;
      }
      row = end;
    }
    return rowCount;
  }

  private addRow(): void {
    checkLimit('nesting', ++this.rowCount);
    const { length } = this.counts;
    if (this.rowCount <= length) return;
    this.counts = grown(this.counts, 0);
    this.around = grown(this.around, 0);
    this.busyUntilNs = grown(this.busyUntilNs, 0).fill(FREE, length);
    this.blockedUntilNs = grown(this.blockedUntilNs, 0).fill(FREE, length / BLOCK);
  }
}
