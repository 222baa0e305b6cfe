import { Sweep, traceCategories } from '../../model/activity';
import { CATEGORIES } from '../../model/category';
import { shownName } from '../../model/naming';
import { type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { wholeSystemLanes } from '../../model/system';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { layerSurface } from '../lod/strips';

export interface SharesRequest {
  scope: Scope;
  /** One track in place of the lanes' whole activity. */
  track?: number;
}

/** Where the lanes' time goes, counting at each moment only what shows on top. */
export interface Shares {
  /** By category. */
  categoryNs: number[];
  /** The names with most time, most first. */
  topNames: { name: number; ns: number }[];
  /** With a naming: the time of the names that each rule takes, by category. */
  ruleNs?: (number[] | undefined)[];
  /** Bin after bin over the whole trace, and within each by category: the mean number of lanes that are in it. */
  bins: Float32Array;
  binCount: number;
}

const BIN_COUNT = 2048;
const TOP_NAMES = 64;

class Tally {
  readonly nameNs: Float64Array;
  /** Time in bins that a segment covers in part; and the change in the number of segments that cover bins whole. */
  readonly partNs = new Float64Array((BIN_COUNT + 1) * CATEGORIES.length);
  readonly wholeSteps = new Int32Array((BIN_COUNT + 2) * CATEGORIES.length);

  constructor(
    private readonly categories: Uint8Array,
    readonly binNs: number,
  ) {
    this.nameNs = new Float64Array(categories.length);
  }

  /** Returns false once the sweep has ended. */
  addSlice(sweep: Sweep): boolean {
    const { nameNs, partNs, wholeSteps, categories, binNs } = this;
    const width = CATEGORIES.length;
    const binsPerNs = 1 / binNs;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      const { name, startNs, endNs } = sweep;
      if (name === NONE) continue;
      nameNs[name] += endNs - startNs;
      const category = categories[name];
      const first = (startNs * binsPerNs) | 0;
      const last = (endNs * binsPerNs) | 0;
      if (first === last) partNs[first * width + category] += endNs - startNs;
      else {
        partNs[first * width + category] += (first + 1) * binNs - startNs;
        partNs[last * width + category] += endNs - last * binNs;
        wholeSteps[(first + 1) * width + category]++;
        wholeSteps[last * width + category]--;
      }
    }
    return true;
  }
}

export function* shares(trace: Trace, { scope, track }: SharesRequest): Task<Shares> {
  const categories = traceCategories(trace);
  const tally = new Tally(categories, trace.durationNs / BIN_COUNT || 1);
  const lanes = scopeLanes(trace, {
    lanes: scope.lanes ?? (track === undefined ? wholeSystemLanes(trace) : undefined),
  });
  for (const [done, lane] of lanes.entries()) {
    for (const { startNs, endNs } of scopeRanges(trace, scope)) {
      const sweep = new Sweep(layerSurface(trace, lane, { track }), startNs, endNs);
      do yield done / lanes.length;
      while (tally.addSlice(sweep));
    }
  }
  const bins = new Float32Array(BIN_COUNT * CATEGORIES.length);
  const whole = new Int32Array(CATEGORIES.length);
  for (let i = 0; i < bins.length; i++) {
    whole[i % CATEGORIES.length] += tally.wholeSteps[i];
    bins[i] = whole[i % CATEGORIES.length] + tally.partNs[i] / tally.binNs;
  }
  const categoryNs = CATEGORIES.map(() => 0);
  const shownNs = new Map<number, number>();
  const ruleNs: Shares['ruleNs'] = [];
  tally.nameNs.forEach((ns, name) => {
    if (!(ns > 0)) return;
    categoryNs[categories[name]] += ns;
    shownNs.set(shownName(trace, name), (shownNs.get(shownName(trace, name)) ?? 0) + ns);
    const rule = trace.naming?.ruleOf[name] ?? NONE;
    if (rule === NONE) return;
    ruleNs[rule] ??= CATEGORIES.map(() => 0);
    ruleNs[rule][categories[name]] += ns;
  });
  const names = Array.from(shownNs, ([name, ns]) => ({ name, ns }));
  const topNames = names.sort((a, b) => b.ns - a.ns).slice(0, TOP_NAMES);
  return { categoryNs, topNames, ...(trace.naming && { ruleNs }), bins, binCount: BIN_COUNT };
}
