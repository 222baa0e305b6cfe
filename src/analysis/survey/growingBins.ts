import { CATEGORIES } from '../../model/category';
import type { TimeRange } from '../../model/scope';
import type { Shares } from '../shares/shares';

const WIDTH = CATEGORIES.length;
const FINE_BINS = 1 << 14;
const COLUMNS = 2048;

/** Time by category over a run whose start and end are not yet known. Its bins double as the run turns out longer. */
export class GrowingBins {
  private ns = new Float64Array(FINE_BINS * WIDTH);
  private binNs = 1;
  /** The number of the first bin, counted from time 0. */
  private first = 0;
  minNs = Number.POSITIVE_INFINITY;
  maxNs = Number.NEGATIVE_INFINITY;

  /** It must come before any time in this stretch is added. */
  cover(minNs: number, maxNs: number): void {
    this.minNs = Math.min(this.minNs, minNs);
    this.maxNs = Math.max(this.maxNs, maxNs);
    let { binNs } = this;
    while (Math.floor(this.maxNs / binNs) - Math.floor(this.minNs / binNs) >= FINE_BINS) binNs *= 2;
    const first = Math.floor(this.minNs / binNs);
    if (binNs === this.binNs && first === this.first) return;
    const ns = new Float64Array(this.ns.length);
    for (let i = 0; i < ns.length; i++) {
      if (this.ns[i] === 0) continue;
      const bin = Math.floor(((this.first + Math.floor(i / WIDTH)) * this.binNs) / binNs) - first;
      ns[bin * WIDTH + (i % WIDTH)] += this.ns[i];
    }
    [this.ns, this.binNs, this.first] = [ns, binNs, first];
  }

  add(category: number, startNs: number, endNs: number): void {
    const { ns, binNs, first } = this;
    let bin = Math.floor(startNs / binNs);
    let fromNs = startNs;
    for (let edgeNs = (bin + 1) * binNs; edgeNs < endNs; edgeNs += binNs) {
      ns[((bin++ - first) | 0) * WIDTH + category] += edgeNs - fromNs;
      fromNs = edgeNs;
    }
    ns[((bin - first) | 0) * WIDTH + category] += endNs - fromNs;
  }

  /** A fine bin that lies across the edge of a column is shared out evenly. */
  shares({ startNs, endNs }: TimeRange): Shares {
    const bins = new Float32Array(COLUMNS * WIDTH);
    const categoryNs = CATEGORIES.map(() => 0);
    const columnNs = (endNs - startNs) / COLUMNS || 1;
    const columnAt = (bin: number) =>
      Math.max(0, Math.min(COLUMNS, ((this.first + bin) * this.binNs - startNs) / columnNs));
    this.ns.forEach((ns, i) => {
      if (ns === 0) return;
      const [bin, category] = [Math.floor(i / WIDTH), i % WIDTH];
      const [from, to] = [columnAt(bin), columnAt(bin + 1)];
      categoryNs[category] += ns;
      for (let column = Math.floor(from); column < to; column++) {
        const share = (Math.min(to, column + 1) - Math.max(from, column)) / (to - from);
        bins[column * WIDTH + category] += (share * ns) / columnNs;
      }
    });
    return { categoryNs, topNames: [], bins, binCount: COLUMNS };
  }
}
