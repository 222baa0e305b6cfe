/** Bursts as the timeline's cells. It costs a step for each burst in the range, and one for each cell of each lane. */
import { firstAbove } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { spreadLanes } from '../lod/strips';
import { type LaneBursts, laneBursts } from './laneBursts';
import {
  type BurstCells,
  type BurstCellsRequest,
  HAS_BURST,
  IS_FIRST,
  IS_LIT,
  IS_SPARSE,
  type ValueRange,
} from './results';

/** Of a strip's lanes, this many stand for those that are not lit. */
const LANES_PER_STRIP = 4;
const LEAST_DENSE = 0.3;
const NARROWEST_SEPARATED_CELLS = 6;
/** More than any share of a cell, so that a lit burst always wins. */
const LIT_BONUS = 2;

const NOTHING: ValueRange = { low: 1, high: 0 };

class StripPainter {
  /** By cell: how strong the claim of the burst shown is, and how much of the cell the lanes' bursts fill. */
  private readonly claim: Float32Array;
  private readonly filled: Float32Array;
  private laneCount = 0;

  constructor(
    private readonly request: BurstCellsRequest,
    private readonly cells: BurstCells,
  ) {
    this.claim = new Float32Array(request.cellCount);
    this.filled = new Float32Array(request.cellCount);
  }

  /** Unless the lane `standsIn` for its strip, only its lit bursts are added. */
  add(strip: number, { startNs, endNs, values }: LaneBursts, { low, high }: ValueRange, standsIn: boolean): void {
    const { level, firstCell, cellCount } = this.request;
    const { claim, filled } = this;
    const { values: shown, flags } = this.cells;
    const cellsPerNs = 2 ** -level;
    const base = strip * cellCount;
    if (standsIn && values.length > 0) this.laneCount++;
    for (let burst = firstAbove(endNs, firstCell / cellsPerNs); burst < values.length; burst++) {
      const from = startNs[burst] * cellsPerNs - firstCell;
      if (from >= cellCount) break;
      const value = values[burst];
      const isLit = value >= low && value <= high;
      if (!isLit && !standsIn) continue;
      const to = Math.min(cellCount, endNs[burst] * cellsPerNs - firstCell);
      const flag = isLit ? HAS_BURST | IS_LIT : HAS_BURST;
      const opening = to - from >= NARROWEST_SEPARATED_CELLS ? Math.round(from) : -1;
      for (let cell = from > 0 ? from | 0 : 0; cell < to; cell++) {
        const share = (to < cell + 1 ? to : cell + 1) - (from > cell ? from : cell);
        const own = isLit ? share + LIT_BONUS : share;
        if (standsIn) filled[cell] += share;
        if (own <= claim[cell]) continue;
        claim[cell] = own;
        shown[base + cell] = value;
        flags[base + cell] = cell === opening ? flag | IS_FIRST : flag;
      }
    }
  }

  finish(strip: number): void {
    const { claim, filled, laneCount } = this;
    const flags = this.cells.flags.subarray(strip * claim.length);
    for (let cell = 0; cell < claim.length; cell++) {
      if (claim[cell] > 0 && filled[cell] < LEAST_DENSE * laneCount) flags[cell] |= IS_SPARSE;
    }
    claim.fill(0);
    filled.fill(0);
    this.laneCount = 0;
  }
}

export function* burstCells(trace: Trace, request: BurstCellsRequest): Task<BurstCells> {
  const { strips, cellCount, measure, brush } = request;
  const cells = {
    values: new Float32Array(strips.length * cellCount),
    flags: new Uint8Array(strips.length * cellCount),
  };
  const painter = new StripPainter(request, cells);
  const litLanes = brush?.lanes && new Set(brush.lanes);
  for (const [strip, lanes] of strips.entries()) {
    const standIns = spreadLanes(lanes, LANES_PER_STRIP);
    for (const lane of lanes) {
      const range = brush && (litLanes?.has(lane) ?? true) ? brush : undefined;
      const standsIn = standIns.includes(lane);
      if (!range && !standsIn) continue;
      painter.add(strip, laneBursts(trace, lane, measure), range ?? NOTHING, standsIn);
      yield strip / strips.length;
    }
    painter.finish(strip);
  }
  return cells;
}
