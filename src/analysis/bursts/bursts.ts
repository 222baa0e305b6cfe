/** The histogram of lane by a burst's value. */
import { scopeLanes, scopeRanges } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { ofRanges, timeByWindow } from '../efficiency/stretches';
import { laneRows } from '../iterations/laneRows';
import { AxisFinder, axisOver } from './axis';
import { type LaneBursts, laneBursts } from './laneBursts';
import { BURST_BINS, type BurstAxis, type Bursts, type BurstsRequest, fractionOn, type ValueRange } from './results';

/** About as many as a panel has pixels. */
const MOST_ROWS = 256;
/** The part of the work that finding the bursts and the axis is. */
const AXIS_STAGE = 0.7;

function addToRow(
  result: Bursts,
  row: number,
  { values }: LaneBursts,
  inScopeNs: Float64Array,
  isZoomed: boolean,
): void {
  const { axis, counts, timeNs, all, unmeasured, extent } = result;
  const fractionOf = fractionOn(axis);
  for (let i = 0; i < values.length; i++) {
    const ns = inScopeNs[i];
    const value = values[i];
    if (!(ns > 0)) continue;
    all.count++;
    all.ns += ns;
    if (!Number.isFinite(value)) {
      unmeasured.count++;
      unmeasured.ns += ns;
    } else if (!isZoomed || (value >= axis.low && value <= axis.high)) {
      const cell = row * BURST_BINS + Math.max(0, Math.min(BURST_BINS - 1, Math.floor(fractionOf(value) * BURST_BINS)));
      counts[cell]++;
      timeNs[cell] += ns;
      if (value < extent.low) extent.low = value;
      if (value > extent.high) extent.high = value;
    }
  }
}

class LitTally {
  private count = 0;
  private ns = 0;
  private area = 0;
  private longestNs = 0;
  private longest?: { lane: number; startNs: number; endNs: number };

  constructor(private readonly range: ValueRange) {}

  add(lane: number, { values, startNs, endNs }: LaneBursts, inScopeNs: Float64Array): void {
    const { low, high } = this.range;
    let longest = -1;
    for (let i = 0; i < values.length; i++) {
      const ns = inScopeNs[i];
      if (!(ns > 0 && values[i] >= low && values[i] <= high)) continue;
      this.count++;
      this.ns += ns;
      this.area += ns * values[i];
      if (ns <= this.longestNs) continue;
      this.longestNs = ns;
      longest = i;
    }
    if (longest >= 0) this.longest = { lane, startNs: startNs[longest], endNs: endNs[longest] };
  }

  result(): Bursts['lit'] {
    return { count: this.count, ns: this.ns, mean: this.area / this.ns, longest: this.longest };
  }
}

function emptyHistogram(axis: BurstAxis, rows: number[][]): Bursts {
  return {
    axis,
    extent: { low: axis.low, high: axis.high },
    rows,
    counts: new Uint32Array(rows.length * BURST_BINS),
    timeNs: new Float64Array(rows.length * BURST_BINS),
    all: { count: 0, ns: 0 },
    unmeasured: { count: 0, ns: 0 },
  };
}

export function* bursts(trace: Trace, { scope, measure, weight, zoom, brush }: BurstsRequest): Task<Bursts> {
  const ranges = ofRanges(scopeRanges(trace, scope));
  let scratch = new Float64Array(0);
  const timeInScope = (own: LaneBursts): Float64Array => {
    if (scratch.length < own.values.length) scratch = new Float64Array(2 * own.values.length);
    return timeByWindow(ranges, own, scratch.subarray(0, own.values.length));
  };
  const candidates = scopeLanes(trace, scope).toSorted((a, b) => a - b);
  const lanes: number[] = [];
  const finder = new AxisFinder();
  for (const [done, lane] of candidates.entries()) {
    const own = laneBursts(trace, lane, measure);
    if (own.values.length > 0) lanes.push(lane);
    if (!zoom) finder.add(own.values, timeInScope(own), weight === 'time');
    yield (AXIS_STAGE * done) / candidates.length;
  }
  const result = emptyHistogram(zoom ? axisOver(zoom) : finder.axis(), laneRows(lanes, MOST_ROWS));
  const lit = brush && new LitTally(brush);
  const litLanes = brush?.lanes && new Set(brush.lanes);
  for (const [row, members] of result.rows.entries()) {
    for (const lane of members) {
      const own = laneBursts(trace, lane, measure);
      const inScopeNs = timeInScope(own);
      addToRow(result, row, own, inScopeNs, zoom !== undefined);
      if (litLanes?.has(lane) ?? true) lit?.add(lane, own, inScopeNs);
      yield AXIS_STAGE + ((1 - AXIS_STAGE) * row) / result.rows.length;
    }
  }
  return { ...result, lit: lit?.result() };
}
