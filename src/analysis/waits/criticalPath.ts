/** The profile of the critical path, after Böhme et al., "Scalable Critical-Path Based Performance Analysis". */
import { laneActivity, Sweep } from '../../model/activity';
import { buckets } from '../../model/clocks/buckets';
import { type Scope, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { pathPieces } from './pathPieces';
import type { CriticalPath, PathLane, PathPieces, PathRegion } from './results';
import { scopedTimes } from './scopedTimes';
import { type WaitTable, waitTable } from './waitTable';

function clipped({ lane, startNs, endNs }: PathPieces, ranges: TimeRange[]): PathPieces {
  const [lanes, starts, ends]: number[][] = [[], [], []];
  for (const range of ranges) {
    for (let piece = firstAbove(endNs, range.startNs); startNs[piece] < range.endNs; piece++) {
      lanes.push(lane[piece]);
      starts.push(Math.max(startNs[piece], range.startNs));
      ends.push(Math.min(endNs[piece], range.endNs));
    }
  }
  return { lane: Int32Array.from(lanes), startNs: Float64Array.from(starts), endNs: Float64Array.from(ends) };
}

/** All by name + 1. */
class PathTally {
  /** Of all ranks, on the path or not. */
  readonly allNs: Float64Array;
  readonly regions: PathRegion[] = [];
  /** The path's time on the current lane, and its names there. */
  private readonly laneNs: Float64Array;
  private readonly names: number[] = [];
  private lane = 0;
  /** That lane's pieces, and the first that is not behind the sweep. */
  private own: Int32Array = new Int32Array();
  private next = 0;

  constructor(
    names: number,
    private readonly pieces: PathPieces,
  ) {
    this.allNs = new Float64Array(names + 1);
    this.laneNs = new Float64Array(names + 1);
  }

  startLane(lane: number, own: Int32Array): void {
    [this.lane, this.own, this.next] = [lane, own, 0];
  }

  /** Takes a slice of the sweep, and says whether there is more. `weight` is 0 for a lane that is not a rank. */
  add(sweep: Sweep, weight: number): boolean {
    const { allNs, own } = this;
    const { startNs } = this.pieces;
    let nextNs = this.next < own.length ? startNs[own[this.next]] : Number.POSITIVE_INFINITY;
    for (let i = 0; i < SPANS_PER_SLICE; i++) {
      if (!sweep.next()) return false;
      allNs[sweep.name + 1] += weight * (sweep.endNs - sweep.startNs);
      if (sweep.endNs > nextNs) nextNs = this.addOnPath(sweep);
    }
    return true;
  }

  /** Returns the start of the first piece that goes on after this segment. */
  private addOnPath({ name, startNs: fromNs, endNs: toNs }: Sweep): number {
    const { own, lane, laneNs } = this;
    for (; this.next < own.length; this.next++) {
      const piece = own[this.next];
      const startNs = Math.max(fromNs, this.pieces.startNs[piece]);
      const endNs = Math.min(toNs, this.pieces.endNs[piece]);
      if (startNs < endNs) {
        if (laneNs[name + 1] === 0) this.names.push(name);
        laneNs[name + 1] += endNs - startNs;
        const region = this.regions[name + 1];
        if (!region) {
          const longest = { lane, startNs, endNs };
          this.regions[name + 1] = { name, ns: 0, meanNs: 0, imbalanceNs: 0, lane, laneNs: 0, longest };
        } else if (endNs - startNs > region.longest.endNs - region.longest.startNs) {
          region.longest = { lane, startNs, endNs };
        }
      }
      if (this.pieces.endNs[piece] > toNs) return this.pieces.startNs[piece];
    }
    return Number.POSITIVE_INFINITY;
  }

  removeWaits({ first, span }: WaitTable, waitNs: Float64Array, names: Int32Array): void {
    const { allNs, lane } = this;
    for (let row = first[lane]; row < first[lane + 1]; row++) allNs[names[span[row]] + 1] -= waitNs[row];
  }

  endLane(): void {
    for (const name of this.names.splice(0)) {
      const [region, ns] = [this.regions[name + 1], this.laneNs[name + 1]];
      region.ns += ns;
      if (ns > region.laneNs) [region.lane, region.laneNs] = [this.lane, ns];
      this.laneNs[name + 1] = 0;
    }
  }
}

function laneOfPieces({ startNs, endNs }: PathPieces, lane: number, own: Int32Array): PathLane {
  const lengthOf = (piece: number) => endNs[piece] - startNs[piece];
  const longest = own.reduce((best, piece) => (lengthOf(piece) > lengthOf(best) ? piece : best));
  const ns = own.reduce((sum, piece) => sum + lengthOf(piece), 0);
  return { lane, ns, longest: { lane, startNs: startNs[longest], endNs: endNs[longest] } };
}

/** The path is the whole run's, and crosses any lane: only the scope's time applies. */
export function* criticalPath(trace: Trace, { scope }: { scope: Scope }): Task<CriticalPath> {
  const table = yield* stage(waitTable(trace), 0, 0.4);
  const ranges = scopeRanges(trace, scope);
  const pieces = clipped(yield* stage(pathPieces(trace), 0.4, 0.45), ranges);
  const waitNs = yield* stage(scopedTimes(trace, table, { ranges }), 0.45, 0.5);
  const { first, rows } = buckets(pieces.lane, trace.lanes.length);
  const tally = new PathTally(trace.names.length, pieces);
  const lanes: PathLane[] = [];
  let ranks = 0;
  for (const [lane, { kind, firstNs }] of trace.lanes.entries()) {
    const own = rows.subarray(first[lane], first[lane + 1]);
    const weight = Number(kind === 'rank' && !Number.isNaN(firstNs));
    if (own.length > 0) lanes.push(laneOfPieces(pieces, lane, own));
    else if (weight === 0) continue;
    ranks += weight;
    const progress = 0.5 + (0.5 * lane) / trace.lanes.length;
    const surface = laneActivity(trace, lane);
    tally.startLane(lane, own);
    for (const { startNs, endNs } of ranges) {
      for (const sweep = new Sweep(surface, startNs, endNs); tally.add(sweep, weight); ) yield progress;
    }
    tally.endLane();
    if (weight > 0) tally.removeWaits(table, waitNs, surface.spans.name);
    yield progress;
  }
  const regions = tally.regions.filter(Boolean).map((region) => {
    const meanNs = Math.max(0, tally.allNs[region.name + 1]) / Math.max(1, ranks);
    return { ...region, meanNs, imbalanceNs: Math.max(0, region.ns - meanNs) };
  });
  return {
    lengthNs: lanes.reduce((sum, { ns }) => sum + ns, 0),
    moves: pieces.lane.reduce((count, lane, i) => count + Number(i > 0 && lane !== pieces.lane[i - 1]), 0),
    regions: regions.sort((a, b) => b.ns - a.ns),
    lanes: lanes.sort((a, b) => b.ns - a.ns),
    gaps: table.gaps,
  };
}
