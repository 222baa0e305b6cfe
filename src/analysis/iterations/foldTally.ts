/** Lays the iterations of one row's lanes over one another, name by name. */
import type { Sweep } from '../../model/activity';
import { CATEGORIES } from '../../model/category';
import { SPANS_PER_SLICE } from '../../model/task';
import { NONE } from '../../model/trace';

/** Two for each degree, were it drawn as a circle; about a panel's width in pixels. */
export const FOLD_COLUMNS = 720;
/** Bounds the memory at 12 MB. Further names of a row count towards their category only. */
const MOST_SLOTS = 2048;
const STRIDE = FOLD_COLUMNS + 2;
/** Running sums leave rounding errors far below this where nothing was. */
const LEAST_SHARE = 1e-9;

/** One row of a fold, with shares of all `CATEGORIES`. */
export interface FoldRow {
  shares: Float32Array;
  typicalName: Int32Array;
  agreement: Float32Array;
}

export class FoldTally {
  /** Slot after slot: how the time covered changes from one column to the next. The first slots are the categories. */
  private steps = new Float64Array(STRIDE * 2 * CATEGORIES.length);
  private slotNames: number[] = CATEGORIES.map(() => NONE);
  private readonly slotOfName: Int32Array;
  /** The iteration that the sweep is in. */
  iteration = 0;

  constructor(
    private readonly categories: Uint8Array,
    private readonly boundariesNs: Float64Array,
  ) {
    this.slotOfName = new Int32Array(categories.length).fill(NONE);
  }

  /** Returns false once the sweep has ended. */
  addSlice(sweep: Sweep): boolean {
    const { boundariesNs, slotOfName } = this;
    let { iteration } = this;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      const { name, startNs, endNs } = sweep;
      if (name === NONE) continue;
      const slot = slotOfName[name] === NONE ? this.newSlot(name) : slotOfName[name];
      for (; ; iteration++) {
        const fromNs = boundariesNs[iteration];
        const toNs = boundariesNs[iteration + 1];
        if (startNs < toNs && fromNs < toNs) {
          const scale = FOLD_COLUMNS / (toNs - fromNs);
          this.step(slot, startNs > fromNs ? (startNs - fromNs) * scale : 0, 1);
          if (endNs < toNs) this.step(slot, (endNs - fromNs) * scale, -1);
        }
        if (endNs <= toNs) break;
      }
    }
    this.iteration = iteration;
    return true;
  }

  /** Gives the row for `layers` lanes times iterations, and starts the next. */
  finishRow(layers: number): FoldRow {
    const { steps, slotNames, categories } = this;
    const shares = new Float32Array(FOLD_COLUMNS * CATEGORIES.length);
    const typicalName = new Int32Array(FOLD_COLUMNS).fill(NONE);
    const agreement = new Float32Array(FOLD_COLUMNS);
    const empty = new Float64Array(FOLD_COLUMNS).fill(1);
    slotNames.forEach((name, slot) => {
      const category = name === NONE ? slot : categories[name];
      let covered = 0;
      for (let column = 0; column < FOLD_COLUMNS; column++) {
        covered += steps[slot * STRIDE + column];
        const share = covered / layers;
        if (!(share > LEAST_SHARE)) continue;
        shares[column * CATEGORIES.length + category] += share;
        empty[column] -= share;
        if (name === NONE || share <= agreement[column]) continue;
        typicalName[column] = name;
        agreement[column] = share;
      }
    });
    empty.forEach((share, column) => {
      if (share <= agreement[column]) return;
      typicalName[column] = NONE;
      agreement[column] = share;
    });
    steps.fill(0, 0, slotNames.length * STRIDE);
    slotNames.length = CATEGORIES.length;
    this.slotOfName.fill(NONE);
    return { shares, typicalName, agreement };
  }

  /** From the point `at` on, one more or one fewer iteration is in the slot. */
  private step(slot: number, at: number, change: number): void {
    const column = at | 0;
    const late = (at - column) * change;
    this.steps[slot * STRIDE + column] += change - late;
    this.steps[slot * STRIDE + column + 1] += late;
  }

  private newSlot(name: number): number {
    const slot = this.slotNames.length < MOST_SLOTS ? this.slotNames.push(name) - 1 : this.categories[name];
    this.slotOfName[name] = slot;
    if (this.slotNames.length * STRIDE > this.steps.length) {
      const grown = new Float64Array(Math.min(2 * this.steps.length, MOST_SLOTS * STRIDE));
      grown.set(this.steps);
      this.steps = grown;
    }
    return slot;
  }
}
