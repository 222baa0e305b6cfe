/**
 * How much of something an iteration has, and how much that varies. Sums are kept for a few blocks of iterations and
 * for a sample of single ones, so memory does not grow with the loop.
 */
import { NONE } from '../../model/trace';
import { median } from '../iterations/robust';
import { spreadIndexes } from '../iterations/sampling';
import type { Amount } from './results';

const MOST_BLOCKS = 16;
const FEWEST_BLOCKS = 4;
const MOST_SAMPLES = 64;
/** Iterations that take turns in a rhythm up to this are each set against their own kind. */
const LONGEST_TURN = 4;
/** Fewer iterations say nothing of their spread. */
const FEWEST_SAMPLES = 3;
/** In standard errors. Many amounts are tested at once, and few blocks give an unsure error. */
const marginFor = (blocks: number): number => (blocks > 1 ? 3.5 + 6 / (blocks - 1) : 4);

/** Three quarters of a normal distribution lie within this many standard deviations. */
const NORMAL_BULK = 1.15;

/**
 * The standard deviation that the bulk of `residuals` from so many medians suggests. Their own median would often be
 * next to nothing among the ten iterations of a short run.
 */
function deviation(residuals: Float64Array, medians = 1): number {
  const { length } = residuals;
  const bulk = residuals.map(Math.abs).sort()[Math.ceil(0.75 * length) - 1];
  return (bulk / NORMAL_BULK) * Math.sqrt(length / Math.max(1, length - medians));
}

export const NOTHING: Amount = { mean: 0, middle: 0, spread: 0, margin: 0 };

export function scaled({ mean, middle, spread, margin }: Amount, factor: number): Amount {
  return { mean: mean * factor, middle: middle * factor, spread: spread * factor, margin: margin * factor };
}

/** Which sums an iteration goes to. */
export class Layout {
  /** By iteration: a column, or `NONE`. */
  readonly blockOf: Int16Array;
  readonly sampleOf: Int16Array;
  readonly width: number;
  /** How many iterations the blocks have. */
  readonly counted: number;
  private readonly blockSizes: number[];
  /** The columns of the samples, by their place in the rhythm. */
  private readonly turns: number[][];

  /** `leftOut` is by iteration. With `only`, that iteration is the one block. */
  constructor(leftOut: Uint8Array, rhythms: number[], only?: number) {
    const count = leftOut.length;
    const cycle = Math.max(1, ...rhythms.filter((rhythm) => count >= FEWEST_BLOCKS * rhythm));
    const size = cycle * Math.ceil(Math.floor(count / cycle) / MOST_BLOCKS);
    const blocks = only === undefined ? Math.floor(count / size) : 1;
    this.blockOf = new Int16Array(count).map((_, i) => {
      if (only !== undefined) return i === only ? 0 : NONE;
      return leftOut[i] ? NONE : Math.min(blocks - 1, Math.floor(i / size));
    });
    this.blockSizes = new Array(blocks).fill(0);
    for (const block of this.blockOf) if (block !== NONE) this.blockSizes[block]++;
    this.counted = this.blockSizes.reduce((a, b) => a + b);

    const turn = Math.max(1, ...rhythms.filter((rhythm) => rhythm <= LONGEST_TURN && count >= FEWEST_SAMPLES * rhythm));
    const samples = spreadIndexes(count, MOST_SAMPLES).filter((i) => !leftOut[i]);
    this.sampleOf = new Int16Array(count).fill(NONE);
    this.turns = Array.from({ length: turn }, () => []);
    samples.forEach((iteration, sample) => {
      this.sampleOf[iteration] = blocks + sample;
      this.turns[iteration % turn].push(blocks + sample);
    });
    this.width = blocks + samples.length;
  }

  amountOf(sums: Float64Array): Amount {
    const { blockSizes, counted } = this;
    const mean = blockSizes.reduce((sum, _, block) => sum + sums[block], 0) / counted;
    const means = Float64Array.from(blockSizes.flatMap((size, block) => (size > 0 ? [sums[block] / size] : [])));
    const middle = median(means);
    const residuals = this.turns.flatMap((columns) => {
      const usual = median(columns.map((column) => sums[column]));
      return columns.map((column) => sums[column] - usual);
    });
    const spread =
      residuals.length < FEWEST_SAMPLES ? Number.NaN : deviation(Float64Array.from(residuals), this.turns.length);
    const betweenBlocks = deviation(means.map((value) => value - middle)) / Math.sqrt(means.length);
    const margin = marginFor(means.length) * Math.max(betweenBlocks, spread / Math.sqrt(counted));
    return { mean, middle, spread, margin };
  }
}

/** Rows of sums. */
export class Sums {
  private readonly values: Float64Array;

  constructor(
    private readonly layout: Layout,
    rows: number,
  ) {
    this.values = new Float64Array(rows * layout.width);
  }

  add(row: number, iteration: number, amount: number): void {
    const { blockOf, sampleOf, width } = this.layout;
    if (blockOf[iteration] !== NONE) this.values[row * width + blockOf[iteration]] += amount;
    if (sampleOf[iteration] !== NONE) this.values[row * width + sampleOf[iteration]] += amount;
  }

  /** Empties the row. */
  take(row: number): Amount {
    const sums = this.values.subarray(row * this.layout.width, (row + 1) * this.layout.width);
    const amount = this.layout.amountOf(sums);
    sums.fill(0);
    return amount;
  }
}
