/** Follows a repeating shape through a signal, one iteration at a time, forwards or backwards. */
import { likeness, peakOffset, smooth } from './samples';
import type { Signal } from './signal';

/** Samples per period. A step therefore costs the same whatever the period. */
const SHAPE = 24;
/** The next iteration is looked for within a quarter of a period of where it is due. */
const SLACK = SHAPE / 4;
const MIN_MATCH = 0.5;
/** A match this good, just when it is due, spares the search. */
const PLAIN_MATCH = 0.9;
/** After a break any place may match, so it has to match better. */
const MIN_MATCH_AFTER_BREAK = 0.7;
const SEARCH_PERIODS = 8;
/** How much of the period and of the shape each iteration replaces. */
const ADAPTATION = 0.25;

export class Follower {
  /** The start of the current iteration. */
  atNs: number;
  /** How like the shape the current iteration was. */
  match = 1;
  private readonly shape = new Float64Array(SHAPE);
  /** With a sample to spare at each end, for smoothing. */
  private readonly one = new Float64Array(SHAPE + 2);
  private readonly near = new Float64Array(SHAPE + 2 * SLACK + 4);
  private readonly far = new Float64Array(SHAPE * (SEARCH_PERIODS + 1) + 4);
  private readonly matches = new Float64Array(SHAPE * SEARCH_PERIODS + 3);

  constructor(
    private readonly signal: Signal,
    startNs: number,
    public periodNs: number,
    readonly direction: 1 | -1,
  ) {
    this.atNs = startNs;
    this.learn(1);
  }

  /** Moves to the adjacent iteration, if there is one. */
  step(): boolean {
    const stepNs = this.periodNs / SHAPE;
    const fromNs = this.atNs + this.direction * this.periodNs - SLACK * stepNs;
    const { matches, near } = this;
    this.load(fromNs, near);
    let best = SLACK + 1;
    this.compare(near, best - 1, best + 1);
    if (matches[best] < Math.max(PLAIN_MATCH, matches[best - 1], matches[best + 1])) {
      this.compare(near, 0, 2 * SLACK + 2);
      for (let lag = 1; lag <= 2 * SLACK + 1; lag++) if (matches[lag] > matches[best]) best = lag;
    }
    const beforeNs = this.atNs;
    if (matches[best] < MIN_MATCH || !this.moveTo(fromNs, best)) return false;
    this.periodNs += ADAPTATION * (Math.abs(this.atNs - beforeNs) - this.periodNs);
    this.learn(ADAPTATION);
    return true;
  }

  /** Moves to the nearest iteration that is further than `step` looks, and starts within about `reachNs`. */
  resume(reachNs: number): boolean {
    const { direction, periodNs, matches } = this;
    const lags = SHAPE * SEARCH_PERIODS;
    for (let skippedNs = periodNs / 2; skippedNs < reachNs; skippedNs += SEARCH_PERIODS * periodNs) {
      const fromNs = direction > 0 ? this.atNs + skippedNs : this.atNs - skippedNs - SEARCH_PERIODS * periodNs;
      this.load(fromNs, this.far);
      this.compare(this.far, 0, lags + 2);
      for (let i = 0; i <= lags && skippedNs + (i * periodNs) / SHAPE < reachNs; i++) {
        const lag = 1 + (direction > 0 ? i : lags - i);
        if (matches[lag] >= MIN_MATCH_AFTER_BREAK && this.moveTo(fromNs, lag)) return true;
      }
    }
    return false;
  }

  /** Lag 1 of `buffer` will start at `fromNs`. Lag 0 and the last are there only as neighbours of a maximum. */
  private load(fromNs: number, buffer: Float64Array): void {
    const stepNs = this.periodNs / SHAPE;
    smooth(this.signal.read(fromNs - 2 * stepNs, stepNs, buffer));
  }

  private compare(buffer: Float64Array, firstLag: number, lastLag: number): void {
    for (let lag = firstLag; lag <= lastLag; lag++) {
      this.matches[lag] = likeness(this.shape, 0, buffer, lag + 1, SHAPE, this.signal.flatVariance);
    }
  }

  /** Refuses a lag that is not a local maximum, or whose iteration is mostly outside the signal. */
  private moveTo(fromNs: number, lag: number): boolean {
    const { matches, periodNs, signal } = this;
    if (matches[lag] < matches[lag - 1] || matches[lag] < matches[lag + 1]) return false;
    const offset = peakOffset(matches[lag - 1], matches[lag], matches[lag + 1]);
    const atNs = fromNs + ((lag - 1 + offset) * periodNs) / SHAPE;
    if (atNs + periodNs / 2 < signal.startNs || atNs + periodNs / 2 > signal.endNs) return false;
    this.atNs = atNs;
    this.match = matches[lag];
    return true;
  }

  private learn(share: number): void {
    const { shape, one } = this;
    const stepNs = this.periodNs / SHAPE;
    smooth(this.signal.read(this.atNs - stepNs, stepNs, one));
    for (let i = 0; i < SHAPE; i++) shape[i] += share * (one[i + 1] - shape[i]);
  }
}
