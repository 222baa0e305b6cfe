/** Waits and the critical path at the timeline's resolution. Each cell costs a few searches, whatever it holds. */
import { firstAbove, firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { spreadLanes } from '../lod/strips';
import { pathPieces } from './pathPieces';
import { type PathPieces, WAIT_PATTERNS, type WaitCells, type WaitMarks } from './results';
import { timeOfRowsWithin, type WaitTable, waitTable } from './waitTable';

type Grid = Pick<WaitMarks, 'startNs' | 'cellNs' | 'cells'>;

export interface MarksRequest extends Grid {
  /** The lanes of each strip. Several share one as their mean, and a few of them stand for many. */
  strips: number[][];
  path: boolean;
}

/** A cell with more waits, or pieces, than this is judged by so many moments in it. */
const MOST_EXAMINED = 16;
const MOST_LANES_OF_STRIP = 4;
const GOLDEN_RATIO = 0.6180339887498949;

/** The place of the i-th moment, from 0 to 1. Even steps would alias with a periodic run. */
const moment = (i: number): number => ((i + 1) * GOLDEN_RATIO) % 1;

const weights = new Float64Array(WAIT_PATTERNS.length);
const longest = new Int32Array(WAIT_PATTERNS.length);

/** The longest wait of the pattern that has most of the time of rows `from` to `to` in a cell. */
function mainWait(table: WaitTable, from: number, to: number, fromNs: number, toNs: number): number {
  const { startNs, endNs, soFarNs, pattern } = table;
  const isSampled = to - from > MOST_EXAMINED;
  const lowNs = soFarNs[from] - (endNs[from] - Math.max(fromNs, startNs[from]));
  const allNs = timeOfRowsWithin(table, from, to, fromNs, toNs);
  weights.fill(0);
  let best = pattern[from];
  for (let i = 0; i < Math.min(to - from, MOST_EXAMINED); i++) {
    const row = isSampled ? firstAtLeast(soFarNs, lowNs + moment(i) * allNs, from, to - 1) : from + i;
    const own = pattern[row];
    const known = longest[own];
    if (weights[own] === 0 || endNs[row] - startNs[row] > endNs[known] - startNs[known]) longest[own] = row;
    weights[own] += isSampled ? 1 : Math.min(toNs, endNs[row]) - Math.max(fromNs, startNs[row]);
    if (weights[own] > weights[best]) best = own;
  }
  return longest[best];
}

/** By cell of one strip: the time of all its lanes' waits, and of the lane that waits most. */
interface StripSums {
  allNs: Float64Array;
  mostNs: Float64Array;
}

function addLane(table: WaitTable, lane: number, grid: Grid, sums: StripSums, into: WaitCells, offset: number): void {
  const { startNs, endNs } = table;
  const end = table.first[lane + 1];
  let from = table.first[lane];
  for (let cell = 0; cell < grid.cells; cell++) {
    const fromNs = grid.startNs + cell * grid.cellNs;
    const toNs = fromNs + grid.cellNs;
    if (from < end && endNs[from] <= fromNs) from = firstAbove(endNs, fromNs, from, end);
    if (from === end) return;
    if (startNs[from] >= toNs) continue;
    const to = from + 1 === end || startNs[from + 1] >= toNs ? from + 1 : firstAtLeast(startNs, toNs, from, end);
    const ns = timeOfRowsWithin(table, from, to, fromNs, toNs);
    sums.allNs[cell] += ns;
    if (ns > sums.mostNs[cell]) {
      const row = to - from === 1 ? from : mainWait(table, from, to, fromNs, toNs);
      sums.mostNs[cell] = ns;
      into.pattern[offset + cell] = table.pattern[row];
      into.causeLane[offset + cell] = table.causeLane[row];
      into.waitNs[offset + cell] = endNs[row] - startNs[row];
    }
    from = to - 1;
  }
}

/** The lane that has most of a cell, given the pieces in it. */
function mainLane(
  { lane, startNs, endNs }: PathPieces,
  from: number,
  to: number,
  fromNs: number,
  toNs: number,
): number {
  const isSampled = to - from > MOST_EXAMINED;
  const byLane = new Map<number, number>();
  let best = lane[from];
  for (let i = 0; i < Math.min(to - from, MOST_EXAMINED); i++) {
    const piece = isSampled ? firstAbove(endNs, fromNs + moment(i) * (toNs - fromNs), from, to - 1) : from + i;
    const weight = isSampled ? 1 : Math.min(toNs, endNs[piece]) - Math.max(fromNs, startNs[piece]);
    const sum = (byLane.get(lane[piece]) ?? 0) + weight;
    byLane.set(lane[piece], sum);
    if (sum > (byLane.get(best) ?? 0)) best = lane[piece];
  }
  return best;
}

function pathInCells(pieces: PathPieces, grid: Grid): PathPieces {
  const [lanes, starts, ends]: number[][] = [[], [], []];
  for (let cell = 0; cell < grid.cells; cell++) {
    const fromNs = grid.startNs + cell * grid.cellNs;
    const toNs = fromNs + grid.cellNs;
    const [from, to] = [firstAbove(pieces.endNs, fromNs), firstAtLeast(pieces.startNs, toNs)];
    if (from >= to) continue;
    const lane = to - from === 1 ? pieces.lane[from] : mainLane(pieces, from, to, fromNs, toNs);
    if (lanes.at(-1) !== lane) {
      lanes.push(lane);
      starts.push(fromNs);
    }
    ends[lanes.length - 1] = Math.min(toNs, pieces.endNs[to - 1]);
  }
  return { lane: Int32Array.from(lanes), startNs: Float64Array.from(starts), endNs: Float64Array.from(ends) };
}

export function* waitMarks(trace: Trace, { path, strips, ...grid }: MarksRequest): Task<WaitMarks> {
  const table = yield* stage(waitTable(trace), 0, 0.7);
  const { cells, cellNs } = grid;
  const length = strips.length * cells;
  const waits = {
    cover: new Uint8Array(length),
    pattern: new Uint8Array(length),
    causeLane: new Int32Array(length),
    waitNs: new Float32Array(length),
  };
  const sums = { allNs: new Float64Array(cells), mostNs: new Float64Array(cells) };
  for (const [strip, all] of strips.entries()) {
    const lanes = spreadLanes(all, MOST_LANES_OF_STRIP);
    sums.allNs.fill(0);
    sums.mostNs.fill(0);
    for (const lane of lanes) addLane(table, lane, grid, sums, waits, strip * cells);
    for (let cell = 0; cell < cells; cell++) {
      waits.cover[strip * cells + cell] = Math.min(255, Math.ceil((255 * sums.allNs[cell]) / cellNs / lanes.length));
    }
    yield 0.7 + (0.2 * strip) / strips.length;
  }
  return { ...grid, waits, path: path ? pathInCells(yield* stage(pathPieces(trace), 0.9, 1), grid) : undefined };
}
