/** Finds "every 50th iteration is slow", also where each of them alone would pass for jitter. */
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Pace } from '../iterations/pace';
import { evenSpread } from '../iterations/sampling';

/** An iteration is slow if it takes a tenth longer than its neighbours. */
const SLOW_RATIO = 1.1;
/** Two slow iterations are always some distance apart; the third makes it a rhythm. */
const FEWEST_BEATS = 3;
/** The share of a rhythm's beats that must be slow. Half the true period has only 50%. */
const LEAST_REGULARITY = 0.8;
/** Beats that may be missed before the regularity counts: a rhythm can start late. */
const EARLY_MISSES = 2;
/** The search costs the square of this. Longer periods are tried if the loop's calls show them. */
const LONGEST_PERIOD = 1024;
/** The chance that jitter alone gives a rhythm as clear, with all the periods and offsets tried. */
const MOST_CHANCE = 0.002;
/** Bounds the work; each takes one search. */
const MOST_SEARCHES = 6;
/** Enough beats to judge a rhythm by, and enough iterations to rank them among. */
const BEATS_JUDGED = 64;
const RANKING_SAMPLE = 1 << 14;
const ITERATIONS_PER_SLICE = 1 << 16;

export interface SlowRhythm {
  period: number;
  /** How many iterations of each period are slow. */
  perPeriod: number;
  iterations: Int32Array;
  /** Their total time over their neighbours'. */
  extraNs: number;
}

/** If long and short iterations alternate, the median of the neighbours is long too; the adjacent ones are not. */
function baselineNs({ durationNs, typicalNs }: Pace, i: number): number {
  const before = durationNs[i > 0 ? i - 1 : i + 1];
  const after = durationNs[i + 1 < durationNs.length ? i + 1 : i - 1];
  return Math.min(typicalNs[i], Math.max(before, after));
}

function fillRatios(pace: Pace, iterations: Int32Array, ratios: Float32Array): void {
  for (const i of iterations) ratios[i] = pace.durationNs[i] / baselineNs(pace, i);
}

class RhythmSearch {
  /** Ascending ratios of the iterations that are left, or of a spread of them. */
  private readonly ranking: Float32Array;

  /** `ratios` is each iteration's duration over its baseline, and NaN for those that have no say. */
  constructor(
    private readonly ratios: Float32Array,
    sample: Int32Array,
  ) {
    this.ranking = Float32Array.from(sample, (i) => ratios[i])
      .filter((ratio) => !Number.isNaN(ratio))
      .sort();
  }

  /** Gives up after a few beats for nearly every period and offset. */
  isRegular(period: number, offset: number): boolean {
    const { ratios } = this;
    let hits = 0;
    let misses = 0;
    for (let i = offset; i < ratios.length; i += period) {
      if (ratios[i] >= SLOW_RATIO) hits++;
      else if (ratios[i] < SLOW_RATIO && ++misses > EARLY_MISSES + hits * (1 - LEAST_REGULARITY)) return false;
    }
    return hits >= FEWEST_BEATS && hits >= LEAST_REGULARITY * (hits + misses);
  }

  beats(period: number, offset: number, most = Number.POSITIVE_INFINITY): number[] {
    const beats: number[] = [];
    for (let i = offset; i < this.ratios.length && beats.length < most; i += period) {
      if (!Number.isNaN(this.ratios[i])) beats.push(i);
    }
    return beats;
  }

  /** The logarithm of the chance that iterations drawn at random are as slow as the beats, or as most of them. */
  logChance(period: number, offset: number): number {
    const { ranking, ratios } = this;
    const slowestFirst = this.beats(period, offset, BEATS_JUDGED)
      .map((i) => ratios[i])
      .sort((a, b) => b - a);
    const beats = slowestFirst.length;
    let least = 0;
    for (let hits = Math.max(FEWEST_BEATS, Math.ceil(LEAST_REGULARITY * beats)); hits <= beats; hits++) {
      const asSlow = Math.max(hits, ranking.length - firstAtLeast(ranking, slowestFirst[hits - 1]));
      let sum = 0;
      for (let k = 0; k < hits; k++) sum += Math.log((((beats - k) / (k + 1)) * (asSlow - k)) / (ranking.length - k));
      least = Math.min(least, sum);
    }
    return least;
  }
}

/** The shortest period that chance does not explain, since its multiples pass too. It yields 0. */
function* firstRhythm(
  ratios: Float32Array,
  sample: Int32Array,
  known: number[],
): Task<{ period: number; beats: number[] } | undefined> {
  const search = new RhythmSearch(ratios, sample);
  const longest = Math.min(LONGEST_PERIOD, Math.floor((ratios.length - 1) / (FEWEST_BEATS - 1)));
  const periods = Array.from({ length: Math.max(0, longest - 1) }, (_, i) => i + 2);
  for (const period of [...periods, ...known.filter((period) => Number.isInteger(period) && period > longest)]) {
    yield 0;
    // A period that the calls already show is one guess, with its offsets; any other is one of all up to it.
    const guesses = known.includes(period) ? 1 : period ** 2;
    for (let offset = 0; offset < period; offset++) {
      if (search.isRegular(period, offset) && search.logChance(period, offset) < Math.log(MOST_CHANCE / guesses)) {
        return { period, beats: search.beats(period, offset).filter((i) => ratios[i] >= SLOW_RATIO) };
      }
    }
  }
  return undefined;
}

/** Only the `usable` iterations count, and each is in one rhythm at most. `known` are the loop's `rhythms`. */
export function* slowRhythms(pace: Pace, usable: Int32Array, known: number[]): Task<SlowRhythm[]> {
  const { durationNs } = pace;
  const ratios = new Float32Array(durationNs.length).fill(Number.NaN);
  for (let first = 0; first < usable.length; first += ITERATIONS_PER_SLICE) {
    fillRatios(pace, usable.subarray(first, first + ITERATIONS_PER_SLICE), ratios);
    yield 0;
  }
  const sample = evenSpread(usable, RANKING_SAMPLE);
  const byPeriod = new Map<number, number[][]>();
  for (let searches = 0; searches < MOST_SEARCHES; searches++) {
    const found = yield* firstRhythm(ratios, sample, known);
    if (!found) break;
    byPeriod.set(found.period, [...(byPeriod.get(found.period) ?? []), found.beats]);
    for (const beat of found.beats) ratios[beat] = Number.NaN;
  }
  return Array.from(byPeriod, ([period, offsets]) => {
    const iterations = Int32Array.from(offsets.flat()).sort();
    const extraNs = iterations.reduce((sum, i) => sum + durationNs[i] - baselineNs(pace, i), 0);
    return { period, perPeriod: offsets.length, iterations, extraNs };
  });
}
