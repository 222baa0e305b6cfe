import type { Durations } from './results';

/** Each `durationBin` is split into 16, which makes 32 bins to a doubling. */
const SPLIT_BITS = 4;
const BINS = 108 << SPLIT_BITS;
const SHIFT = 22 - SPLIT_BITS;
const BIAS = 253 << SPLIT_BITS;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A float's exponent and leading digits grow with its logarithm, and cost far less. */
function fineBin(ns: number): number {
  float[0] = ns;
  const bin = (floatBits[0] >> SHIFT) - BIAS;
  return bin < 0 ? 0 : bin < BINS ? bin : BINS - 1;
}

function lowerEdgeNs(bin: number): number {
  floatBits[0] = (bin + BIAS) << SHIFT;
  return float[0];
}

/** Sums durations, and keeps a histogram that is fine enough for percentiles. */
export class DurationTally {
  private readonly bins = new Uint32Array(BINS);
  // None starts as a small integer, so that the fields are doubles from the first.
  private totalNs = -0;
  private minNs = Number.POSITIVE_INFINITY;
  private maxNs = Number.NEGATIVE_INFINITY;

  add(ns: number): void {
    this.bins[fineBin(ns)]++;
    this.totalNs += ns;
    if (ns < this.minNs) this.minNs = ns;
    if (ns > this.maxNs) this.maxNs = ns;
  }

  /** Adds all that it holds to `other`, and is empty again. */
  moveTo(other: DurationTally): void {
    for (let bin = fineBin(this.minNs), last = fineBin(this.maxNs); bin <= last; bin++) {
      other.bins[bin] += this.bins[bin];
      this.bins[bin] = 0;
    }
    other.totalNs += this.totalNs;
    other.minNs = Math.min(other.minNs, this.minNs);
    other.maxNs = Math.max(other.maxNs, this.maxNs);
    this.totalNs = -0;
    this.minNs = Number.POSITIVE_INFINITY;
    this.maxNs = Number.NEGATIVE_INFINITY;
  }

  durations(): Durations {
    const { bins, totalNs, minNs, maxNs } = this;
    if (minNs > maxNs) {
      return { count: 0, totalNs: 0, minNs: 0, maxNs: 0, p50Ns: 0, p90Ns: 0, p99Ns: 0, floorNs: 1, histogram: [] };
    }
    const floorNs = minNs > 0 ? minNs : maxNs < 1 ? 0.5 : lowerEdgeNs(bins.findIndex((n, bin) => bin > 0 && n > 0)) / 2;
    const firstBar = fineBin(floorNs) >> SPLIT_BITS;
    const last = fineBin(maxNs);
    const histogram = new Array<number>((last >> SPLIT_BITS) - firstBar + 1).fill(0);
    let count = 0;
    for (let bin = fineBin(minNs); bin <= last; bin++) {
      histogram[Math.max(0, (bin >> SPLIT_BITS) - firstBar)] += bins[bin];
      count += bins[bin];
    }
    const [p50Ns, p90Ns, p99Ns] = [50, 90, 99].map((percent) =>
      this.nthShortest(Math.ceil((percent * count) / 100), count),
    );
    return { count, totalNs, minNs, maxNs, p50Ns, p90Ns, p99Ns, floorNs, histogram };
  }

  /** The middle of its bin. `rank` counts from 1. */
  private nthShortest(rank: number, count: number): number {
    const { bins, minNs, maxNs } = this;
    if (rank === count) return maxNs;
    if (rank === 1) return minNs;
    let bin = fineBin(minNs);
    for (let seen = bins[bin]; seen < rank; seen += bins[bin]) bin++;
    return Math.max(minNs, Math.min(maxNs, Math.floor((lowerEdgeNs(bin) + lowerEdgeNs(bin + 1)) / 2)));
  }
}
