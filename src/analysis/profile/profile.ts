import { rowsSurface, Sweep, traceCategories } from '../../model/activity';
import { type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Site, type SpanRow, type Spans, type Trace } from '../../model/trace';
import { type Caller, CallerFinder, framesOfCaller } from './callers';
import { durationIn, type SpanSlice, spanSlices } from './spanSlices';

export interface ProfileRequest {
  scope: Scope;
  by: 'name' | 'site';
}

/** Spans are cut to the scope before they are measured. */
export interface ProfileRow {
  name: number;
  track: number;
  /** Only by site. */
  caller?: Caller;
  callers?: Site;
  count: number;
  totalNs: number;
  /** The time in which no span inside it is open. */
  selfNs: number;
  minNs: number;
  maxNs: number;
  /** Spans by `durationBin`, from that of `minNs` to that of `maxNs`. */
  histogram: number[];
}

const BINS = 108;
const bits = new DataView(new ArrayBuffer(4));

/** Two bins to each doubling of the duration, read off the float's bits; bin 0 is for anything under a nanosecond. */
export function durationBin(ns: number): number {
  bits.setFloat32(0, ns, true);
  const bin = (bits.getUint32(0, true) >>> 22) - 253;
  return bin < 0 ? 0 : bin >= BINS ? BINS - 1 : bin;
}

class Group {
  count = 0;
  totalNs = 0;
  selfNs = 0;
  minNs = Number.POSITIVE_INFINITY;
  maxNs = Number.NEGATIVE_INFINITY;
  readonly bins: number[] = [];
  firstBin = 0;

  constructor(
    readonly name: number,
    readonly track: number,
    readonly caller: Caller,
  ) {}

  add(ns: number): void {
    const bin = durationBin(ns);
    if (ns < this.minNs || ns > this.maxNs) this.widen(ns, bin);
    this.count++;
    this.totalNs += ns;
    this.bins[bin - this.firstBin]++;
  }

  private widen(ns: number, bin: number): void {
    if (this.count === 0) this.firstBin = bin;
    for (; this.firstBin > bin; this.firstBin--) this.bins.unshift(0);
    while (this.firstBin + this.bins.length <= bin) this.bins.push(0);
    this.minNs = Math.min(this.minNs, ns);
    this.maxNs = Math.max(this.maxNs, ns);
  }
}

class Profiler {
  readonly groups: Group[] = [];
  /** By name, its group; or by site, a map from caller to group. */
  private readonly groupOfName: Int32Array;
  private readonly groupsByCaller: (Map<Caller, number> | undefined)[];
  /** By site: the group of each span of the current lane. */
  private groupOfSpan = new Int32Array(0);

  constructor(
    private readonly trace: Trace,
    private readonly bySite: boolean,
  ) {
    this.groupOfName = new Int32Array(trace.names.length).fill(NONE);
    this.groupsByCaller = new Array(bySite ? trace.names.length : 0).fill(undefined);
  }

  /** With `countsAsSelf`, self time starts as the whole, and what is inside is to be taken off. */
  addSlice(slice: SpanSlice, countsAsSelf: boolean): void {
    const { name } = slice.spans;
    const callers = this.bySite ? new CallerFinder(this.trace, slice) : undefined;
    if (callers && this.groupOfSpan.length < name.length) this.groupOfSpan = new Int32Array(name.length);
    for (let span = slice.first; span < slice.end; span++) {
      let index = callers
        ? (this.groupsByCaller[name[span]]?.get(callers.callerOf(span)) ?? NONE)
        : this.groupOfName[name[span]];
      if (index === NONE) index = this.addGroup(name[span], slice.row.track, callers?.callerOf(span) ?? NONE);
      if (callers) this.groupOfSpan[span] = index;
      const group = this.groups[index];
      const ns = durationIn(slice, span);
      group.add(ns);
      if (countsAsSelf) group.selfNs += ns;
    }
  }

  /** Takes a slice's spans off the self time of those around them, which must have been added. */
  takeOffParents(slice: SpanSlice, outer: SpanRow): void {
    const { startNs, endNs, name } = slice.spans;
    let parent = firstAtLeast(endNs, endNs[slice.first], outer.first, outer.end);
    for (let span = slice.first; span < slice.end; span++) {
      const ns = durationIn(slice, span);
      if (!(ns > 0)) continue;
      while (endNs[parent] <= startNs[span]) parent++;
      this.groups[this.bySite ? this.groupOfSpan[parent] : this.groupOfName[name[parent]]].selfNs -= ns;
    }
  }

  /** Returns false once the sweep has ended. */
  addSelfTimes(sweep: Sweep): boolean {
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      if (sweep.span === NONE) continue;
      const index = this.bySite ? this.groupOfSpan[sweep.span] : this.groupOfName[sweep.name];
      this.groups[index].selfNs += sweep.endNs - sweep.startNs;
    }
    return true;
  }

  private addGroup(name: number, track: number, caller: Caller): number {
    const index = this.groups.push(new Group(name, track, caller)) - 1;
    if (this.bySite) this.groupsByCaller[name] = (this.groupsByCaller[name] ?? new Map()).set(caller, index);
    else this.groupOfName[name] = index;
    return index;
  }
}

function liesWithin({ startNs, endNs }: Spans, inner: SpanRow, outer: SpanRow): boolean {
  let parent = outer.first;
  for (let span = inner.first; span < inner.end; span++) {
    while (parent < outer.end && endNs[parent] < endNs[span]) parent++;
    if (parent === outer.end || startNs[parent] > startNs[span]) return false;
  }
  return true;
}

/** The rows of a lane that are inside others, each with the row around it. */
function innerRows(trace: Trace, lane: number): Map<SpanRow, SpanRow> {
  const { rows } = trace.batches[lane];
  const isInner = (row: SpanRow, i: number) =>
    rows[i - 1]?.track === row.track && trace.tracks[row.track].kind === 'stack';
  return new Map(rows.flatMap((row, i) => (isInner(row, i) ? [[row, rows[i - 1]]] : [])));
}

/** Most total time first. */
export function* profile(trace: Trace, { scope, by }: ProfileRequest): Task<ProfileRow[]> {
  const profiler = new Profiler(trace, by === 'site');
  const lanes = scopeLanes(trace, scope);
  for (const [index, lane] of lanes.entries()) {
    const done = index / lanes.length;
    const { spans, rows } = trace.batches[lane];
    const outerOf = innerRows(trace, lane);
    // Where a span outlives the one around it, subtracting is not enough, and the slower sweep gives the self times.
    const crossed = new Set(
      [...outerOf].filter(([inner, outer]) => !liesWithin(spans, inner, outer)).map(([{ track }]) => track),
    );
    for (const slice of spanSlices(trace, { ...scope, lanes: [lane] })) {
      const nests = !crossed.has(slice.row.track);
      const outer = outerOf.get(slice.row);
      profiler.addSlice(slice, nests);
      if (nests && outer) profiler.takeOffParents(slice, outer);
      yield done;
    }
    for (const track of crossed) {
      const surface = rowsSurface(
        spans,
        rows.filter((row) => row.track === track),
        traceCategories(trace),
      );
      for (const { startNs, endNs } of scopeRanges(trace, scope)) {
        for (const sweep = new Sweep(surface, startNs, endNs); profiler.addSelfTimes(sweep); ) yield done;
      }
    }
  }
  return profiler.groups
    .map(({ name, track, caller, count, totalNs, selfNs, minNs, maxNs, bins }) => {
      const site = by === 'site' ? { caller, callers: framesOfCaller(trace, caller) } : {};
      // Subtracting fractions of a nanosecond leaves dust.
      return {
        name,
        track,
        ...site,
        count,
        totalNs,
        selfNs: Math.max(0, Math.round(selfNs)),
        minNs,
        maxNs,
        histogram: bins,
      };
    })
    .sort((a, b) => b.totalNs - a.totalNs);
}
