/** Splits each lane's root costs by the regions in which it spent longer than those that waited for it. */
import { laneActivity, type Surface, Sweep } from '../../model/activity';
import { buckets } from '../../model/clocks/buckets';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { describePlace, placeOfCall } from './callPlaces';
import type { WaitCause } from './results';
import type { RootCosts } from './rootCosts';
import type { WaitLinks } from './waitLinks';
import { instanceOf, type WaitTable } from './waitTable';

/** Comparing two lanes costs a sweep of both, so many delays are sampled: by cost, to about this many spans. */
const SPAN_BUDGET = 1 << 18;
/** What starting the two sweeps costs, in spans. */
const COST_OF_START = 64;
const FEWEST_DRAWS = 32;
const PROBES = 32;
/** Less is the rounding of the rates. */
const LEAST_COST_NS = 0.01;
const GOLDEN_RATIO = 0.6180339887498949;

class Comparer {
  /** By name + 1: the cause's time less the waiter's, for the names in `names`. */
  readonly extraNs: Float64Array;
  readonly names: number[] = [];
  swept = 0;
  private readonly isListed: Uint8Array;
  private readonly surfaces: Surface[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly table: WaitTable,
    private readonly links: WaitLinks,
  ) {
    this.extraNs = new Float64Array(trace.names.length + 1);
    this.isListed = new Uint8Array(this.extraNs.length);
  }

  /** About how many spans a comparison would sweep. */
  sizeOf(row: number): number {
    const { rows, spans } = this.trace.batches[this.table.causeLane[row]];
    const at = (ns: number) => rows.reduce((sum, { first, end }) => sum + firstAbove(spans.startNs, ns, first, end), 0);
    return COST_OF_START + 2 * (at(this.table.endNs[row]) - at(this.links.sinceNs[row]));
  }

  /** Returns the sum of the positive differences. */
  compare(row: number): number {
    const { table, links, extraNs, names } = this;
    for (const name of names.splice(0)) extraNs[name + 1] = this.isListed[name + 1] = 0;
    this.addLane(table.causeLane[row], links.sinceNs[row], table.endNs[row], 1);
    this.addLane(table.lane[row], links.sinceNs[row], table.startNs[row], -1);
    this.swept += COST_OF_START;
    const sumNs = names.reduce((sum, name) => sum + Math.max(0, extraNs[name + 1]), 0);
    if (sumNs > 0) return sumNs;
    // Only clocks that disagree leave a wait with nothing to explain it.
    this.add(NONE, 1 - extraNs[0]);
    return 1;
  }

  private add(name: number, ns: number): void {
    if (this.isListed[name + 1] === 0) this.names.push(name);
    this.isListed[name + 1] = 1;
    this.extraNs[name + 1] += ns;
  }

  private addLane(lane: number, fromNs: number, toNs: number, sign: number): void {
    const { first, startNs, endNs, span } = this.table;
    this.surfaces[lane] ??= laneActivity(this.trace, lane);
    const sweep = new Sweep(this.surfaces[lane], fromNs, toNs);
    for (; sweep.next(); this.swept++) this.add(sweep.name, sign * (sweep.endNs - sweep.startNs));
    const { name } = this.trace.batches[lane].spans;
    const end = first[lane + 1];
    for (let row = firstAbove(endNs, fromNs, first[lane], end); row < end && startNs[row] < toNs; row++) {
      this.add(name[span[row]], -sign * (Math.min(endNs[row], toNs) - Math.max(startNs[row], fromNs)));
    }
  }
}

/**
 * Draws rows in proportion to their costs, one from each of `count` equal parts of their sum, and returns each with
 * the cost that it stands for. The place in each part varies, or a periodic run would alias.
 */
function draw(rows: Int32Array, costs: Float64Array, sumNs: number, count: number): [row: number, ns: number][] {
  const partNs = sumNs / count;
  const drawn: [number, number][] = [];
  let i = 0;
  let soFarNs = costs[rows[0]];
  for (let part = 0; part < count && rows.length > 0; part++) {
    const atNs = (part + (((part + 1) * GOLDEN_RATIO) % 1)) * partNs;
    while (soFarNs < atNs && i + 1 < rows.length) soFarNs += costs[rows[++i]];
    const last = drawn.at(-1);
    if (last?.[0] === rows[i]) last[1] += partNs;
    else drawn.push([rows[i], partNs]);
  }
  return drawn;
}

export interface Delays {
  /** Most costly first. */
  causes: WaitCause[];
  /** By lane. */
  causedNs: Float64Array;
  isSampled: boolean;
}

/** Each row's causing lane, or one past the lanes if it costs nothing. Adds the costs to `causedNs`. */
function chargedLanes({ count, causeLane }: WaitTable, costNs: Float64Array, causedNs: Float64Array): Int32Array {
  const lanes = new Int32Array(count).fill(causedNs.length);
  for (let row = 0; row < count; row++) {
    if (costNs[row] < LEAST_COST_NS) continue;
    lanes[row] = causeLane[row];
    causedNs[causeLane[row]] += costNs[row];
  }
  return lanes;
}

/** `counts` says whether a region's part in a row's delay belongs in `causes`. */
export function* delayRegions(
  trace: Trace,
  table: WaitTable,
  links: WaitLinks,
  costs: RootCosts,
  counts: (row: number, name: number) => boolean = () => true,
): Task<Delays> {
  const laneCount = trace.lanes.length;
  const causedNs = new Float64Array(laneCount);
  const { first, rows } = buckets(chargedLanes(table, costs.ns, causedNs), laneCount + 1);
  const totalNs = causedNs.reduce((sum, ns) => sum + ns, 0);
  const comparer = new Comparer(trace, table, links);
  const probes = draw(rows.subarray(0, first[laneCount]), costs.ns, totalNs, PROBES);
  const meanSize = probes.reduce((sum, [row, ns]) => sum + (comparer.sizeOf(row) * ns) / totalNs, 0);
  const draws = Math.max(FEWEST_DRAWS, SPAN_BUDGET / meanSize);
  const causes: WaitCause[] = [];
  let isSampled = false;
  for (let lane = 0; lane < laneCount; lane++) {
    const own = rows.subarray(first[lane], first[lane + 1]);
    const count = Math.ceil((draws * causedNs[lane]) / totalNs);
    const isWhole = own.length <= count || first[laneCount] <= draws;
    isSampled ||= !isWhole;
    const drawn = isWhole ? Array.from(own, (row) => [row, costs.ns[row]]) : draw(own, costs.ns, causedNs[lane], count);
    const byName = new Map<number, { ns: number; passedOnNs: number; row: number; worstNs: number }>();
    for (const [row, ns] of drawn) {
      const sumNs = comparer.compare(row);
      for (const name of comparer.names) {
        const part = comparer.extraNs[name + 1] / sumNs;
        if (part <= 0 || !counts(row, name)) continue;
        const sum = byName.get(name) ?? { ns: 0, passedOnNs: 0, row, worstNs: 0 };
        byName.set(name, sum);
        sum.ns += part * ns;
        sum.passedOnNs += (part * ns * costs.passedOnNs[row]) / costs.ns[row];
        if (part * costs.ns[row] > sum.worstNs) [sum.row, sum.worstNs] = [row, part * costs.ns[row]];
      }
      if (comparer.swept < SPANS_PER_SLICE) continue;
      comparer.swept = 0;
      yield lane / laneCount;
    }
    for (const [name, { ns, passedOnNs, row }] of byName) {
      const wait = instanceOf(trace, table, row);
      const place = describePlace(trace, placeOfCall(trace, lane, table.causeSpan[row]));
      const worst = { lane, startNs: links.sinceNs[row], endNs: wait.endNs, wait, place };
      causes.push({ lane, name, ns, passedOnNs, worst });
    }
  }
  return { causes: causes.sort((a, b) => b.ns - a.ns), causedNs, isSampled };
}
